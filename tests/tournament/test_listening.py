"""A bot's memory, events, notes and log, with real processes on both protocols."""

import json
import re

import pytest

from referee import sdk
from referee.games.registry import find_game
from referee.hosting.dialogue.hosted import hosted_player
from referee.hosting.limits import Limits
from referee.hosting.process.host import Host
from referee.hosting.program.manifest import program_at
from referee.protocol import TimeControl
from referee.protocol.questions import Questioner
from tests.cups import Cup, bot, builtin, needs_sandbox, referee
from tests.tools.programs import script

pytestmark = pytest.mark.slow


def events_of(game):
    events = []
    for hand in game["hands"]:
        events += [f"move {seat} {move}" for seat, move in hand["moves"]]
        events.append(" ".join(map(str, ["hand", *hand["points"]])))
    return [*events, " ".join(map(str, ["result", *game["scores"]]))]


@pytest.fixture(
    scope="module",
    params=[["listening"], ["listening", "batch"], ["listening_lines"]],
    ids=" ".join,
)
def cup(request, tmp_path_factory):
    folder, (name, *arguments) = tmp_path_factory.mktemp("listening"), request.param
    bots = [bot(name, folder, *arguments, name="ear"), builtin("greedy")]
    cup = Cup(folder, bots, deals=4, rules={"hands": 2}, limits={"game_time": 600})
    cup.in_batches = bool(arguments)
    assert cup.play().faults.empty
    return cup


def test_each_seat_hears_every_event_of_its_game_once_and_in_order(cup):
    diaries = [file.read_text() for file in cup.file.parent.glob("*.heard")]
    heard = [json.loads(line) for diary in diaries for line in diary.splitlines()]
    expected = [
        [seat, events_of(game)]
        for game in cup.games()
        for seat, name in enumerate(game["bots"])
        if name == "ear"
    ]
    assert sorted(heard) == sorted(expected) != []


def test_a_note_is_stored_with_its_move_and_shown_beside_it(cup):
    for game in cup.games():
        moves = [
            (seat, by)
            for hand in game["hands"]
            for (seat, _), by in zip(hand["moves"], hand["by"], strict=True)
        ]
        assert game["notes"] == [
            {"turn": before + 1, "seat": seat, "text": f"after {before}; moves"}
            for before, (seat, by) in enumerate(moves)
            if (game["bots"][seat], by) == ("ear", "bot")
        ]
    turn = game["notes"][-1]["turn"]
    transcript = referee("replay", cup.results, game["game"]).stdout
    assert re.search(rf"(?m)^ *{turn}  ear .* # after {turn - 1}; moves$", transcript)
    assert cup.problems() == []


def test_a_line_of_the_log_names_its_game_and_turn_where_that_is_known(cup):
    lines = (cup.results / "logs/ear.log").read_text().splitlines()
    found = [re.fullmatch(r"(?:\[game (\d+), turn (\d+)\] )?[a-z ]+ (\d+)", line) for line in lines]
    assert all(found)
    placed = {(int(line[1]), int(line[2]), int(line[3]) + 1) for line in found if line[1]}
    notes = [(game["game"], note["turn"]) for game in cup.games() for note in game["notes"]]
    expected = {(game, turn, turn) for game, turn in notes}
    # Nobody can tell which of its turns a call of choose_all is printing about.
    assert placed < expected if cup.in_batches else placed == expected
    assert all(line[1] for line in found) is not cup.in_batches


def test_a_reproduced_turn_has_the_events_so_far_and_the_time_that_was_left(cup, tmp_path):
    game = cup.export("games")[0]
    turn, seat, text = game["notes"][-1].values()
    printed = referee("reproduce", cup.results, f"{game['game']}:{turn}").stdout
    assert len(re.findall(f"(?m)^(Then|Now): .*, noting: {text}$", printed)) == 2

    referee("reproduce", cup.results, f"{game['game']}:{turn}", "--save", tmp_path / "turn")
    moves = [play for hand in game["hands"] for play in hand["moves"]]
    times = [seconds for hand in game["hands"] for seconds in hand["seconds"]]
    earlier = zip(moves[: turn - 1], times, strict=False)
    spent = sum(seconds or 0 for (mover, _), seconds in earlier if mover == seat)
    assert sdk.load_turn(tmp_path / "turn").game_time_left == pytest.approx(600 - spent, abs=1e-6)


def test_the_memory_of_a_game_that_is_over_is_let_go(tmp_path):
    before = """
        import weakref
        class Keepsake: pass
        kept = weakref.WeakSet()
    """
    choose = """
        kept.add(turn.memory.setdefault("keepsake", Keepsake()))
        turn.note(len(kept))
        return turn.legal[0]
    """
    program = program_at(script(tmp_path / "a.py", choose, before))
    rules = find_game("yukon").create()
    games = [Questioner(rules, rules.largest_turn(), key, TimeControl()) for key in (b"a", b"b")]
    first, second = (game.question(1) for game in games)
    with Host(Limits(move_time=60)) as host:
        player = hosted_player(host, program)
        assert player.ask([first, second, first])[0].notes == {0: "1", 1: "2", 2: "2"}
        player.forget(first.game_id)
        assert player.ask([second])[0].notes == {0: "1"}


@needs_sandbox
def test_a_sandboxed_bot_that_is_quick_at_first_still_has_all_its_time_and_keeps_its_memory(
    tmp_path,
):
    choose = """
        earlier = turn.memory["turns"] = turn.memory.get("turns", -1) + 1
        time.sleep(0.4 * turn.time_left * (earlier == 1))
        turn.note(earlier)
        return turn.legal[0]
    """
    script(tmp_path / "a.py", choose)
    keys = {"game": "yukon-solitaire", "rules": {"stall_limit": 3}, "limits": {"move_time": 0.6}}
    cup = Cup(tmp_path, [{"path": "a.py"}], deals=8, sandbox=True, **keys)
    assert cup.play().faults.empty
    for notes in ([int(note["text"]) for note in game["notes"]] for game in cup.games()):
        assert notes == list(range(len(notes))) != [0]


def test_events_that_were_not_asked_for_are_an_error_and_not_an_empty_list(tmp_path):
    done = referee("check", script(tmp_path / "a.py", "turn.events"), "--game", "yukon", status=1)
    assert "only if it asks: sdk.run(choose, events=True)" in done.stdout


def test_a_bot_that_cannot_take_the_last_turn_fails_its_check_and_is_warned_of(tmp_path):
    before = "sdk.run(lambda turn: turn.legal[0], on_end=lambda turn: 1 / 0)"
    done = referee("check", script(tmp_path / "a.py", before=before), "--game", "yukon", status=1)
    assert "ZeroDivisionError: division by zero, in the last turn of a game" in done.stdout
    told = Cup(tmp_path, [{"path": "a.py"}, builtin("random")], deals=1).run().stderr
    assert told.count('"a" failed on being told how a game ended') == 1
