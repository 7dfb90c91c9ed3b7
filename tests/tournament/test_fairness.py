"""What always holds: no process sees a deal twice, and one seed gives one result."""

import json
import sys
from collections import defaultdict

import pytest

from tests.cups import Cup, bot, builtin

SEED = 918_273_645_546_372_819


def diaries(folder):
    """For each process of the spy: how it was started, and each message that it got."""
    for file in folder.glob("*.jsonl"):
        start, *messages = map(json.loads, file.read_text().splitlines())
        yield start, messages


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spies", "keys"),
    [
        (2, {"deals": 5}),
        (4, {"deals": 2}),
        (2, {"deals": 5, "game": "yukon", "players": 4}),
        (2, {"deals": 5, "game": "yukon-solitaire"}),
    ],
)
def test_no_process_sees_two_games_of_a_deal_or_two_seats_of_a_game(tmp_path, spies, keys):
    bots = [bot("spy", tmp_path, name=f"spy{i}") for i in range(spies)]
    results = Cup(tmp_path, bots, seed=SEED, **keys).play(workers=2)
    deal_of = dict(zip(results.seats["game"], results.seats["deal"], strict=True))
    asked = {turn.rng.getrandbits(64): (turn, outcome) for turn, _, outcome in results.turns()}

    answered = 0
    for start, messages in diaries(tmp_path):
        assert str(SEED) not in json.dumps([start, messages])
        seats_by_deal = defaultdict(set)
        for seen in (seen for message in messages for seen in message):
            turn, outcome = asked[seen["lot"]]
            assert seen["view"] == repr(turn.view)
            assert seen["legal"] > 1
            seats_by_deal[deal_of[outcome.game]].add((outcome.game, outcome.seat))
            answered += 1
        assert all(len(seats) == 1 for seats in seats_by_deal.values())
    assert answered == len(asked) > 0


@pytest.mark.slow
def test_one_seed_gives_the_same_games_for_any_workers_and_batch(tmp_path):
    def games(name, workers=1, **keys):
        (diary := tmp_path / f"{name}-diary").mkdir()
        bots = [builtin("greedy"), builtin("random"), bot("spy", diary)]
        cup = Cup(tmp_path / name, bots, deals=12, **keys)
        cup.play(workers)
        sizes = [len(message) for _, messages in diaries(diary) for message in messages]
        return cup.games(), max(sizes)

    usual, largest_batch = games("usual")
    assert (len(usual), largest_batch > 1) == (36, True)
    assert games("two", workers=2)[0] == usual
    assert games("single", limits={"batch": 1}) == (usual, 1)
    assert games("other", seed=8)[0] != usual


def test_without_a_seed_one_is_drawn_and_kept(tmp_path):
    first, second = (
        Cup(tmp_path / name, [builtin("random")], game="yukon-solitaire", seed=None)
        for name in "ab"
    )
    first.simulate()
    second.simulate()
    before = first.games()
    assert before != second.games()
    first.edit(deals=3).simulate()
    assert first.games()[:2] == before


def test_every_bot_gets_every_seats_cards_in_every_hand(tmp_path):
    bots = [builtin("greedy"), builtin("random"), builtin("random", "other")]
    cup = Cup(tmp_path, bots, rules={"hands": 3})
    cup.simulate()
    by_deal = defaultdict(list)
    for game in cup.games():
        by_deal[game["deal"]].append(game)
    for games in by_deal.values():
        assert len({json.dumps([hand["cards"] for hand in game["hands"]]) for game in games}) == 1
        assert all(len({game["bots"][seat] for game in games}) == 3 for seat in range(3))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs CPU affinity")
def test_a_workers_bots_share_as_many_cores_as_threads(tmp_path):
    Cup(tmp_path, [bot("spy", tmp_path, name=name) for name in "ab"], deals=1).play()
    starts = [start for start, _ in diaries(tmp_path)]
    assert len({tuple(start["cores"]) for start in starts}) == len(starts[0]["cores"]) == 1
    assert starts[0]["environment"]["OMP_NUM_THREADS"] == "1"
