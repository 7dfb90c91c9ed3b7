"""Finding one stored or saved turn, and handing it to a bot again in the foreground."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from referee.authoring.lookup import named_program, stored_program
from referee.config.loading import load_tournament
from referee.config.tournament import Tournament
from referee.errors import InputError
from referee.files import read_small
from referee.games.base import AnyGame
from referee.hosting.dialogue.grpc_link import GrpcLink
from referee.hosting.dialogue.session import Answers, Session
from referee.hosting.limits import EXIT_SECONDS, Limits
from referee.hosting.process import sandbox
from referee.hosting.process.build import build_if_changed
from referee.hosting.process.host import Host
from referee.hosting.program.description import Program
from referee.protocol import MESSAGE_BYTES
from referee.protocol.v1.lazy_pb2 import LazyTurn
from referee.results.records import BY_RULES, BY_STAND_IN
from referee.results.replay import Replay
from referee.results.store.reader import Store
from referee.sdk.turn import read_turn

_PLACE = re.compile(r"(?P<number>[0-9]{1,20})(:(?P<turn>[0-9]{1,20}))?")


@dataclass(frozen=True)
class SentTurn:
    rules: AnyGame
    message: bytes
    """The Turn, just as it was sent."""
    legal: tuple[Any, ...]


@dataclass(frozen=True)
class StoredTurn(SentTurn):
    game: int
    number: int
    seat: int
    bot: str
    outcome: str
    """What came of it in the tournament."""


def find_turn(store: Store, place: str) -> StoredTurn:
    """The turn that a fault's number, or GAME:TURN, stands for."""
    parts = _PLACE.fullmatch(place.strip())
    if not parts:
        raise InputError(
            f'"{place}" is neither the number of a fault nor GAME:TURN, such as 17:42. '
            f"`referee export {store.folder} faults` lists the faults."
        )
    if parts["turn"]:
        game, number = store.game(int(parts["number"])), int(parts["turn"])
    else:
        game, number = store.fault(int(parts["number"]))
    replay = Replay(store.rules, game)
    step = replay.seek(number)
    if step.time == BY_RULES:
        raise InputError(
            f"turn {number} of game {game.number} was put to no bot, since {step.move} was the "
            "only legal move. Name another turn."
        )
    if fault := next((fault for fault in game.play.faults if fault.turn == number), None):
        outcome = f"it {fault.message}"
    else:
        outcome = f"{'a stand-in' if step.time == BY_STAND_IN else 'it'} played {step.move}"
    seat, legal = replay.state.seat, replay.state.legal
    message = replay.turn_bytes(step)
    where = game.number, number, seat, game.bots[seat]
    return StoredTurn(store.rules, message, legal, *where, outcome)


def saved_turn(file: Path) -> SentTurn:
    """The turn in a file from `--save` or from a feedback page."""
    message = read_small(file, MESSAGE_BYTES)
    with contextlib.suppress(DecodeError, ValueError, LookupError):
        turn = read_turn(LazyTurn.FromString(message))
        if turn.legal and turn.view:
            return SentTurn(turn.rules, message, turn.legal)
    raise InputError(
        f"{file} is no saved turn. Name a file that --save wrote or a feedback page offers, or "
        "else a folder of results and a fault."
    )


def current_program(
    store: Store, bot: str, instead: str | None, warn: Callable[[str], None]
) -> tuple[Program, Limits]:
    """A bot as its tournament file has it today, or else as it was last started."""
    plan = _tournament_of(store, warn)
    if instead or (plan and bot in plan.names):
        program = named_program(instead or bot, plan)
    else:
        versions = {key: stored for key, stored in store.bots.items() if stored.name == bot}
        latest = max(versions, key=lambda key: (versions[key].entered, key))
        program = stored_program(versions[latest].program)
        if not program.folder.is_dir():
            raise InputError(
                f'"{bot}" was in {program.folder}, which is gone. Say where it is with --bot PATH.'
            )
    if plan:
        return plan.shielded(program, store.folder), plan.limits
    hidden = (*program.hidden, store.folder.absolute())
    return dataclasses.replace(program, hidden=hidden), Limits(**store.settings["limits"])


def ask_again(program: Program, limits: Limits, turn: SentTurn) -> tuple[Any, float]:
    """The move that the bot makes now and the seconds that it takes. Raises BotFault if none."""
    sandbox.require([program])
    build_if_changed(program)
    answers = Answers()
    with Host(limits) as host:
        link = GrpcLink(host, program, foreground=True)
        session = Session(
            link, dataclasses.replace(limits, move_time=math.inf, start_time=math.inf)
        )
        session.ask([turn.message], [len(turn.legal)], answers)
        link.dismiss()
        link.close(EXIT_SECONDS)
    return turn.legal[answers.choices[0]], answers.microseconds[0] / 1e6


def _tournament_of(store: Store, warn: Callable[[str], None]) -> Tournament | None:
    if not store.settings["file"]:
        return None
    file = Path(store.settings["file"])
    # A tournament that was moved or copied with its results has its file in the usual place.
    results = store.folder.resolve()
    if results.parts[-2:] == ("results", file.stem) and (results.parents[1] / file.name).is_file():
        file = results.parents[1] / file.name
    try:
        return load_tournament(file, to_play=False)
    except InputError as error:
        warn(f"going on without the tournament file, which cannot be used: {error}")
        return None
