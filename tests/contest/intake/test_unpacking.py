import os
import stat
import struct
import warnings
import zipfile

import pytest

from referee.contest.entries import inspection
from referee.contest.entries.inspection import Refusal
from referee.contest.intake import members, unpacking
from referee.contest.intake.submission import submission_at
from referee.hosting.program.manifest import program_at

BOT = b"print('hello')\n"
LINK = stat.S_IFLNK | 0o777


def unpack_into(folder, source):
    return unpacking.unpack(submission_at(source), folder).folder


@pytest.fixture
def unpack(tmp_path):
    """Unpacks well below tmp_path, and sees that nothing appears outside the given folder."""
    staging = tmp_path / "a/b/staging"
    staging.mkdir(parents=True)

    def outside():
        return {path for path in tmp_path.rglob("*") if not path.is_relative_to(staging / "bot")}

    def run(source):
        before = outside()
        try:
            return unpack_into(staging / "bot", source)
        finally:
            assert outside() == before

    return run


@pytest.fixture
def zipped(tmp_path):
    """Makes a zip of entries that are each a name, the bytes and perhaps a mode."""

    def make(*entries, method=zipfile.ZIP_DEFLATED):
        file = tmp_path / "entry.zip"
        with zipfile.ZipFile(file, "w") as out, warnings.catch_warnings(action="ignore"):
            for name, data, *mode in entries:
                info = zipfile.ZipInfo(name)
                info.external_attr = sum(mode) << 16
                out.writestr(info, data, method)
        return file

    return make


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def patch(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))
    return file


def test_lone_script_becomes_bot_py(unpack, tmp_path):
    (tmp_path / "Alice.PY").write_bytes(BOT)
    (tmp_path / "rival.py").write_bytes(BOT)
    assert files_in(unpack(tmp_path / "Alice.PY")) == ["bot.py"]


@pytest.mark.parametrize(
    "names",
    [
        ["bot.py", "data/x"],
        ["./bot.py", "./data//x"],
        ["alice/", "alice/bot.py", "alice/data/x"],
        ["final/alice/bot.py", "final/alice/data/x", "final/.gitignore"],
        ["alice/bot.py", "alice/data/x", "__MACOSX/alice/._bot.py", ".DS_Store", "Thumbs.db"],
        ["alice\\", "alice\\bot.py", "alice\\data\\", "alice\\data\\x"],
        ["alice/player.py", "alice/data/x"],
        ["bot.py", "data/x", "env/pyvenv.cfg", "env/lib/y", ".git/HEAD", "__pycache__/bot.pyc"],
    ],
)
def test_zips_as_people_make_them_give_the_same_folder(unpack, zipped, names):
    home = unpack(zipped(*((name, b"" if name[-1] in "/\\" else BOT) for name in names)))
    assert files_in(home) == ["bot.py", "data/x"]


def test_folder_is_copied_without_its_litter(unpack, tmp_path):
    source = tmp_path / "alice"
    for name in ("bot.py", ".git/HEAD", ".venv/pyvenv.cfg"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(BOT)
    (source / ".venv/python").symlink_to(tmp_path / "python")
    (source / "main.py").symlink_to("bot.py")
    home = unpack(source)
    assert files_in(home) == ["bot.py", "main.py"]
    assert (home / "main.py").is_symlink()


def test_scripts_get_back_their_run_bit_and_line_ends_and_data_is_left_alone(unpack, zipped):
    home = unpack(
        zipped(
            ("bot.py", BOT),
            ("run", b"\xef\xbb\xbf#!/bin/sh\r\nexit 0\r\n"),
            ("build.sh", b"true\r\n"),
            ("engine", b"\x7fELF\r\n"),
            ("installer", b"#!/bin/sh\n\0\r\n"),
            ("weights", b"1\r\n2\r\n"),
            ("tool", b"", stat.S_IFREG | stat.S_ISUID | 0o777),
        )
    )
    found = {
        path.name: (stat.S_IMODE(path.stat().st_mode), path.read_bytes()) for path in home.iterdir()
    }
    assert found == {
        "bot.py": (0o644, BOT),
        "run": (0o755, b"#!/bin/sh\nexit 0\n"),
        "build.sh": (0o755, b"true\n"),
        "engine": (0o755, b"\x7fELF\r\n"),
        "installer": (0o755, b"#!/bin/sh\n\0\r\n"),
        "weights": (0o644, b"1\r\n2\r\n"),
        "tool": (0o755, b""),
    }


@pytest.mark.parametrize("written", [b"e\xcc\x81.txt", b"\xc3\xa9.txt", b"\x82.txt"])
def test_names_are_read_whichever_way_a_zip_encodes_them(unpack, zipped, written):
    blank = "x" * len(written)
    file = patch(zipped(("bot.py", BOT), (blank, b"")), blank.encode(), written)
    assert files_in(unpack(file)) == ["bot.py", "é.txt"]


def test_links_that_stay_inside_are_kept(unpack, zipped):
    home = unpack(zipped(("bot.py", BOT), ("m/.bin/t", b"../t/cli", LINK), ("m/t/cli", b"tool")))
    assert (home / "m/.bin/t").is_symlink()
    assert (home / "m/.bin/t").read_bytes() == b"tool"


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([("../x", b"")], "leaves its folder"),
        ([("data/../../x", b"")], "leaves its folder"),
        ([("..\\x", b"")], "leaves its folder"),
        ([("C:\\x", b"")], "leaves its folder"),
        ([("out", b"..", LINK)], "leaves its folder"),
        ([("back", b"../bot/bot.py", LINK)], "leaves its folder"),
        ([("d/up", b"..", LINK), ("out", b"d/up/..", LINK)], "leaves its folder"),
        ([("out", b"..", LINK), ("out/x", b"")], "clashes"),
        ([("out/x", b""), ("out", b"..", LINK)], "clashes"),
        ([("out", b"..", LINK), ("out/x", b"y", LINK)], "clashes"),
        ([("bot.py", b"again")], "clashes"),
        ([("a", b"b", LINK), ("b", b"a", LINK)], "circle"),
        ([("real.toml", b""), ("bot.toml", b"real.toml", LINK)], "bot.toml is a link"),
        ([("pipe", b"", stat.S_IFIFO)], "pipe, socket or device"),
        ([("d/" * 50 + "x", b"")], "nested deeper"),
        ([("x" * 300, b"")], "too long"),
    ],
)
def test_harmful_entry_is_refused(unpack, zipped, entries, reason):
    with pytest.raises(Refusal, match=reason):
        unpack(zipped(("bot.py", BOT), *entries))


def test_absolute_path_or_link_is_refused(unpack, zipped, tmp_path):
    with pytest.raises(Refusal, match="leaves its folder"):
        unpack(zipped((str(tmp_path / "x"), b"")))
    with pytest.raises(Refusal, match="leaves its folder"):
        unpack_into(tmp_path / "second", zipped(("bot.py", BOT), ("x", bytes(tmp_path), LINK)))


def test_link_may_not_lead_into_the_enclosing_folder(unpack, zipped):
    with pytest.raises(Refusal, match="leaves its folder"):
        unpack(zipped(("alice/bot.py", BOT), ("alice/up", b"..", LINK)))


@pytest.mark.parametrize(
    ("make", "reason"),
    [(os.mkfifo, "pipe"), (lambda path: path.symlink_to("../secret"), "leaves its folder")],
)
def test_folder_is_held_to_the_same_rules(unpack, tmp_path, make, reason):
    (tmp_path / "secret").write_text("seed")
    (tmp_path / "alice").mkdir()
    make(tmp_path / "alice/bot.py")
    with pytest.raises(Refusal, match=reason):
        unpack(tmp_path / "alice")


def test_submission_that_is_itself_a_link_is_refused(unpack, tmp_path):
    (tmp_path / "rival.py").write_bytes(BOT)
    (tmp_path / "alice.py").symlink_to("rival.py")
    with pytest.raises(Refusal, match="it is a link"):
        unpack(tmp_path / "alice.py")


def test_bomb_is_stopped_at_the_limit(unpack, zipped, tmp_path, monkeypatch):
    monkeypatch.setattr(inspection, "MOST_BYTES", 2 * 2**20)
    with pytest.raises(Refusal, match="limit of 2 MB"):
        unpack(zipped(("bot.py", bytes(20 * 2**20))))
    assert (tmp_path / "a/b/staging/bot/bot.py").stat().st_size <= 2 * 2**20


def test_bomb_whose_headers_lie_is_not_unpacked(unpack, zipped, tmp_path):
    size = 20 * 2**20 + 1
    file = patch(zipped(("bot.py", bytes(size))), struct.pack("<I", size), struct.pack("<I", 10))
    with pytest.raises(Refusal, match="cannot be read as a zip"):
        unpack(file)
    assert (tmp_path / "a/b/staging/bot/bot.py").stat().st_size <= 10


def test_folders_that_a_zip_only_implies_count_as_files(unpack, zipped, monkeypatch):
    monkeypatch.setattr(inspection, "MOST_FILES", 10)
    with pytest.raises(Refusal, match="limit of 10 files"):
        unpack(zipped(("bot.py", BOT), ("d/" * 10 + "x", b"")))


def test_endless_list_of_files_is_not_read(unpack, zipped, monkeypatch):
    monkeypatch.setattr(members, "_LARGEST_INDEX", 2**20)
    with pytest.raises(Refusal, match="list of files"):
        unpack(zipped(*((f"{n:01000}", b"") for n in range(1100))))


def test_method_that_unpacks_without_a_bound_is_refused(unpack, zipped):
    with pytest.raises(Refusal, match="Deflate"):
        unpack(zipped(("bot.py", BOT), method=zipfile.ZIP_BZIP2))


def test_encrypted_zip_is_refused(unpack, zipped):
    file = zipped(("bot.py", BOT))
    data = bytearray(file.read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    file.write_bytes(data)
    with pytest.raises(Refusal, match="without a password"):
        unpack(file)


def test_damage_to_any_byte_of_a_zip_ends_in_a_bot_or_a_refusal(zipped, tmp_path):
    file = zipped(("é/bot.py", BOT * 9), ("é/main.py", b"bot.py", LINK))
    whole = file.read_bytes()
    damaged = [whole[:end] for end in range(0, len(whole), 16)]
    damaged += [
        whole[:at] + bytes([byte]) + whole[at + 1 :]
        for at in range(len(whole))
        for byte in (0, 255)
    ]
    refused = 0
    for number, data in enumerate(damaged):
        file.write_bytes(data)
        try:
            assert program_at(unpack_into(tmp_path / str(number), file)).command[0] == "python"
        except Refusal:
            refused += 1
    assert 0 < refused < len(damaged)


@pytest.mark.parametrize("names", [[], ["a.py", "b.py"], ["notes.txt"]])
def test_zip_without_one_clear_bot_is_refused(unpack, zipped, names):
    with pytest.raises(Refusal, match="it has no bot"):
        unpack(zipped(*((name, BOT) for name in names)))
