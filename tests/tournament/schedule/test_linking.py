"""A schedule links all its bots, or is refused with the least number of tables that does."""

import random
import re

import pytest

from referee.errors import InputError
from referee.games import registry
from referee.tournament.dry_run import forecast
from referee.tournament.file.loading import load_tournament
from referee.tournament.schedule.balance import balanced_tables, extended_tables, fewer_tables
from referee.tournament.schedule.fixtures import least_tables, linking_problem, size_problem
from tests.cups import Cup, builtin

pytestmark = pytest.mark.slow


def field(size):
    return [f"bot{number:03}" for number in range(size)]


def links(bots, tables):
    reached = {bots[0]}
    while more := {bot for table in tables if reached & set(table) for bot in table} - reached:
        reached |= more
    return reached == set(bots) and len(set(tables)) == len(tables)


@pytest.mark.parametrize("challenger", [None, "bot001"])
@pytest.mark.parametrize("size", [2, 3, 4, 6])
def test_least_number_of_tables_links_every_field_and_one_fewer_does_not(size, challenger):
    for bots in map(field, [*range(size + 1, 16), 31]):
        least = least_tables(len(bots), size)
        for count in (least - 1, least, least + 1):
            tables = balanced_tables(bots, size, count, challenger=challenger)
            assert links(bots, tables) == (count >= least)
            assert all(len(set(table)) == size for table in tables)
        assert len(extended_tables(bots, size, least, [], challenger=challenger)) == least


@pytest.mark.parametrize("size", [2, 3, 4])
def test_stored_tables_stay_linked_as_bots_come_and_go(size):
    rng = random.Random(size)
    for _ in range(25):
        before, after = (rng.sample(field(14), rng.randint(5, 14)) for _ in range(2))
        count = least_tables(len(before), size)
        stored = balanced_tables(before, size, count)
        tables = extended_tables(after, size, count, stored)
        assert links(after, tables)
        assert {table for table in stored if set(table) <= set(after)} <= set(tables)
        assert extended_tables(after, size, count, tables) == tables


@pytest.mark.parametrize("size", [2, 3, 4])
def test_lowered_number_of_tables_is_exact_and_links(size):
    bots = field(13)
    stored, least = balanced_tables(bots, size, 30), least_tables(13, size)
    tables = fewer_tables(bots, size, least, stored)
    assert (len(tables), tables[0]) == (least, stored[0])
    assert links(bots, tables)
    assert extended_tables(bots, size, least, tables) == tables


@pytest.mark.parametrize(("mixed", "least"), [(False, 9), (True, 3)])
def test_partnerships_need_tables_by_the_bots_that_sit_at_one(mixed, least):
    rules = registry.find_game("yukon").create(4, {})
    assert linking_problem(rules, mixed, 10, least - 1).endswith(f"does is {least}.")
    assert linking_problem(rules, mixed, 10, least) is None


def test_solitaire_needs_no_link():
    assert linking_problem(registry.find_game("yukon-solitaire").create(1, {}), False, 9, 1) is None


def test_advice_on_a_huge_tournament_never_names_too_few_tables():
    rules = registry.find_game("yukon").create(4, {})
    advised = set()
    for deals in range(10_000, 200_000, 10_000):
        key, problem = size_problem(rules, False, 100, deals, None, None)
        advised.add(key)
        if key == "tables":
            assert int(re.search(r"tables = (\d+)", problem)[1]) >= 99
    assert advised == {"tables", "deals"}


def cup_of(folder, bots, **keys):
    entries = [builtin("random", name) for name in field(bots)]
    return Cup(folder, entries, game="yukon", players=4, deals=1, **keys)


def test_run_and_dry_run_refuse_too_few_tables_and_the_least_gives_one_ranking(tmp_path):
    cup = cup_of(tmp_path, 5, tables=1)
    refusal = r"cup.toml: tables: 1 table cannot link 5 bots.* that does is 4\.$"
    with pytest.raises(InputError, match=refusal):
        forecast(load_tournament(cup.file), cup.results, 1, ())
    with pytest.raises(InputError, match=refusal):
        cup.simulate()
    assert list(cup.edit(tables=4).simulate().standings["rank"]) == [1, 2, 3, 4, 5]


def test_late_entrants_are_linked_beyond_the_number_but_it_cannot_be_lowered(tmp_path):
    cup_of(tmp_path, 4, tables=3).simulate()
    cup = cup_of(tmp_path, 8, tables=3)
    assert set(cup.simulate().standings["group"]) == {1}
    with pytest.raises(InputError, match=r"that does is 7\.$"):
        cup.edit(tables=2).simulate()
