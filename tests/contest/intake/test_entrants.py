import shutil
from pathlib import Path

import pytest

from referee import InputError
from referee.contest.entries import storage
from referee.contest.entries.record import Refused, changing_record
from referee.hosting.program.manifest import program_at
from referee.tournament.file.loading import load_tournament


@pytest.fixture
def file(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old") / "cup.toml"


def states(file):
    return {each.name: each.state for each in storage.entrants(file)}


def playing(file):
    return load_tournament(file, to_play=False).names


def test_format_1_is_listed_without_being_changed(file):
    before = sorted(file.parent.rglob("*"))
    listed = [(e.name, e.state, e.version, e.versions, e.remarks) for e in storage.entrants(file)]
    assert listed == [("alice", "entered", 2, (1, 2), ()), ("Team Zoë", "entered", 1, (1,), ())]
    assert sorted(file.parent.rglob("*")) == before


def test_refusal_is_listed_with_or_without_an_older_version(file):
    refusal = Refused(reason="it has no bot", output="Traceback")
    for name in ("alice", "Team 07"):
        with changing_record(storage.home_of(file, name), name) as record:
            record.refusal = refusal
    assert states(file) == {"alice": "entered", "Team 07": "refused", "Team Zoë": "entered"}
    assert [each.refusal for each in storage.entrants(file)] == [refusal, refusal, None]
    assert playing(file) == ["Team Zoë", "alice"]


def test_withdrawn_entry_leaves_the_field_until_it_is_restored(file):
    storage.withdraw(storage.entrants(file)[0], "copied")
    alice = storage.entrants(file)[0]
    assert (alice.state, alice.reason, playing(file)) == ("withdrawn", "copied", ["Team Zoë"])
    storage.restore(alice)
    assert playing(file) == ["Team Zoë", "alice"]


def test_entry_whose_file_was_deleted_counts_as_withdrawn(file):
    (storage.home_of(file, "alice") / "entry.json").unlink()
    assert states(file)["alice"] == "withdrawn"
    storage.restore(storage.entrants(file)[0])
    assert storage.entries(file)[0].version == 2


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("entry.json", "", "alice/entry.json cannot be read"),
        ("entry.json", "[]", "alice/entry.json cannot be read"),
        ("entry.json", '{"format": 1, "name": "alice", "version": "2"}', "cannot be read"),
        ("entry.json", '{"format": 1, "name": "alice", "version": 3}', "alice/v3 is missing"),
        ("v2/bot.toml", "command =", "not valid TOML"),
    ],
)
def test_damaged_entry_is_a_warning_by_name_and_the_rest_load(file, path, text, cause):
    (storage.home_of(file, "alice") / path).write_text(text)
    plan = load_tournament(file, to_play=False)
    assert plan.names == ["Team Zoë"]
    (warning,) = plan.warnings
    assert warning.startswith('the entry "alice" is damaged and does not play')
    assert cause in warning


def test_damaged_record_keeps_nobody_from_playing(file):
    (storage.home_of(file, "alice") / "record.json").write_bytes(b"\xff{")
    assert playing(file) == ["Team Zoë", "alice"]


def test_entry_of_a_later_format_is_not_taken_for_damage(file):
    (storage.home_of(file, "alice") / "entry.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="newer Referee"):
        storage.entrants(file)


@pytest.mark.parametrize("name", ["./my bot.sh", "./ann's.sh"])
def test_a_stored_submission_whose_command_is_a_files_name_still_starts_it(tmp_path, name):
    (tmp_path / name).touch(0o755)
    (tmp_path / "bot.toml").write_text(f'command = "{name}"')
    assert program_at(tmp_path, submitted=True).command == (name,)
