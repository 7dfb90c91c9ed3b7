"""The one order in which names are listed."""

import re
import unicodedata

_ACCENTS = re.compile(r"[\u0300-\u036f]")
_NUMBER = re.compile(r"0*([0-9]+)")


def natural_key(name: str) -> tuple[str, str]:
    """Return a sort key that puts team-2 before team-10, and looks past case and accents.

    Pages sort by `naturalKey` in report/assets/dom.js, which must give the same order.
    """
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).lower()
    return _NUMBER.sub(lambda found: f"{len(found[1]):04}{found[1]}", letters), name
