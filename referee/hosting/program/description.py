"""A bot as something that can be started."""

from __future__ import annotations

import hashlib
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

BotProtocol = Literal["grpc", "lines"]


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    """With its arguments. A first word of `python` or `python3` stands for `interpreter`."""
    folder: Path
    """Where the command runs."""
    paths: tuple[Path, ...]
    """The files and folders that the bot consists of."""
    ignore: tuple[str, ...] = ()
    """Patterns of files, and of variables after a $, that are no part of it."""
    hidden: tuple[Path, ...] = ()
    """The organiser's own files and other bots, which a sandbox must keep from it."""
    build: tuple[str, ...] = ()
    games: tuple[str, ...] = ()
    """The games that it says it plays; none means any."""
    author: str = ""
    python: str = ""
    """The interpreter, if not the referee's own."""
    portable: bool = True
    """False for a bare command, of which nobody knows all that it needs."""
    builtin: bool = False
    submitted: bool = False
    sandboxed: bool = False
    protocol: BotProtocol = "grpc"
    journal: str = ""
    """The address at which its Python processes note what they use, while it is observed."""

    @property
    def interpreter(self) -> str:
        return self.python or sys.executable

    def resolve(self, command: Sequence[str]) -> list[str]:
        first, *rest = command
        return [self.interpreter if first in ("python", "python3") else first, *rest]


def file_name(bot: str) -> str:
    """A bot's name as the name of a file: safe, and its own even where letter case is ignored."""
    safe = re.sub(r"[^a-z0-9_-]+", "-", bot.lower()).strip("-")[:40]
    return (
        safe if safe == bot else f"{safe or 'bot'}-{hashlib.sha256(bot.encode()).hexdigest()[:8]}"
    )
