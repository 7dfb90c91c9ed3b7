"""What a bot is told of its games, and what it is charged over one, on a scripted link."""

import itertools
from collections import defaultdict

import pytest

from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.games.turn import NOTE_LENGTH
from referee.hosting.dialogue.link import Reply
from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.limits import Limits
from referee.match.records import unpack_moves
from referee.protocol.v1 import referee_pb2 as pb
from referee.runner.game_loop import GameLoop
from referee.runner.messages import Setup, Unit
from referee.runner.pairing import Pairing
from referee.runner.withdrawal import Withdrawals
from tests.scripted import ScriptedBot, compute, sleep

RULES = find_game("yukon").create(3, {"hands": 2})
NAMES = ("first", "second", "third")
EVENTS_OF_A_GAME = 2 * 51 + 2 + 1


def at_once(turns):
    return [[0] * len(turns)]


def play(bot, games=1):
    """The bot has seat 0, and the others answer at once."""
    pairings = [
        Pairing(
            game=n, position=n, deal=n, rotation=0, cards=Deal(b"%d" % n), bots=NAMES, stand_ins=0
        )
        for n in range(1, games + 1)
    ]
    bots = (bot, *(ScriptedBot(at_once, **vars(bot.limits)) for _ in NAMES[1:]))
    players = {(name, 0): each.player() for name, each in zip(NAMES, bots, strict=True)}
    loop = GameLoop(
        Setup(RULES, bot.limits, 3), Unit(pairings, {}, Withdrawals(99)), players, set()
    )
    return sorted(itertools.chain(*loop.play()))


def heard_on(link):
    heard = defaultdict(list)
    for batch in link.batches:
        for turn, events in zip(batch.turns, batch.events, strict=True):
            heard[turn.game_id] += events
    return heard


def spending(*spell):
    return lambda turns: [step for _ in turns for step in (*spell, [0])]


def test_messages_stay_full_whichever_way_round_the_bots_sit():
    def messages(seating):
        rules = find_game("zheng-fen").create(3, {"hands": 1})
        pairings = [Pairing(n, n, n, Deal(b"%d" % n), 0, seating, 0) for n in range(1, 31)]
        bots = {(name, 0): ScriptedBot(at_once) for name in NAMES}
        players = {slot: bot.player() for slot, bot in bots.items()}
        unit = Unit(pairings, {}, Withdrawals(99))
        list(GameLoop(Setup(rules, Limits(), 3), unit, players, set()).play())
        return sum(len(bot.messages) for bot in bots.values())

    assert messages(NAMES[::-1]) == pytest.approx(messages(NAMES), rel=0.1)


def test_a_bot_that_does_not_ask_gets_no_events_and_no_last_turn():
    play(bot := ScriptedBot(at_once), games=3)
    assert list(heard_on(bot.links[0]).values()) == [[]] * 3
    assert all(turn.moves > 1 for message in bot.messages for turn in message)


def test_after_a_restart_the_other_games_are_told_again_from_their_start():
    calls = itertools.count()
    failure = [BotFault(FaultKind.ERROR, "failed")]
    bot = ScriptedBot(lambda turns: failure if next(calls) == 15 else at_once(turns), events=True)
    plays = play(bot, games=3)
    before, after = map(heard_on, bot.links)
    assert sum(len(each.faults) for each in plays) == 1
    assert [len(events) for events in after.values()] == [EVENTS_OF_A_GAME] * 2
    assert all(events[: len(before[game])] == before[game] != [] for game, events in after.items())


def test_a_failure_on_hearing_a_result_costs_no_game_and_only_one_restart():
    failure = [BotFault(FaultKind.ERROR, "failed")]
    bot = ScriptedBot(lambda turns: at_once(turns) if turns[0].moves else failure, events=True)
    assert [each.faults for each in play(bot, games=2)] == [(), ()]
    assert [line[6:] for line in bot.logged] == [", result: it failed; that is no fault"]


def test_a_note_becomes_one_line_and_is_cut_to_size():
    (long,) = play(ScriptedBot(lambda _: [Reply([0], ["a\n b" + "é" * 5000])]))
    assert {note.text for note in long.notes} == {"a b" + "é" * (NOTE_LENGTH - 4) + "…"}
    assert play(ScriptedBot(lambda _: [Reply([0], [" \n"])]))[0].notes == ()


def test_each_turn_tells_the_time_for_the_move_and_for_the_game():
    told = []

    def script(turns):
        turn = pb.Turn.FromString(turns[0].message())
        told.append((turn.time_left, turn.game_time_left))
        return [compute(0.8), [0]]

    (game,) = play(ScriptedBot(script, game_time=2))
    assert told == [pytest.approx(pair) for pair in [(1, 2), (1, 1.2), (0.4, 0.4)]]
    (fault,) = game.faults
    assert (fault.kind, fault.seconds) == ("timeout", pytest.approx(0.4, abs=0.01))
    assert fault.message.startswith("used up game_time = 2 s")


@pytest.mark.parametrize("spend", [compute, sleep])
def test_game_time_is_for_each_seat_of_each_game(spend):
    turns = max(game.seats[0].turns for game in play(ScriptedBot(at_once), games=4))
    enough = play(ScriptedBot(spending(spend(0.02)), game_time=0.02 * (turns + 0.5)), games=4)
    too_little = play(ScriptedBot(spending(spend(0.02)), game_time=0.02 * (turns - 0.5)), games=4)
    assert [game.faults for game in enough] == [()] * 4
    assert [bool(game.faults) for game in too_little] == [g.seats[0].turns == turns for g in enough]


def test_short_waits_for_a_busy_core_do_not_add_up_to_a_games_time():
    (game,) = play(ScriptedBot(spending(compute(0.001, share=0.05)), game_time=0.05))
    _, times = unpack_moves(game.moves)
    assert (game.faults, max(times)) == ((), pytest.approx(1000, rel=0.01))


def test_a_turn_that_is_short_of_time_does_not_lose_it_waiting_in_a_batch():
    bot = ScriptedBot(
        lambda turns: [compute(0.001 if len(turns) == 1 else 0.09), *at_once(turns)], game_time=0.4
    )
    assert [game.faults for game in play(bot, games=3)] == [()] * 3
    assert len(bot.links) == 1
