"""Writes a first bot, tournament or game from the templates."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from string import Template

from referee import bundle
from referee.errors import InputError
from referee.games.base import AnyRules
from referee.games.outside.source import file_stem
from referee.games.registry import is_reserved, starter_of
from referee.hosting.process import sandbox
from referee.hosting.program.manifest import MANIFEST, builtin_program, plays
from referee.tomlfile import check_name

TOURNAMENT_FILE = "tournament.toml"
STARTER = "my-bot"
SCRIPTS = {
    "python": "bot.py",
    "javascript": "bot.js",
    "cpp": "bot.cpp",
    "java": "Bot.java",
    "rust": "bot.rs",
}
"""The file of a new bot that its author edits, for each language."""

_TOOLS = {"javascript": "node", "cpp": "c++", "java": "javac", "rust": "rustc"}
_TEMPLATES = Path(__file__).with_name("templates")
_JAVASCRIPT = bundle.BOTS / "javascript"


def write_bot(folder: Path, rules: AnyRules, language: str) -> None:
    try:
        name = check_name(Path(os.path.normpath(folder.absolute())).name)
    except ValueError as error:
        raise InputError(f"{folder}: a bot is named after its folder, and {error}") from None
    _write_new(folder, _bot_files(name, rules, language, folder))


def write_tournament(folder: Path, rules: AnyRules) -> None:
    opponents = [name for name in ("greedy", "random") if plays(builtin_program(name), rules)]
    text = _fill(
        TOURNAMENT_FILE,
        game=_game_from(folder, rules),
        players=rules.players,
        rules=_rules(rules),
        bot=STARTER,
        opponents="\n\n".join(f'[[bots]]\nbuiltin = "{name}"' for name in opponents),
    )
    files = _bot_files(STARTER, rules, "python", folder / STARTER)
    bot = {f"{STARTER}/{name}": data for name, data in files.items()}
    _write_new(folder, {TOURNAMENT_FILE: text, **bot})


def write_game(folder: Path) -> Path:
    """Write a starter game that is named after the folder, and return its file."""
    words = re.findall(r"[a-z0-9]+", Path(os.path.normpath(folder.absolute())).name.lower())
    name = "-".join(words)[:50].strip("-") or "my-game"
    name = f"my-{name}" if is_reserved(name) else name
    file = f"{name.replace('-', '_')}.py"
    _write_new(folder, {file: _fill("game.py.txt", name=name, file=file)})
    return folder / file


def starter_scripts(rules: AnyRules) -> list[bytes]:
    """Return the contents of the file that a new bot's author edits, in each language."""
    return [
        files[script]
        for each, script in SCRIPTS.items()
        for files in (_bot_files(STARTER, rules, each, Path()), portable_starter(rules, each))
    ]


def sandboxed_languages() -> list[str]:
    """Return the languages whose starters this machine can build and run in the sandbox."""
    path = sandbox.search_path(building=True)
    return [each for each in SCRIPTS if each not in _TOOLS or shutil.which(_TOOLS[each], path=path)]


def _game_from(folder: Path | None, rules: AnyRules) -> str:
    """Return the TOML value with which a file in `folder` names the game."""
    reference = rules.reference or rules.name
    if file_stem(reference) and not folder:
        reference = rules.name
    elif file_stem(reference):
        reference = os.path.relpath(reference, folder)
        reference = reference if "/" in reference else f"./{reference}"
    return json.dumps(reference, ensure_ascii=False)


def _rules(rules: AnyRules) -> str:
    """Return TOML with every option commented out at its default, but with only a few hands."""
    lines = {key: f"# {key} = {json.dumps(value)}" for key, value in rules.settings.items()}
    if "hands" in rules.kind.options and "hands" not in rules.settings:
        target = rules.settings["target"]
        lines["target"] = f"hands = 3  # for full games, write target = {target} instead"
    return "\n".join(lines.values())


def portable_starter(rules: AnyRules, language: str) -> dict[str, bytes]:
    """Return the files of a new bot that can be uploaded as it is, from any machine.

    A build has no network, so in JavaScript it speaks lines, which needs no package.
    """
    if language == "javascript":
        manifest = _fill("javascript-lines.toml", name=f'"{STARTER}"', game=_game_from(None, rules))
        return {MANIFEST: manifest, "bot.js": (_TEMPLATES / "bot.js").read_bytes()}
    return _bot_files(STARTER, rules, language, None)


def _bot_files(name: str, rules: AnyRules, language: str, folder: Path | None) -> dict[str, bytes]:
    quoted_name = json.dumps(name, ensure_ascii=False)
    manifest = _fill(f"{language}.toml", name=quoted_name, game=_game_from(folder, rules))
    if language == "javascript":
        return {MANIFEST: manifest} | _javascript(rules)
    script = SCRIPTS[language]
    code = starter_of(rules) if language == "python" else (_TEMPLATES / script).read_bytes()
    return {MANIFEST: manifest, script: code}


def _javascript(rules: AnyRules) -> dict[str, bytes]:
    sources = {SCRIPTS["javascript"]: _JAVASCRIPT / f"{rules.package}.js"}
    sources |= {each: _JAVASCRIPT / each for each in ("referee.js", "build.js", "package.json")}
    for proto in sorted(bundle.PROTOS.rglob("*.proto")):
        sources[f"protos/{proto.relative_to(bundle.PROTOS)}"] = proto
    return {target: file.read_bytes() for target, file in sources.items()}


def _fill(template: str, **values: object) -> bytes:
    text = (_TEMPLATES / template).read_text(encoding="utf-8")
    return Template(text).substitute(values).encode()


def _write_new(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of the files, or none if any would take the place of something."""
    for path in (folder / name for name in files):
        in_the_way = [above for above in path.parents if above.exists() and not above.is_dir()]
        if taken := [path] if os.path.lexists(path) else in_the_way:
            raise InputError(
                f"{taken[0]} exists already, and nothing was written. Name another folder."
            )
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
