"""The games for several players, as the bot models them."""

from __future__ import annotations

from typing import NamedTuple

import yukon.sight
import yukon.tables
import zheng_fen.sight
import zheng_fen.tables

from tricks.tables import Sight, Tables


class Model(NamedTuple):
    tables: type[Tables]
    sight: type[Sight]


MODELS = {
    "zheng-fen": Model(zheng_fen.tables.Tables, zheng_fen.sight.Sight),
    "yukon": Model(yukon.tables.Tables, yukon.sight.Sight),
}
