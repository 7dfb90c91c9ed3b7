import random
from collections import Counter

import pytest

from referee.contest.ladder.matchmaking import Contender, Matchmaker
from referee.games.registry import find_game


def matchmaker(game="yukon", players=4, mixed=False):
    return Matchmaker(find_game(game).create(players, {}), mixed, 20, 500, random.Random(1))


def field(entries, deals=100, house=("greedy", "random")):
    rivals = [Contender(f"e{n} v1", f"e{n}", elo=10 * n, deals=deals) for n in range(entries)]
    return [*rivals, *(Contender(name, name, house=True) for name in house)]


def play(maker, everyone, blocks, seconds=lambda each: 1):
    """Returns the seconds and the blocks that each got."""
    by_name, used, sat = {each.name: each for each in everyone}, Counter(), Counter()
    for _ in range(blocks):
        table, _ = maker.table(maker.leader(everyone, now=0), everyone)
        for each in map(by_name.get, table):
            maker.charge(each, seconds(each), len(everyone))
            used[each.name] += seconds(each)
            sat[each.name] += 1
    return used, sat


def test_opponents_are_mostly_near_and_sometimes_the_house_or_anyone():
    everyone, maker = field(101), matchmaker()
    leader = everyone[50]
    met = Counter()
    for _ in range(4000):
        (other,) = {*maker.table(leader, everyone)[0]} - {leader.name}
        gap = abs(int(other[1:-3]) - 50) if other[0] == "e" else None
        met["house" if gap is None else "near" if gap <= 4 else "far"] += 1 / 4000
    assert met == pytest.approx({"near": 0.758, "house": 0.15, "far": 0.092}, abs=0.02)


def test_a_bot_a_hundred_times_as_slow_gets_no_more_than_its_share_of_the_time():
    everyone = field(10)
    used, sat = play(matchmaker(), everyone, 5000, lambda each: 100 if each.entry == "e3" else 1)
    others = [used[each.name] for each in everyone[:10] if each.entry != "e3"]
    assert 0 < used["e3 v1"] < 1.3 * min(others)
    assert max(others) < 1.1 * min(others)
    assert sat["e3 v1"] < min(others) / 50


def test_a_table_at_which_nobody_has_a_rating_gets_the_anchor():
    everyone, maker = field(5), matchmaker()
    for each in everyone:
        each.rated, each.anchor = False, each.name == "greedy"
    assert {maker.table(everyone[0], everyone)[0] for _ in range(50)} == {("e0 v1", "greedy")}


def test_a_new_version_gets_a_burst():
    everyone = field(20)
    everyone[0].deals = 0
    _, sat = play(matchmaker(), everyone, 2000, lambda each: 10)
    assert sat["e0 v1"] > 5 * sat["e10 v1"]


def test_a_version_just_short_of_its_rank_does_not_wait_for_a_whole_round():
    everyone, maker = field(30, deals=0), matchmaker()
    for each in everyone:
        maker.charge(each, 10, len(everyone))
        each.deals = 20
    everyone[7].deals = 19
    maker.charge(everyone[7], 10, len(everyone))
    assert maker.leader(everyone, now=0) is everyone[7]


def test_a_latecomer_is_not_owed_the_time_before_it_came():
    everyone, maker = field(10), matchmaker()
    play(maker, everyone[1:], 3000)
    _, sat = play(maker, everyone, 500)
    assert sat["e0 v1"] < 2 * sat["e5 v1"]


def test_a_settled_version_leads_a_block_only_after_a_rest_or_when_it_asks():
    everyone, maker = field(2, deals=500), matchmaker()
    everyone[0].last_played, everyone[1].last_played = 0, 1000
    assert maker.leader(everyone, now=3000) is None
    assert maker.leader(everyone, now=3000, asking=["e1"]) is everyone[1]
    assert maker.leader(everyone, now=3700) is everyone[0]


@pytest.mark.parametrize(
    ("game", "players", "mixed", "entries", "size"),
    [
        ("zheng-fen", 4, False, 1, 3),
        ("zheng-fen", 4, False, 9, 4),
        ("yukon", 4, False, 9, 2),
        ("yukon", 4, True, 9, 4),
        ("yukon", 4, True, 1, 2),
        ("yukon-solitaire", 1, False, 9, 4),
    ],
)
def test_house_bots_fill_a_short_table(game, players, mixed, entries, size):
    everyone = field(entries)
    table, _ = matchmaker(game, players, mixed).table(everyone[0], everyone)
    assert len(set(table)) == size
    assert "e0 v1" in table
    assert game != "yukon-solitaire" or len({"greedy", "random"} & set(table)) == 1
