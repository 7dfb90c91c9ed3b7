"""Writing a first bot, and a first tournament for it, from the templates."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from string import Template

from referee import bundle
from referee.errors import InputError
from referee.games.base import AnyGame
from referee.games.registry import PACKAGES, starter_of
from referee.hosting.program.manifest import MANIFEST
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
"""By language, the file of a new bot that its author edits."""

_TEMPLATES = Path(__file__).with_name("templates")
_JAVASCRIPT = bundle.BOTS / "javascript"


def write_bot(folder: Path, rules: AnyGame, language: str) -> None:
    try:
        name = check_name(Path(os.path.normpath(folder.absolute())).name)
    except ValueError as error:
        raise InputError(f"{folder}: a bot is named after its folder, and {error}") from None
    _write_new(folder, _bot_files(name, rules, language))


def write_tournament(folder: Path, rules: AnyGame) -> None:
    text = _fill(
        TOURNAMENT_FILE, game=rules.name, players=rules.players, rules=_rules(rules), bot=STARTER
    )
    bot = {f"{STARTER}/{name}": data for name, data in _bot_files(STARTER, rules, "python").items()}
    _write_new(folder, {TOURNAMENT_FILE: text, **bot})


def starter_scripts(rules: AnyGame) -> list[bytes]:
    """In each language, the file of a new bot that its author edits."""
    return [_bot_files(STARTER, rules, language)[script] for language, script in SCRIPTS.items()]


def _rules(rules: AnyGame) -> str:
    """Every option at its default, commented out; but few hands, for a quick first result."""
    lines = {key: f"# {key} = {json.dumps(value)}" for key, value in rules.settings.items()}
    if "hands" in rules.options:
        target = rules.settings["target"]
        lines["target"] = f"hands = 3  # for full games, write target = {target} instead"
    return "\n".join(lines.values())


def _bot_files(name: str, rules: AnyGame, language: str) -> dict[str, bytes]:
    quoted_name = json.dumps(name, ensure_ascii=False)
    manifest = _fill(f"{language}.toml", name=quoted_name, game=rules.name)
    if language == "javascript":
        return {MANIFEST: manifest} | _javascript(rules)
    script = SCRIPTS[language]
    code = starter_of(rules) if language == "python" else (_TEMPLATES / script).read_bytes()
    return {MANIFEST: manifest, script: code}


def _javascript(rules: AnyGame) -> dict[str, bytes]:
    sources = {SCRIPTS["javascript"]: _JAVASCRIPT / f"{PACKAGES[rules.name]}.js"}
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
