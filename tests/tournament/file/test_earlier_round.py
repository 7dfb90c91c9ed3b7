"""`entrants_from` and `top`."""

import pytest

from referee import InputError
from referee.contest.entries import storage
from referee.hosting.process import sandbox
from referee.tournament.file.loading import load_tournament
from tests.cups import Cup, builtin, toml


def enter_version(cup, name, manifest=""):
    (staged := cup.file.with_name("staged")).mkdir()
    (staged / "bot.py").touch()
    (staged / "bot.toml").write_text(manifest)
    storage.enter(cup.file, name, staged)


@pytest.fixture
def heats(tmp_path, monkeypatch):
    """Five teams and a built-in bot. A team's scripted bot fails more, the higher its number."""
    monkeypatch.setattr(sandbox, "require", lambda programs: None)
    limits = {"max_faults": 10_000}
    cup = Cup(tmp_path, [builtin("random")], game="yukon", deals=4, limits=limits)
    for team, rate in enumerate([0, 0.02, 0.06, 0.2, 1]):
        enter_version(
            cup, f"team {team}", f'command = ["raise_error", "{rate}"]\ngames = ["yukon"]'
        )
    return cup


def final(heats, **keys):
    file = heats.file.with_name("final.toml")
    keys = {"game": "yukon", "entrants_from": "cup.toml"} | keys
    file.write_text("".join(f"{key} = {toml(value)}\n" for key, value in keys.items()))
    return load_tournament(file)


def test_all_entries_are_taken_but_no_built_in_bot(heats):
    taken = final(heats, bots=[builtin("greedy")])
    assert taken.names == ["greedy", *(f"team {team}" for team in range(5))]
    assert [program.sandboxed for program in taken.programs] == [False] + [True] * 5


def test_the_earlier_round_is_hidden_from_the_bots(heats):
    taken = final(heats)
    hidden = taken.with_hidden_paths(taken.programs[0]).hidden
    assert {heats.file, heats.results, storage.submissions_folder(heats.file)} <= set(hidden)


def test_an_entry_that_does_not_play_the_second_game_is_left_out_by_name(heats):
    for name in "ab":
        enter_version(heats, name)
    taken = final(heats, game="zheng-fen")
    assert taken.names == ["a", "b"]
    assert '"team 3" plays yukon by its bot.toml, but not zheng-fen' in str(taken.warnings)


def test_top_takes_the_best_and_a_withdrawal_moves_the_next_up(heats):
    heats.simulate()
    taken = final(heats, top=3)
    assert (taken.names, taken.warnings) == (["team 0", "team 1", "team 2"], ())
    storage.withdraw(next(e for e in storage.entrants(heats.file) if e.name == "team 1"), "copied")
    assert final(heats, top=3).names == ["team 0", "team 2", "team 3"]

    enter_version(heats, "late")
    warnings = str(final(heats, top=9).warnings)
    assert "no rating for late" in warnings
    assert "only 4 entrants are ranked" in warnings

    with pytest.raises(InputError, match="its deals could come up again"):
        final(heats, top=3, seed=7)
    heats.results.rename(heats.file.with_name("elsewhere"))
    with pytest.raises(InputError, match="Play that tournament first"):
        final(heats, top=3)
    assert final(heats, top=2, entrants_from="elsewhere").names == ["team 0", "team 2"]


def test_without_submissions_the_listed_bots_are_the_entrants(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.py").touch()
    cup = Cup(tmp_path, [{"path": "a.py"}, {"path": "b.py"}, builtin("greedy")])
    assert final(cup).names == ["a", "b"]


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"entrants_from": "cups.toml"}, 'entrants_from: .*Did you mean "cup.toml"'),
        ({"entrants_from": "final.toml"}, "final.toml would take its entrants from itself"),
        ({"entrants_from": "submissions"}, "entrants_from: .*no results"),
        ({"bots": [builtin("greedy", "team 0")]}, '"team 0" is also the name of bots'),
        ({"top": 0}, "top: must be"),
    ],
)
def test_a_mistake_is_named_and_stands_alone(heats, keys, told):
    with pytest.raises(InputError, match=told) as refusal:
        final(heats, **keys)
    assert "mistakes" not in str(refusal.value)


def test_top_needs_a_tournament_to_take_from(tmp_path):
    with pytest.raises(InputError, match="top: needs entrants_from"):
        load_tournament(Cup(tmp_path, [builtin("greedy"), builtin("random")], top=2).file)
