"""The `referee` command. Commands are thin, and import what is heavy only when they run."""

from referee.cli.app import main

__all__ = ["main"]
