"""Makes a large store out of a small one, by giving its games to many bots over and over."""

import contextlib
import random
import shutil
import sqlite3


def inflate(source, folder, *, bots, games, faults=0):
    """Every game stays legal, so it can be replayed. The faults are long and all differ."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(source / "results.sqlite", folder)
    rng = random.Random(0)
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as store, store:
        sql = store.execute
        originals = [bot for (bot,) in sql("SELECT id FROM bots")]
        copy_bot = "INSERT INTO bots SELECT NULL, ?, version, program, 1, '' FROM bots LIMIT 1"
        names = [f"a_name_that_is_as_long_as_any_{n}" for n in range(len(originals), bots)]
        field = originals + [sql(copy_bot, [name]).lastrowid for name in names]
        deals = sql("SELECT * FROM deals").fetchall()
        while (count := sql("SELECT max(id) FROM games").fetchone()[0]) < games:
            stand_for = dict(zip(originals, rng.sample(field, len(originals)), strict=True))
            _copy_deal(sql, rng.choice(deals), count, stand_for)
        for play in rng.sample(range(1, count + 1), faults):
            output = '"<&\x1b' * 2000 + f'\n  File "bot.py", line {play}'
            row = [play, f"failed with error {play} " + "<" * 300, output]
            sql("INSERT INTO faults VALUES (NULL, ?, 0, 1, 'error', 0, ?, ?)", row)
    return folder


def _copy_deal(sql, deal, count, stand_for):
    original, names, number = deal
    # Blanks make the row unique, and leave the names that its shuffles derive from as they are.
    blanks = f"{count:b}".replace("0", " ").replace("1", "\t")
    copy = sql("INSERT INTO deals VALUES (NULL, ?, ?)", [names + blanks, number]).lastrowid
    query = "SELECT tbl, rotation, lineup, play FROM games WHERE deal = ?"
    for game, row in enumerate(sql(query, [original]).fetchall(), start=count + 1):
        table, rotation, lineup, play = row
        seated = [stand_for[int(bot)] for bot in lineup.split(",")]
        values = [game, copy, table, rotation, ",".join(map(str, seated)), game, game]
        sql("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", values)
        sql(
            "INSERT INTO plays SELECT ?, ?, stand_ins, checksum, moves FROM plays WHERE id = ?",
            [game, game, play],
        )
        for seat, bot in enumerate(seated):
            sql(
                "INSERT INTO seats SELECT ?, seat, ?, score, place, forfeit, turns, microseconds,"
                " longest FROM seats WHERE play = ? AND seat = ?",
                [game, bot, play, seat],
            )
