import itertools
from collections import Counter

import pytest

from referee.games import seating
from referee.games.registry import find_game
from referee.runner.process_reuse import BotProcesses
from referee.tournament.schedule.fixtures import Schedule, round_robin

FIELDS = [(players, bots) for players in range(3, 7) for bots in range(2, players + 1)]


def schedule(game="zheng-fen", players=None, bots="abcd", deals=1, mixed=False, challenger=None):
    rules = find_game(game).create(players)
    return Schedule(rules, "7", round_robin(rules, mixed, list(bots), challenger), deals, mixed)


def spread(counts):
    return max(counts.values()) - min(counts.values())


@pytest.mark.parametrize(("players", "bots"), FIELDS)
def test_a_deal_is_played_once_in_every_distinct_rotation(players, bots):
    plan = schedule(players=players, bots="abcdef"[:bots], deals=50)
    fixtures = list(plan.fixtures())
    for fixture in fixtures:
        first = fixture.seatings[0]
        assert sorted(fixture.seatings) == sorted({first[i:] + first[:i] for i in range(players)})
        assert len(set(first)) == bots
        assert spread(Counter(first)) <= 1
    assert plan.games == sum(len(fixture.seatings) for fixture in fixtures)


@pytest.mark.parametrize(("players", "bots"), FIELDS)
def test_seats_and_who_follows_whom_stay_even_wherever_the_deals_stop(players, bots):
    names = "abcdef"[:bots]
    seats = Counter(dict.fromkeys(names, 0))
    follows = Counter(dict.fromkeys(itertools.permutations(names, 2), 0))
    plan = schedule(players=players, bots=names)
    for fixture in schedule(players=players, bots=names, deals=len(plan.cycle)).fixtures():
        order = fixture.seatings[0]
        seats.update(order)
        follows.update(p for p in zip(order, order[1:] + order[:1], strict=True) if p in follows)
        assert spread(seats) <= 1
        assert spread(follows) <= 4
    assert spread(seats) == spread(follows) == 0


def test_the_seat_orders_of_stored_games_do_not_change():
    orders = [rotations[0] for rotations in seating.cycle((0, 1, 2, 3), False, 4)]
    assert ["".join(map(str, order)) for order in orders] == [
        *("0123", "0321", "0132", "0231", "0213", "0312")
    ]


def test_every_choice_of_bots_is_a_table_and_a_gauntlet_keeps_the_challengers():
    assert len(set(schedule(bots="abcdef").tables)) == 15
    gauntlet = schedule(bots="abcdef", challenger="c").tables
    assert sorted(gauntlet) == [table for table in schedule(bots="abcdef").tables if "c" in table]


def test_adding_a_bot_changes_no_other_tables_games():
    assert set(schedule(deals=9).fixtures()) < set(schedule(bots="0abcd", deals=9).fixtures())


def test_partners_are_two_processes_of_one_bot_and_swap_sides():
    fixtures = list(schedule("yukon", bots="abc").fixtures())
    assert [fixture.table for fixture in fixtures] == [("a", "b"), ("a", "c"), ("b", "c")]
    assert sorted(fixtures[0].seatings) == [tuple("abab"), tuple("baba")]


def test_mixed_seating_gives_each_bot_each_seat_with_each_partner():
    (fixture,) = schedule("yukon", mixed=True).fixtures()
    seen = Counter((s[seat], seat, s[seat - 2]) for s in fixture.seatings for seat in range(4))
    assert (len(seen), set(seen.values())) == (4 * 4 * 3, {1})


def test_the_pool_reuses_processes_within_its_bound():
    numbers, stopped = itertools.count(), []
    pool = BotProcesses(3, start=lambda bot: next(numbers), stop=stopped.append)
    a, b = ("a", 0), ("b", 0)
    slots = {a: "a", b: "b"}
    assert pool.lease(slots, [1, 2]) == {a: 0, b: 1}
    assert pool.lease(slots, [3]) == {a: 0, b: 1}
    assert pool.lease(slots, [2, 9]) == {a: 2, b: 3}
    assert (stopped, len(pool.processes)) == ([0], 3)
