import math
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.tournament.schedule.balance import balanced_tables, extended_tables


def field(size):
    return [f"bot{number:03}" for number in range(size)]


def counts(tables, bots, together):
    """How often each bot plays, or each pair meets."""
    seen = Counter(group for table in tables for group in combinations(table, together))
    return [seen[group] for group in combinations(bots, together)]


def spread(numbers):
    return max(numbers) - min(numbers)


@pytest.mark.parametrize(
    ("bots", "size", "count"), [(7, 3, 7), (9, 3, 12), (13, 4, 13), (8, 4, 14)]
)
def test_perfect_design_is_found_for_a_small_field(bots, size, count):
    tables = balanced_tables(field(bots), size, count)
    assert spread(counts(tables, field(bots), 2)) == 0


@pytest.mark.parametrize(
    ("bots", "size", "count"), [(30, 6, 100), (30, 6, 1001), (30, 2, 100), (12, 6, 900), (8, 4, 69)]
)
def test_bots_play_and_pairs_meet_equally_often_within_one(bots, size, count):
    tables = balanced_tables(field(bots), size, count)
    assert len(set(tables)) == len(tables) == count
    assert all(list(table) == sorted(set(table)) and len(table) == size for table in tables)
    assert spread(counts(tables, field(bots), 1)) <= 1
    assert spread(counts(tables, field(bots), 2)) <= 1


def test_tables_are_the_same_everywhere_and_for_any_order_of_bots():
    tables = balanced_tables("gcaefbd", 3, 4)
    assert tables == balanced_tables("abcdefg", 3, 4)
    assert ["".join(table) for table in tables] == ["ace", "bef", "cdg", "abd"]


def test_count_beyond_the_round_robin_gives_the_round_robin():
    assert balanced_tables("abcde", 3, 99) == list(combinations("abcde", 3))
    assert balanced_tables("ba", 4, 99) == [("a", "b")]


def test_kept_tables_come_first_and_the_rest_make_up_for_them():
    kept = [("a", "b"), ("a", "c"), ("a", "d")]
    tables = balanced_tables("abcdef", 2, 9, kept)
    assert tables[:3] == kept
    assert counts(tables, "abcdef", 1) == [3] * 6


def test_challenger_sits_at_every_table_and_meets_the_rest_evenly():
    tables = balanced_tables(field(13), 4, 8, challenger="bot005")
    assert sorted(counts(tables, field(13), 1)) == [2] * 12 + [8]
    assert all("bot005" in table for table in tables)


@pytest.mark.parametrize("entrants", [1, 3])
def test_late_entrants_catch_up_and_meet_everyone(entrants):
    stored = balanced_tables(field(16), 4, 40)
    bots = field(16 + entrants)
    tables = extended_tables(bots, 4, 40, stored)
    assert tables[:40] == stored
    assert spread(counts(tables, bots, 1)) <= 1
    met = Counter(bot for table in tables if bots[-1] in table for bot in table)
    assert spread([met[bot] for bot in field(16)]) <= 2


def test_tables_of_a_bot_that_left_are_replaced():
    stored = balanced_tables(field(9), 3, 12)
    tables = extended_tables(field(8), 3, 12, stored)
    assert tables[:8] == [table for table in stored if "bot008" not in table]
    assert len(tables) == 12


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    before=st.sets(st.sampled_from("abcdefgh")),
    after=st.sets(st.sampled_from("abcdefgh")),
    size=st.integers(1, 4),
    count=st.integers(1, 8),
    challenger=st.sampled_from([None, "z"]),
)
def test_extending_seats_everyone_and_then_changes_nothing(before, after, size, count, challenger):
    stored = extended_tables([*before, "z"], size, count, [], challenger=challenger)
    bots = [*after, "z"]
    tables = extended_tables(bots, size, count, stored, challenger=challenger)
    assert extended_tables(bots, size, count, tables, challenger=challenger) == tables
    assert len(set(tables)) == len(tables)
    if challenger is None:
        assert len(tables) >= min(count, math.comb(len(bots), size))
    if challenger is None or size > 1:
        assert {bot for table in tables for bot in table} == set(bots)
