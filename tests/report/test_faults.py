"""How faults, timeouts and withdrawals are told."""

import pandas as pd
import pytest

from referee import load_results
from referee.hosting.tracebacks import places
from referee.report.faults import digest
from referee.report.page import write_report
from referee.store.reader import FaultRow
from tests.cups import referee
from tests.report.cast import HOSTILE_NAME, SHOWN_NAME, altered, report_of, text_in


def traceback(line, error):
    """Of a bug that ends in the standard library."""
    return (
        "Traceback (most recent call last):\n"
        f'  File "/srv/cup/bot.py", line {line}, in choose\n'
        "    return random.choice(pairs)\n"
        '  File "/usr/lib/python3.11/random.py", line 373, in choice\n'
        f"{error}\n"
    )


def groups_of(*faults):
    rows = [
        FaultRow(number, number, 1, 0, "ann", kind, 0, message, output)
        for number, (kind, message, output) in enumerate(faults)
    ]
    groups = digest(pd.DataFrame(rows), lambda _, text: text).groups
    return [(group.place, group.total, group.other_messages) for group in groups]


def test_two_bugs_with_one_message_are_two_groups():
    faults = [("error", "IndexError", traceback(line, "IndexError")) for line in (4, 9, 4)]
    assert groups_of(*faults) == [("bot.py, line 4", 2, 0), ("bot.py, line 9", 1, 0)]


def test_one_bug_with_many_messages_is_one_group():
    faults = [("error", f"KeyError: {key}", traceback(4, key)) for key in "JQKA"]
    assert groups_of(*faults) == [("bot.py, line 4", 4, 3)]


def test_faults_without_a_place_are_grouped_by_their_wording():
    assert groups_of(
        ("illegal", "chose move 7, but the legal moves are 0 to 3", ""),
        ("illegal", "chose move 12, but the legal moves are 0 to 9", traceback(4, "caught")),
        ("crash", "exited with status 1", ""),
        ("crash", "exited with status 3", ""),
    ) == [("", 2, 0), ("", 1, 0), ("", 1, 0)]


@pytest.mark.parametrize(
    ("output", "found"),
    [
        (
            "TypeError: x\n    at Array.map (<anonymous>)\n"
            "    at f (/srv/node_modules/a/index.js:1:2)\n"
            "    at choose (file:///srv/my cup/bot.js:4:9)\n    at /srv/referee.js:70:3\n",
            ("bot.js, line 4",),
        ),
        (
            "java.lang.IllegalStateException\n\tat Bot.main(Bot.java:5)\nCaused by: x\n"
            "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)\n"
            "\tat Bot.choose(Bot.java:12)\n",
            ("Bot.java, line 12", "Bot.java, line 5"),
        ),
        (traceback(4, "KeyError") + traceback(9, "again"), ("bot.py, line 4", "bot.py, line 9")),
        ("thinking\n  at depth 3\n", ()),
    ],
)
def test_place_is_the_bots_own_innermost_line(output, found):
    assert places(output) == found


@pytest.mark.slow
def test_withdrawn_bot_is_not_credited_with_its_stand_ins_games(hostile_cup):
    results = load_results(hostile_cup.results)
    row = results.standings.set_index("bot").loc[HOSTILE_NAME]
    assert (row["games"], row["faults"], row["mean_score"]) == (2, 2, pd.NA)
    assert text_in(report_of(hostile_cup), "withdrawals").startswith(
        f"{SHOWN_NAME} was withdrawn after game 2, having played 2 games: reached max_faults = 2. "
        "A stand-in played its seats in 4 further games. No comparison"
    )
    assert "Results by seat" not in report_of(hostile_cup).read_text("utf-8").partition("<main")[2]


@pytest.mark.slow
def test_bot_left_unrated_by_a_withdrawal_is_told_why(cups, tmp_path):
    script = "UPDATE bots SET withdrawn = 'could not start' WHERE name = 'random'"
    page = write_report(altered(cups("yukon"), tmp_path, script))
    assert text_in(page, "verdict") == "No bot has a rating, because random was withdrawn."
    assert "leaves nothing to rate greedy on" in load_results(tmp_path).warnings[-1]


@pytest.mark.slow
def test_timeouts_count_in_the_longest_time_even_if_no_turn_was_answered(hostile_cup, tmp_path):
    folder = altered(hostile_cup, tmp_path, "UPDATE faults SET kind = 'timeout', seconds = 61")
    row = load_results(folder).standings.set_index("bot").loc[HOSTILE_NAME]
    assert (row["mean_time"], row["max_time"], row["timeouts"]) == (pd.NA, 61, 2)
    assert f"{SHOWN_NAME} timed out 2 times" in text_in(write_report(folder), "times")
    assert ">61.0s" in referee("standings", folder).stdout
