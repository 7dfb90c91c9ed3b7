"""A store as the public may see it: with aliases, and without anything that a bot said."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import json
import os
from collections.abc import Iterator, Sequence
from typing import Self

from referee.games.deal import derive
from referee.match.records import Note, StoredGame
from referee.store.aliases import aliases, mentions_of
from referee.store.reader import Store, StoredBot, open_store
from referee.store.settings import Settings

UNNAMED = "an entrant"
_FAULT_MESSAGES = {
    "error": "failed with an error",
    "illegal": "chose no legal move",
    "timeout": "ran out of time",
    "crash": "crashed",
    "disconnect": "closed its connection",
    "protocol": "broke the protocol",
    "memory": "used too much memory",
    "start": "did not start",
}

# SQLite looks among the temporary tables first, so these take the place of the file's in every
# query. The schedule follows the alphabet, which is why games and deals are numbered anew by lot.
_COPIES = """
    CREATE TEMP TABLE bots (id INTEGER PRIMARY KEY, name, version, program, entered, withdrawn);

    CREATE TEMP TABLE deals (id INTEGER PRIMARY KEY, original INTEGER UNIQUE, names, number);
    INSERT INTO deals SELECT row_number() OVER (ORDER BY lot('deal', id)), id, names, number
    FROM main.deals WHERE id IN (SELECT deal FROM main.games WHERE position IS NOT NULL);

    CREATE TEMP TABLE games (
        id INTEGER PRIMARY KEY, original INTEGER UNIQUE, deal INTEGER, tbl INTEGER,
        rotation INTEGER, lineup TEXT, position INTEGER, play INTEGER
    );
    INSERT INTO games
    SELECT row_number() OVER by_lot, old.id, deals.id, tbl, rotation, lineup,
        row_number() OVER by_lot, play
    FROM main.games AS old JOIN deals ON deals.original = old.deal WHERE position IS NOT NULL
    WINDOW by_lot AS (ORDER BY deals.id, lot('table', tbl, number), rotation);
    CREATE INDEX temp.games_of_a_deal ON games (deal, tbl);

    CREATE TEMP TABLE play_rows (id INTEGER PRIMARY KEY, game INTEGER, stand_ins INTEGER);
    INSERT INTO play_rows SELECT old.id, games.id, stand_ins
    FROM main.plays AS old JOIN games ON games.original = old.game;
    CREATE INDEX temp.play_rows_of_a_game ON play_rows (game);
    CREATE TEMP VIEW plays AS SELECT *, x'' AS checksum,
        (SELECT moves FROM main.plays AS old WHERE old.id = play_rows.id) AS moves
    FROM play_rows;

    CREATE TEMP VIEW faults AS
    SELECT id, play, seat, turn, kind, seconds, fault_message(kind) AS message, '' AS output
    FROM main.faults;

    CREATE TEMP VIEW rated_games AS
    SELECT * FROM games WHERE original IN (SELECT id FROM main.rated_games)
"""


class AnonymousStore(Store):
    """A view of a store with aliases. It takes over its connection, and writes nothing to the file.

    Faults keep their numbers, which no page shows. Games and deals do not.
    """

    def __init__(self, store: Store, keep_names: bool = False) -> None:
        super().__init__(store.folder, store._connection)
        self.aliases = aliases(store)
        self.keeps_names = keep_names
        if keep_names:
            self.aliases = {name: name for name in self.aliases}
        self.settings = self._public_settings(store.settings)
        self._reader = ""
        bots = [self._public_row(key, bot) for key, bot in store.bots.items()]

        lot = functools.lru_cache(4096)(functools.partial(derive, self.settings.seed.encode()))
        self._connection.create_function("lot", -1, functools.partial(lot, "anonymous order"))
        self._connection.create_function("fault_message", 1, bare_message)
        for statement in _COPIES.split(";"):
            self._sql(statement)
        self._connection.executemany("INSERT INTO temp.bots VALUES (?, ?, '', ?, ?, ?)", bots)

    def seen_by(self, alias: str) -> Self:
        """Return a view whose games mark the seats of this entrant, and hold their notes."""
        view = copy.copy(self)
        view._reader = alias
        return view

    def original_numbers(self) -> dict[int, int]:
        """Return each game's number in the file, by its number here. No page may show them."""
        return dict(self._sql("SELECT id, original FROM games"))

    def game(self, number: int) -> StoredGame:
        game = super().game(number)
        withdrawn = {bot.name for bot in self.field if bot.withdrawn}
        # A bot is withdrawn in schedule order, so those whom it met come first in the alphabet.
        tells = withdrawn & {*game.bots} and not self.keeps_names
        unnamed = {*self.aliases.values()} - withdrawn if tells else set()
        shown = dict.fromkeys(unnamed, UNNAMED) | {self._reader: as_oneself(self._reader)}
        return dataclasses.replace(game, bots=tuple(shown.get(bot, bot) for bot in game.bots))

    def _notes(self, play: int, bots: Sequence[str]) -> tuple[Note, ...]:
        notes = super()._notes(play, bots) if self._reader else ()
        return tuple(note for note in notes if bots[note.seat] == self._reader)

    def _public_settings(self, settings: Settings) -> Settings:
        """Return only those settings that name no entrant."""
        anchor = settings.anchor
        return Settings(
            name="" if mentions_of(self.aliases).search(settings.name) else settings.name,
            game=settings.game,
            players=settings.players,
            rules=settings.rules,
            outside_game=settings.outside_game,
            seed=settings.seed,
            seed_hash=settings.seed_hash,
            deals=settings.deals,
            ranked_by=settings.ranked_by,
            anchor=anchor and (self.aliases.get(anchor[0], anchor[0]), anchor[1]),
            limits=settings.limits,
            finished=settings.finished,
        )

    def _public_row(self, key: int, bot: StoredBot) -> tuple[int, str, str, bool, str]:
        is_entrant = bot.name in self.aliases
        program = json.dumps({"builtin": not is_entrant, "submitted": is_entrant})
        # What follows a colon is the bot's own message.
        reason = bot.withdrawn.partition(":")[0]
        return key, self.aliases.get(bot.name, bot.name), program, bot.entered, reason


def bare_message(kind: str) -> str:
    """Return a message for a kind of fault that has none of the bot's own words."""
    return _FAULT_MESSAGES.get(kind, "failed")


def as_oneself(alias: str) -> str:
    return f"{alias} (you)"


@contextlib.contextmanager
def open_anonymous(
    folder: str | os.PathLike[str], keep_names: bool = False
) -> Iterator[AnonymousStore]:
    with open_store(folder) as store:
        yield AnonymousStore(store, keep_names)
