"""Dividing a download and naming its submissions, and last the commands on a whole class."""

import functools
import os
from types import SimpleNamespace

import pytest

from referee import InputError
from referee.contest.entries import storage
from referee.contest.entries.inspection import Refusal
from referee.contest.intake import naming, unpacking
from referee.contest.intake.download import submissions_in
from referee.contest.intake.name_list import read_names
from tests.contest.intake.downloads import (
    CLASS,
    PDF,
    Sent,
    blackboard,
    bot,
    canvas,
    moodle,
    without_slow_exits,
    write,
    zipped,
)
from tests.cups import Cup, builtin, referee

ONE = Sent("Family, Given", 12345, {"bot.py": bot(1)})


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def divide(tmp_path, warnings):
    def run(files, name="download.zip", roster=None, known=(), listed=()):
        """Return the submissions by name. `known` has the names and ids of earlier entrants."""
        chosen = None
        if roster is not None:
            write(tmp_path, {"roster.csv": roster})
            chosen = read_names(tmp_path / "roster.csv", warnings.append)
        entrants = [SimpleNamespace(name=name, platform_id=number) for name, number in known]
        with submissions_in(write(tmp_path / name, files), warnings.append) as found:
            named = naming.with_names(found, chosen, entrants, listed, warnings.append)
        assert len({each.name for each in named}) == len(named)
        return {each.name: each for each in named}

    return run


def files_of(submission):
    with submission.members() as members:
        return {"/".join(member.parts) for member in members if "." in member.parts[-1]}


@pytest.mark.parametrize("name", ["download.zip", "download"])
@pytest.mark.parametrize(
    ("platform", "first", "prefix"),
    [
        (moodle, "Team 01", ""),
        (functools.partial(moodle, folders=False), "Team 01", ""),
        (canvas, "team01", ""),
        (blackboard, "Team 01", "u"),
    ],
)
def test_everybody_gets_their_own_files_back(divide, warnings, name, platform, first, prefix):
    litter = {"__MACOSX/._Course": "", "Course/.DS_Store": ""}
    found = divide({f"Course/{path}": data for path, data in platform().items()} | litter, name)
    by_id = {each.platform_id: each for each in found.values()}
    assert set(by_id) == {f"{prefix}{sent.id}" for sent in CLASS}
    for sent in CLASS:
        assert not sent.files or files_of(by_id[f"{prefix}{sent.id}"]) == set(sent.files)
    assert found[first].platform_id == f"{prefix}5001"
    assert not warnings


@pytest.mark.parametrize(
    ("path", "name", "number", "file", "remarks"),
    [
        ("Family, Given_12_assignsubmission_file/a_b.py", "Family, Given", "12", "a_b.py", ()),
        ("Given Family_12_assignsubmission_file_/bot.py", "Given Family", "12", "bot.py", ()),
        ("Default group_assignsubmission_file/bot.py", "Default group", "", "bot.py", ()),
        ("familygiven_LATE_12_345_bot_1_2_x.py", "familygiven", "12", "bot_1_2_x.py", ("late",)),
        ("family_given_12_345_helpers-2.py", "family_given", "12", "helpers.py", ()),
        ("शर्माराहुल_LATE_103_9005_bot.py", "शर्माराहुल", "103", "bot.py", ("late",)),
        ("team_1_101_9001_bot.py", "team_1", "101", "bot.py", ()),
        ("team_1_LATE_101_9001_01_bot.py", "team_1", "101", "01_bot.py", ("late",)),
        ("12_101_9001_bot.py", "12", "101", "bot.py", ()),
        ("familygiven_101_9001_01_bot.py", "familygiven", "101", "01_bot.py", ()),
        ("anon_aB3xY_345_bot.py", "anon_aB3xY", "anon_aB3xY", "bot.py", ()),
        ("LATE_anon_aB3xY_345_bot.py", "anon_aB3xY", "anon_aB3xY", "bot.py", ("late",)),
        ("Opdracht_s12_poging_2026-03-01-10-00-00_bot.py", "s12", "s12", "bot.py", ()),
    ],
)
def test_platforms_names_are_read(divide, path, name, number, file, remarks):
    (found,) = divide({path: bot(1)}).values()
    assert (found.name, found.platform_id, found.remarks) == (name, number, remarks)
    assert files_of(found) == {file}


def test_the_other_files_of_a_download_show_which_number_is_a_files(divide):
    names = ["ann_101_9001_20260301_bot.py", "team_2_102_9002_bot.py", "bob_103_9003_bot.py"]
    found = divide(dict.fromkeys([*names, "team_3_104_text.html"], ""))
    ids = {name: each.platform_id for name, each in found.items()}
    assert ids == {"ann": "101", "team_2": "102", "bob": "103", "team_3": "104"}


UUID = "0b0e7a52-6f4c-4d0b-9c61-3f5a7d2e8c14"


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ({"bot-3.py": "", f"helpers-{UUID}.py": ""}, {"bot.py", "helpers.py"}),
        ({"bot.py": "open('weights.json')", "weights-1.json": ""}, {"bot.py", "weights.json"}),
        ({"bot-1.sh": "", "bot-1.toml": "command = './bot.sh'"}, {"bot.sh", "bot.toml"}),
        ({"bot-2.tar.gz": "", "net-2026.pt": ""}, {"bot.tar.gz", "net-2026.pt"}),
        ({"bot-1.py": "open('net-2.pt')", "net-2.pt": ""}, {"bot.py", "net-2.pt"}),
        ({"net-1.pt": "", "net-2.pt": ""}, {"net-1.pt", "net-2.pt"}),
        ({"net-1-1.pt": "", "net-2-1.pt": ""}, {"net-1.pt", "net-2.pt"}),
    ],
)
def test_a_file_loses_the_number_that_canvas_gave_it_and_keeps_its_own(divide, sent, kept):
    (found,) = divide(canvas([ONE._replace(files=sent)])).values()
    assert files_of(found) == kept


def test_last_of_several_attempts_is_taken(divide):
    later = blackboard([ONE._replace(files={"new.py": bot(2)})], "2026-03-02-08-00-00")
    found = divide(later | blackboard([ONE]))[ONE.name]
    assert (files_of(found), found.remarks) == ({"new.py"}, ("the last of 2 attempts",))


def test_plain_folder_has_a_submission_for_each_name(divide, warnings):
    files = {"a.py": "", "a.pdf": PDF, "b/bot.py": "", "b/pyvenv.cfg": "", "c.tar.gz": ""}
    found = divide(files | {"bot_2026_03_x.py": "", "roster.csv": ""}, "class")
    assert list(found) == ["a", "b", "bot_2026_03_x", "c"]
    assert (files_of(found["a"]), files_of(found["b"])) == (
        {"a.py", "a.pdf"},
        {"bot.py", "pyvenv.cfg"},
    )
    assert 'left out "roster.csv"' in warnings[0]


def test_name_that_is_not_utf_8_is_read_as_in_a_zip(divide):
    files = {os.fsdecode(b"\x90quipe_1_assignsubmission_file/bot.py"): ""}
    assert list(divide(files, "unzipped")) == ["Équipe"]


def test_harm_and_damage_cost_only_the_submission_that_has_them(tmp_path):
    sent = [{"bot.py": bot(1), "../../x": ""}, {"broken.py": bot(2)}, {"bot.py": bot(3)}]
    data = zipped(moodle([Sent(f"Team {n}", n, files) for n, files in enumerate(sent)]))
    at = data.index(b"broken.py") + 12
    (file := tmp_path / "download.zip").write_bytes(data[:at] + bytes(8) + data[at + 8 :])
    with submissions_in(file, print) as (harmful, damaged, good):
        for submission, reason in (
            (harmful, "leaves its folder"),
            (damaged, "download is damaged"),
        ):
            with pytest.raises(Refusal, match=reason):
                unpacking.unpack(submission, tmp_path / submission.name)
        assert (unpacking.unpack(good, tmp_path / "good").folder / "bot.py").read_text() == bot(3)


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "holds no submissions"), ({"bot.py": "", "a.py": ""}, "is one bot")]
)
def test_what_is_no_download_is_bad_input(divide, files, cause):
    with pytest.raises(InputError, match=cause):
        divide(files)


@pytest.mark.parametrize(
    ("platform", "known", "listed", "name"),
    [
        (moodle, [("Chosen", "12345")], [], "Chosen"),
        (moodle, [("Family, Given", "7")], [], "Family, Given"),
        (canvas, [("familygiven", "7")], [], "familygiven (12345)"),
        (canvas, [], ["familygiven"], "familygiven (12345)"),
    ],
)
def test_id_decides_whose_entry_it_is(divide, platform, known, listed, name):
    assert list(divide(platform([ONE]), known=known, listed=listed)) == [name]


def test_later_namesake_does_not_take_the_first_one_s_entry(divide):
    found = divide(moodle([ONE, ONE._replace(id=7)]), known=[(ONE.name, "12345")])
    assert {name: each.platform_id for name, each in found.items()} == {
        "Family, Given": "12345",
        "Family, Given (7)": "7",
    }


@pytest.mark.parametrize(
    "roster",
    [
        "id,name\n12345,Équipe 1\n",
        'ID;Name\r\n"Family, Given";Équipe 1\r\n'.encode("cp1252"),
        "Identifier,Full name,Grade\nParticipant 12345,Équipe 1,\n",
        "Student,ID,SIS User ID\n  Points Possible,,\nÉquipe 1,12345.0,99\n",
    ],
)
@pytest.mark.parametrize("platform", [moodle, canvas])
def test_roster_chooses_the_name(divide, platform, roster):
    assert list(divide(platform([ONE]), roster=roster)) == ["Équipe 1"]


def test_roster_s_gaps_are_said_both_ways(divide, warnings):
    found = divide(moodle([ONE]), roster="id,name\n7,Team 07\n")
    assert found[ONE.name].remarks == ("not in roster.csv",)
    assert 'no submission here from "Team 07"' in warnings[0]


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("a,Team 01\n", 'needs a header with the columns "id"'),
        ("id,name\na,Team 01\nA,Team 02\n", 'row 3: "A" is "Team 02" here, but "Team 01" above'),
        ('id,name\na,"Team 01\nb,Team 02\n', "row 2: a quotation mark is never closed"),
        ("id,name\na,Family, Given\n", "row 2: has 3 cells"),
        ("id,name\na,Team 01\nb,Team 01\n", '"Team 01" to both a.py and b.py'),
    ],
)
def test_mistake_in_a_roster_is_named(divide, roster, cause):
    with pytest.raises(InputError, match=cause):
        divide({"a.py": "", "b.py": ""}, roster=roster)


@pytest.mark.slow
def test_whole_class_is_judged_and_the_outcome_kept(tmp_path):
    cup = Cup(tmp_path / "cup", [builtin("random")], game="yukon", sandbox=False)
    download = write(tmp_path / "download.zip", moodle())
    done = referee("submit", download, "--each", "--to", cup.file, status=1)
    assert done.stdout.endswith("\n21 accepted, 9 refused.\n")
    listing = without_slow_exits(referee("entries", cup.file).stdout).splitlines()
    for sent in CLASS:
        (row,) = (line for line in listing if f"  {sent.id}  " in line)
        assert row.startswith(sent.name)
        assert ("  entered  " if sent.plays else "  refused  ") in row
        assert sent.says in row if sent.says else row.endswith("  1")


@pytest.mark.slow
def test_second_download_changes_only_what_is_new_and_lifts_no_withdrawal(tmp_path):
    def submit(codes, *flags, status):
        sent = [Sent(f"T{n}", n + 1, {"bot.py": code}) for n, code in enumerate(codes)]
        download = write(tmp_path / "download.zip", moodle(sent))
        return referee("submit", download, "--each", "--to", cup.file, *flags, status=status).stdout

    cup = Cup(tmp_path / "cup", [builtin("random")], game="yukon", deals=1, sandbox=False)
    submit([bot(0), bot(1), bot(2), "1 +"], status=1)
    referee("entries", cup.file, "--withdraw", "T1", "--why", "copied")
    fix = write(tmp_path, {"fix.py": bot(10)}) / "fix.py"
    referee("submit", fix, "--name", "T0", "--replace", "--to", cup.file)
    second = [bot(0), bot(11), "1 +", bot(3)]
    assert submit(second, status=1).count("Add --replace") == 2
    table = submit(second, "--replace", status=1)
    assert "1 accepted, 2 unchanged, 1 refused" in table
    assert "stays withdrawn" in table
    assert "version 1 stays entered" in table
    assert [(e.state, e.version, bool(e.refusal)) for e in storage.entrants(cup.file)] == [
        ("entered", 2, False),
        ("withdrawn", 2, False),
        ("entered", 1, True),
        ("entered", 1, False),
    ]

    assert 'Did you mean "T1"' in referee("entries", cup.file, "--restore", "t1", status=2).stderr
    referee("entries", cup.file, "--restore", "T1")
    (storage.home_of(cup.file, "T0") / "entry.json").write_text("{")
    assert 'warning: the entry "T0" is damaged' in cup.run().stderr
    assert set(cup.standings()) == {"T1", "T2", "T3", "random"}
