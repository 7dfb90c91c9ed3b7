"""Reads a sheet that has one row per match, and turns each into its seats."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from referee.ratings.files import cells
from referee.ratings.files.headings import key_of, shortened
from referee.ratings.files.mirrors import second_listings
from referee.ratings.files.sheet import Sheet

Floats = NDArray[np.float64]
Names = NDArray[np.object_]

_NOT_PLAYED = cells.MISSING | {"*", "?", "postponed", "cancelled", "abandoned", "no result"}
_POINTS = r"(\d{1,9}(?:\.\d+)?)"
_SCORE = re.compile(rf"'?{_POINTS}\s*[-–—−:]\s*{_POINTS}(?:\s*\([^\d)]*\))?")


def read_matches(sheet: Sheet) -> pd.DataFrame:
    """The matches as `rate` takes them. Each is a deal of its own, unless the sheet has deals."""
    only_names = "loser" in sheet.columns
    roles = ("winner", "loser") if only_names else ("player_a", "player_b")
    a, b = (cells.names(sheet, role) for role in roles)
    scores = np.column_stack([cells.numbers(sheet, role) for role in ("score_a", "score_b")])
    sheet.refuse(
        np.isnan(scores).sum(axis=1) == 1,
        "only one side has a score. Fill in the other, or empty both if it was not played.",
    )
    share = _share_by(scores)
    if only_names:
        drawn = [key_of(name) in ("draw", "tie") for name in a]
        sheet.refuse(drawn, "a draw needs both names. Use player_a, player_b and winner.")
        share = np.ones(len(a))
    elif "winner" in sheet.columns:
        named = _outcomes(sheet, "winner", a, b)
        sheet.warn(abs(named - share) == 1, "has a winner with the lower score. The winner counts.")
        share = np.where(np.isnan(named), share, named)
    elif "result" in sheet.columns:
        share, scores = _outcomes(sheet, "result", a, b), _scores(sheet.columns["result"])

    kept = ~np.isnan(share) & (a != b)
    if not kept.any():
        raise sheet.error(0, "neither this row nor any other has a result between two players.")
    sheet.warn(np.isnan(share), "has no result, and was left out.")
    sheet.warn(a == b, "has the same name on both sides, and was left out.")
    again = second_listings(sheet, a, b, share)
    sheet.warn(again, "is the other side of an earlier row's match, which was counted once.")
    partners = [
        cells.names(sheet, role, may_be_empty=True)
        if role in sheet.columns
        else np.full(len(a), "")
        for role in ("partner_a", "partner_b")
    ]
    bots = np.column_stack([a, b, *partners])
    seated = (bots != "") & (kept & ~again)[:, None]
    game, seat = np.nonzero(seated)
    side = seat % 2
    seats = pd.DataFrame(
        {
            "game": game,
            "table": 0,
            "deal": game,
            "side": side,
            "bot": pd.Categorical(bots[seated]),
            "score": scores[game, side],
            "place": np.column_stack([1 - share, share])[game, side],
            "forfeit": False,
            "withdrawn": False,
        }
    )
    for role in sheet.columns.keys() & {"deal", "same_as"}:
        seats[role] = cells.labels(sheet, role)[game]
    return seats


def _outcomes(sheet: Sheet, role: str, a: Names, b: Names) -> Floats:
    """What player_a got in each row: 1, ½, 0, or NaN if it was not played.

    One notation must fit the whole column, since "A" or "1" means different things in each.
    """
    texts = [cell.strip().casefold() for cell in sheet.columns[role]]
    drawn = np.array([key_of(text) in cells.DRAWS for text in texts])
    unplayed = np.array([text in _NOT_PLAYED for text in texts])
    misfits = []
    for share, by_order in _notations(sheet, role, texts, a, b):
        misfits.append(np.isnan(share) & ~drawn & ~unplayed)
        if misfits[-1].any():
            continue
        header = sheet.header
        is_second = header.roles["player_a"] > header.roles["player_b"]
        if by_order and is_second and "player_a" in header.guessed:
            first, second = header.name("player_b"), header.name("player_a")
            raise sheet.error(
                0,
                f'"{header.name(role)}" could be told from the side of "{first}", which is first, '
                f'or of "{second}". Add {header.flag("player_a", "player_b")} '
                f"{header.flag('player_b', 'player_a')} for the one, or "
                f"{header.flag('player_a', 'player_a')} for the other.",
            )
        return np.where(np.isnan(share) & drawn, 0.5, share)
    at = int(min(misfits, key=np.count_nonzero).argmax())
    also = ", a score such as 2-1, or 1, 0.5 or 0 for the first player" if role == "result" else ""
    raise sheet.error(
        at,
        f'{sheet.header.name(role)} is "{shortened(sheet.columns[role][at])}", which does not say '
        f"who won. Write every row in one way: the winner's name or heading, or draw{also}. "
        f"If the column is not the {role}, add --column {role}=.",
    )


def _notations(
    sheet: Sheet, role: str, texts: list[str], a: Names, b: Names
) -> Iterator[tuple[Floats, bool]]:
    """The column as each notation reads it, and whether that depends on who is player_a."""

    def by_table(shares: dict[str, float], words: list[str]) -> Floats:
        return np.array([shares.get(word, np.nan) for word in words])

    if role == "result":
        yield by_table({text: cells.share_won(text) for text in set(texts)}, texts), True
        yield _share_by(_scores(texts)), True

    winners = np.array([cells.plain_name(cell) for cell in sheet.columns[role]], object)
    is_a, is_b = (winners == [cells.plain_form(name) for name in side] for side in (a, b))
    yield np.select([is_a, is_b], [1.0, 0.0], np.nan), False

    headings = [sheet.header.headings[sheet.header.roles[r]] for r in ("player_a", "player_b")]
    sides = sheet.header.sides or ("", "")
    words = {
        form.format(word): share
        for heading, side, share in zip(headings, sides, (1.0, 0.0), strict=True)
        for word in (key_of(heading), *side.strip("_").split())
        for form in ("{}", "{}win", "{}wins", "model{}", "player{}", "team{}")
    }
    # Keys have no sign or point, which would make 1 of -1.
    yield by_table(words, [key_of(t) if t[:1].isalpha() else t for t in texts]), False
    # Without a 2, nothing shows whether 0 is a draw, a loss or the first player.
    yield by_table({"1": 1.0, "2": 0.0, **({"0": 0.5} if "2" in texts else {})}, texts), True


def _scores(texts: list[str]) -> Floats:
    """Rows by sides, from texts such as 2-1; NaN for any other."""

    def score(text: str) -> tuple[float, float]:
        found = _SCORE.fullmatch(re.sub(r"(\d*)(?:½|\b1/2\b)", r"0\1.5", text.strip()))
        return (float(found[1]), float(found[2])) if found else (np.nan, np.nan)

    scores = {text: score(text) for text in set(texts)}
    return np.array([scores[text] for text in texts])


def _share_by(scores: Floats) -> Floats:
    return np.asarray((1 + np.sign(scores[:, 0] - scores[:, 1])) / 2)
