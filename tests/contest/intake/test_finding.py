"""Finding the bot in what people send. No bot is started."""

import dataclasses
import gzip
import io
import tarfile
import tokenize

import pytest

from referee import InputError
from referee.contest.entries import inspection, likeness
from referee.contest.entries.inspection import Refusal
from referee.contest.intake import unpacking
from referee.contest.intake.submission import submission_at
from referee.hosting.program.manifest import program_at
from tests.contest.intake import downloads
from tests.contest.intake.downloads import PDF, bot, notebook, strategy, tarred, write, zipped


@pytest.fixture
def find(tmp_path):
    def run(files, by_name=True, from_download=True):
        submission = submission_at(write(tmp_path / "sent", files))
        submission = dataclasses.replace(submission, from_download=from_download)
        return unpacking.unpack(submission, tmp_path / f"unpacked-{by_name}", by_name)

    return run


def script_of(found):
    with tokenize.open(found.folder / program_at(found.folder).command[-1]) as script:
        return script.read()


@pytest.mark.parametrize("encoding", ["gbk", "cp1251", "utf-8"])
def test_a_text_file_of_python_is_read_by_its_coding_line(find, encoding):
    code = f"# coding: {encoding}\nNAME = 'Иван'\n{bot(1)}"
    assert script_of(find({"bot.py.txt": code.encode(encoding)})) == code


def test_a_text_file_of_python_without_a_coding_line_is_not_garbled_by_a_guess(find):
    sent = f"NAME = '李雷'\n{bot(1)}".encode("gbk")
    assert (find({"bot.py.txt": sent}).folder / "bot.py").read_bytes() == sent


def tar_of(*entries):
    """Each entry is the fields of a header, and has no content."""
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as archive:
        for fields in ({"name": "bot.py"}, *entries):
            entry = tarfile.TarInfo()
            for key, value in fields.items():
                setattr(entry, key, value)
            archive.addfile(entry)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("files", "remark"),
    [
        ({"a.zip": zipped({"b.ZIP": zipped({"c.tgz": tarred({"x.py": bot(1)})})})}, ""),
        ({"a.tar": tarred({"bot.py": bot(1)}, "")}, ""),
        ({"a.tar.bz2": tarred({"bot.py": bot(1)}, "bz2")}, ""),
        ({"a.tar-1.xz": tarred({"bot.py": bot(1), "._bot.py": "x"}, "xz")}, ""),
        ({"bot.py": bot(1), ".ipynb_checkpoints/bot.py": bot(2), "data.zip": b""}, ""),
        ({"code/bot.py": bot(1), "report.pdf": PDF}, 'took "code/bot.py"'),
        ({"player.py": bot(1), "cards.py": "# sdk.run(choose)"}, 'took "player.py"'),
        ({"bot.py.txt": bot(1).encode("utf-8-sig")}, 'took "bot.py.txt"'),
        ({"bot.py": bot(1), "bot.ipynb": notebook(bot(2))}, 'took "bot.py", not "bot.ipynb"'),
        ({"a.ipynb": notebook("%%writefile bot.py\n" + bot(1), "!ls")}, 'took "a.ipynb"'),
        ({"b_final.py": bot(1), "b_old.py": bot(2)}, 'took "b_final.py", not "b_old.py"'),
        ({"v1/bot.py": bot(2), "v2/bot.py": bot(1)}, 'took "v2/bot.py", not "v1/bot.py"'),
        ({"bot.toml": "", "bot.py": bot(1), "new.py": bot(2)}, 'took "bot.py", not "new.py"'),
        ({"a/bot.toml": "", "a/bot.py": bot(1), "report.pdf": PDF}, 'took "a/bot.py"'),
        ({"a/bot.py": bot(1), "old.zip": b""}, 'took "a/bot.py", not "old.zip"'),
    ],
)
def test_bot_is_found_and_a_choice_is_said(find, files, remark):
    found = find(files)
    assert (script_of(found), "".join(found.remarks)) == (bot(1), remark)


def test_helpers_get_their_ending_back_too(find):
    found = find({"main.py.txt": bot(1), "cards.py.txt": "", "Suits.PY": ""})
    assert {path.name for path in found.folder.iterdir()} == {"bot.py", "cards.py", "Suits.py"}


def test_notebook_loses_its_commands_and_keeps_its_python(find):
    cells = ["if True:\n    %pip install x", "%%bash\nls -l", "%%time\na = (7\n% 4)", "b = 'x'"]
    exec(script_of(find({"a.ipynb": notebook(*cells)})), names := {})
    assert (names["a"], names["b"]) == (3, "x")


def test_lone_script_is_tried_first_as_it_may_be_a_launcher(find):
    files = {"helper.py": strategy(1), "bot.zip": zipped({"bot.py": bot(2)})}
    first = find(files)
    assert (script_of(first), first.in_doubt) == (strategy(1), "helper.py")
    assert script_of(find(files, by_name=False)) == bot(2)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"bot.js": ""}, 'only "bot.js". A bot in another language needs a bot.toml'),
        ({"a.py": "", "b.py": ""}, 'only "a.py" and "b.py". None calls sdk.run'),
        ({"a.ipynb": "{}"}, '"a.ipynb" cannot be read as a notebook'),
        ({"a.tar.gz": tarred({"bot.py": bot(1)})[:60]}, "a.tar.gz: it cannot be read as a tar"),
        ({"a.zip": zipped({"b.zip": zipped({"../x": ""})})}, 'a.zip/b.zip: the path "../x" leaves'),
        ({"a.tar": tar_of({"name": "/x"})}, "leaves its folder"),
        ({"a.tar": tar_of({"name": "x", "type": tarfile.SYMTYPE, "linkname": ".."})}, "leaves"),
        ({"a.tar": tar_of({"name": "x", "type": tarfile.LNKTYPE, "linkname": "../y"})}, "leaves"),
        ({"a.tar": tar_of({"name": "x", "type": tarfile.CHRTYPE})}, "pipe, socket or device"),
        ({"a.tar": tar_of({"name": "x" * 2**17})}, "header is too long"),
    ],
)
def test_refusal_says_what_was_found(find, files, reason):
    with pytest.raises(Refusal, match=reason):
        find(files)


@pytest.mark.parametrize(
    "files",
    [
        {"a/bot.py": bot(1), "b/bot.py": bot(2)},
        {"download.zip": zipped(downloads.moodle())},
        downloads.canvas(),
        downloads.blackboard(),
    ],
)
def test_whole_class_is_not_taken_for_one_bot(find, files):
    with pytest.raises(InputError, match="--each"):
        find(files, from_download=False)


@pytest.mark.parametrize(
    ("limit", "value", "inner", "reason"),
    [
        ("MOST_BYTES", 2**20, {"y": bytes(600_000)}, "limit of 1 MB"),
        ("MOST_FILES", 8, dict.fromkeys("klmn", ""), "limit of 8 files"),
        ("DEEPEST", 4, {"d/d/y": ""}, "deeper than the limit of 4"),
    ],
)
@pytest.mark.parametrize(("name", "pack"), [("d/b.zip", zipped), ("d/b.tgz", tarred)])
def test_layers_share_one_limit(find, monkeypatch, limit, value, inner, reason, name, pack):
    monkeypatch.setattr(inspection, limit, value)
    outer = zipped({"x": bytes(600_000), name: pack({"bot.py": bot(1)} | inner)})
    with pytest.raises(Refusal, match=reason):
        find({"a.zip": outer})


def test_archives_within_archives_come_to_an_end(find):
    files = {"bot.py": bot(1)}
    for _ in range(unpacking.MOST_ARCHIVES + 1):
        files = {"a.zip": zipped(files)}
    with pytest.raises(Refusal, match="limit of 10 archives"):
        find(files)


def test_tar_is_not_decompressed_past_the_limit_even_to_skip_litter(find, monkeypatch):
    monkeypatch.setattr(inspection, "MOST_BYTES", 2**20)
    with pytest.raises(Refusal, match="limit of 1 MB"):
        find({"a.tgz": tarred({".git/x": bytes(2**21), "bot.py": bot(1)})})


def test_damage_to_a_tar_ends_in_a_bot_or_a_refusal(tmp_path):
    whole = gzip.compress(tar_of({"name": "é/x", "type": tarfile.LNKTYPE, "linkname": "bot.py"}))
    refused = 0
    for at in range(len(whole)):
        (file := tmp_path / "a.tgz").write_bytes(whole[:at] + b"\xff" + whole[at + 1 :])
        try:
            assert script_of(unpacking.unpack(submission_at(file), tmp_path / str(at))) == ""
        except Refusal:
            refused += 1
    assert 0 < refused < len(whole)


def test_copies_are_identical_but_other_data_is_not(tmp_path):
    def code(name, files):
        return likeness.code_digest(write(tmp_path / name, files))

    first = code("a", {"bot.py": bot(1), "bot.toml": 'name = "a"\n', "weights": "1"})
    copy = {"bot.py": bot(1).replace("\n", "\r\n"), "bot.toml": 'name = "b"\n', "r.pdf": PDF}
    assert code("b", copy | {"weights": "1"}) == first
    assert code("c", copy | {"weights": "2"}) != first
