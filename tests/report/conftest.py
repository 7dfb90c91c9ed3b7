"""One small tournament of each game, for the tests of its report."""

import pytest

from referee.report.page import write_report
from tests.cups import Cup, builtin
from tests.report.cast import HOSTILE_NAME, HOSTILE_SOURCE, LONG_NAMES, SEED
from tests.report.inflation import inflate

_KEYS = {
    "zheng-fen": {"rules": {"hands": 2}},
    "yukon": {"players": 4, "rules": {"hands": 2}},
    "yukon-solitaire": {"rules": {"stall_limit": 10}},
}


def _played(cup):
    cup.run()
    return cup


@pytest.fixture(scope="session")
def cups(tmp_path_factory):
    """The finished tournament of a game, which is played when it is first asked for."""
    played = {}

    def cup_of(game):
        if game not in played:
            bots = [builtin("greedy"), builtin("random")]
            folder = tmp_path_factory.mktemp(game)
            played[game] = _played(Cup(folder, bots, game=game, seed=SEED, **_KEYS[game]))
        return played[game]

    return cup_of


@pytest.fixture(params=list(_KEYS))
def cup(request, cups):
    return cups(request.param)


@pytest.fixture(scope="session")
def hostile_cup(tmp_path_factory):
    """One bot has markup for a name, raises markup at its first turn, and is soon withdrawn."""
    folder = tmp_path_factory.mktemp("organiser's files")
    (folder / "entry").mkdir()
    (folder / "entry/bot.py").write_text(HOSTILE_SOURCE, encoding="utf-8")
    bots = [builtin("greedy"), builtin("random"), {"name": HOSTILE_NAME, "path": "entry"}]
    return _played(Cup(folder, bots, name=HOSTILE_NAME, seed=SEED, limits={"max_faults": 2}))


@pytest.fixture(scope="session")
def full_table(tmp_path_factory):
    """A hand of six players with long names."""
    bots = [builtin("greedy", name) for name in LONG_NAMES]
    return _played(Cup(tmp_path_factory.mktemp("six"), bots, players=6, deals=1))


@pytest.fixture(scope="session")
def large_field(cups, tmp_path_factory):
    """The report on a solitaire, which has the most columns, with 14 long names."""
    source, folder = cups("yukon-solitaire").results, tmp_path_factory.mktemp("field")
    return write_report(inflate(source, folder, bots=14, games=120))
