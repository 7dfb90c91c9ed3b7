import bz2
import contextlib
import gzip
import io
import lzma
import random
import sqlite3
import zipfile

import pytest

from referee.errors import InputError
from referee.tomlfile import MOST_BYTES, read_toml
from tests.cups import Cup, builtin, referee

TEXT = 'name = "Zoë plays for 5 €"\n'
NOISE = random.Random(1).randbytes(2000)


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("cup.toml", TEXT)
    return buffer.getvalue()


def database():
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table games (number)")
        return connection.serialize()


FILES = {
    "gzip": (gzip.compress(TEXT.encode()), "a .gz file"),
    "bzip2": (bz2.compress(TEXT.encode()), "a .bz2 file"),
    "xz": (lzma.compress(TEXT.encode()), "a .xz file"),
    "zip": (zipped(), "a .zip file"),
    "sqlite": (database(), "a .sqlite file"),
    "large sqlite": (database() + bytes(MOST_BYTES), "a .sqlite file"),
    "pdf": (b"%PDF-1.4\n1 0 obj\n", "a .pdf file"),
    "png": (b"\x89PNG\r\n\x1a\n" + NOISE, "a .png file"),
    "jpeg": (b"\xff\xd8\xff\xe0" + NOISE, "a .jpg file"),
    "noise": (NOISE, "binary data"),
    "noise that begins like UTF-16": (b"a\0" + NOISE, "binary data"),
    "zeros": (bytes(100), "binary data"),
}


def complaint(file, data):
    file.write_bytes(data)
    with pytest.raises(InputError) as raised:
        read_toml(file)
    return str(raised.value)


@pytest.mark.parametrize("kind", FILES)
def test_a_binary_file_is_named_for_what_it_is(tmp_path, kind):
    data, what = FILES[kind]
    told = complaint(tmp_path / "cup.toml", data)
    assert f"it is {what}" in told
    assert told.isprintable()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_never_taken_for_binary(tmp_path, encoding):
    (file := tmp_path / "cup.toml").write_bytes(TEXT.encode(encoding))
    assert read_toml(file) == {"name": TEXT.split('"')[1]}
    assert "Text goes in quotes" in complaint(file, f"{TEXT}game = yukon".encode(encoding))


@pytest.mark.parametrize("name", ["Zoë", "李雷", "Иван Петров", "Łukasz Wałęsa"])
def test_a_stray_byte_leaves_the_rest_of_a_file_as_it_is(tmp_path, name):
    (file := tmp_path / "cup.toml").write_bytes(f'a = "{name}"\n'.encode() + b'b = "Ren\xe9e"')
    assert read_toml(file) == {"a": name, "b": "Renée"}


@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a.", '"a.b" . ', "'a'."])
def test_a_key_of_endless_parts_is_refused_unparsed(tmp_path, line, part):
    text = TEXT + line.format(part * 20_000 + "z")
    assert "line 2: a key has more than 30" in complaint(tmp_path / "cup.toml", text.encode())


def test_many_points_in_a_line_make_no_key(tmp_path):
    (file := tmp_path / "cup.toml").write_text(f"args = {[0.5, 'a.b'] * 100}  # {'.' * 99}")
    assert len(read_toml(file)["args"]) == 200


def test_a_control_character_in_a_quoted_line_is_spelled_out(tmp_path):
    told = complaint(tmp_path / "cup.toml", f"{TEXT}\x1b[1mdeals = 5".encode())
    assert told.endswith(r"\x1b[1mdeals = 5")


@pytest.mark.slow
def test_the_command_names_a_compressed_tournament_file_or_manifest(tmp_path):
    (tmp_path / "packed").mkdir()
    (manifest := tmp_path / "packed/bot.toml").write_bytes(FILES["gzip"][0])
    cup = Cup(tmp_path, [builtin("greedy"), {"path": "packed"}])
    for file in (manifest, cup.file):
        told = referee("tournament", file, "--dry-run", status=2).stderr
        assert "bot.toml: not valid TOML: it is a .gz file" in told
