"""A resubmitted bot never meets cards that its author may have seen."""

import pytest

from referee.contest.entries import storage
from referee.games.deal import Deal
from referee.store.reader import open_store
from referee.tournament.dry_run import forecast
from referee.tournament.file.loading import load_tournament
from tests.contest.grading.contests import SEED, contest, enter_version
from tests.cups import builtin

pytestmark = pytest.mark.slow

YUKON = {"game": "yukon", "players": 4}


def cards(cup, keep=lambda bots: True):
    with open_store(cup.results) as store:
        return {game.cards for game in store.rated_games() if keep(game.bots)}


def played(folder, **keys):
    cup = contest(folder, [builtin("random")], **keys)
    for name in ("ann", "bob"):
        enter_version(cup, name)
    cup.simulate()
    return cup


def test_only_the_tables_of_a_resubmitted_bot_get_fresh_deals(tmp_path):
    cup = played(tmp_path, **YUKON)
    seen, first = cards(cup), cards(cup)
    others = cards(cup, lambda bots: "ann" not in bots)
    assert others == {Deal.from_seed(SEED, ["bob", "random"], number) for number in (1, 2)}
    for code in ("# second", "# third"):
        enter_version(cup, "ann", code=code)
        cup.simulate()
        assert cards(cup) & seen == others
        seen |= cards(cup)
        assert cup.problems() == []
    storage.make_current(storage.home_of(cup.file, "ann"), "ann", 1)
    cup.simulate()
    assert cards(cup) == first


@pytest.mark.parametrize("keys", [YUKON | {"same_deals": True}, {"game": "yukon-solitaire"}])
def test_shared_deals_are_renewed_for_all_and_only_once(tmp_path, keys):
    cup = played(tmp_path, **keys)
    seen = cards(cup)
    assert seen == {Deal.from_seed(SEED, [], number) for number in (1, 2)}
    enter_version(cup, "ann", code="# second")
    expected = forecast(load_tournament(cup.file), cup.results, 1, ()).workload
    assert expected.games == expected.schedule.games
    cup.simulate()
    assert len(fresh := cards(cup)) == 2
    assert not fresh & seen
    cup.edit(bots=[builtin("random"), builtin("random", "listed")]).simulate()
    assert (cards(cup), cup.problems()) == (fresh, [])


@pytest.mark.parametrize("keys", [YUKON, YUKON | {"same_deals": True}, {"game": "yukon-solitaire"}])
def test_a_late_entrant_meets_no_deal_that_was_played_before(tmp_path, keys):
    cup = played(tmp_path, **keys)
    seen = cards(cup)
    enter_version(cup, "late")
    cup.simulate()
    assert not cards(cup, lambda bots: "late" in bots) & seen
    assert (cards(cup) > seen) == (keys == YUKON)
    now = cards(cup)
    cup.simulate()
    assert (cards(cup), cup.problems()) == (now, [])


def test_a_resubmission_that_played_on_the_old_deals_keeps_its_games(tmp_path, monkeypatch):
    cup = played(tmp_path, **YUKON)
    enter_version(cup, "ann", code="# second")
    with monkeypatch.context() as as_in_the_release:
        as_in_the_release.setattr("referee.tournament.run.renewals_for", lambda *_: {})
        before = cup.simulate().seats
    assert cup.simulate().seats.equals(before)
    assert cup.problems() == []
