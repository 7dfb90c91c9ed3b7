"""What an action is about, as its page showed it, so that an old tab acts on nothing newer."""

from __future__ import annotations

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from referee.contest.entries.storage import Entrant, EntryState
from referee.web.models import Contest, Final, Person, Upload
from referee.web.publisher import Freeze
from referee.web.refusals import RequestRefused


def require(request: HttpRequest, stamp: str, what: str) -> None:
    """Raise RequestRefused unless the request names this stamp. A link need not name any."""
    named = request.POST.get("seen") if request.method == "POST" else request.GET.get("seen", stamp)
    if named != stamp:
        raise RequestRefused(
            f"Nothing was done, because {what} had changed since that page was opened. "
            "This is how things are now."
        )


def invitation(contest: Contest) -> str:
    return _stamp(contest.invitation)


def freeze(frozen: Freeze | None) -> str:
    return _stamp(frozen and frozen.time)


def final(row: Final) -> str:
    return _stamp(row.id, row.started, row.ended)


def account(person: Person) -> str:
    return _stamp(person.id, person.name, person.username, person.password)


def withdrawal(entrant: Entrant | None) -> str:
    if not entrant or entrant.state is not EntryState.WITHDRAWN:
        return _stamp()
    return _stamp(entrant.reason, entrant.told)


def upload(row: Upload | None) -> str:
    return _stamp(row and (row.id, row.state))


def _stamp(*facts: object) -> str:
    # It stands in pages and addresses, which must not give a code or a password's hash away.
    return salted_hmac("seen", ascii(facts), algorithm="sha256").hexdigest()[:16]
