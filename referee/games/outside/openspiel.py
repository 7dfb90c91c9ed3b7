"""OpenSpiel's sequential games, each as a `Game`."""

from __future__ import annotations

import copy
import functools
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from referee.games.options import suggest
from referee.games.outside.interface import Chance, Game
from referee.games.outside.kind import MOST_PLAYERS
from referee.games.outside.rules import DEALING

try:
    import pyspiel
except ImportError:
    raise ValueError(
        'OpenSpiel\'s games need the extra "openspiel", or: pip install open_spiel'
    ) from None

_PLAYER_PARAMETERS = ("players", "num_players", "numPlayers")
_PARTNERSHIPS = ("bridge", "euchre", "spades", "tiny_bridge_4p")
_COOPERATIVE = ("lewis_signaling", "trade_comm")
"""The games that are cooperative although OpenSpiel does not mark them as having one utility."""
_OPEN_MOVES = (
    *("dou_dizhu", "kuhn_poker", "leduc_poker", "liars_dice", "oh_hell", "spades"),
    "universal_poker",
)
"""The games that hide cards or dice but no move. OpenSpiel does not say which they are."""
_WITHOUT_MOVE_LISTS = ("crossword",)
_TRIAL = """
import json, pyspiel, sys
state = pyspiel.load_game(*json.loads(sys.argv[1])).new_initial_state()
for _ in range(1000):
    if not state.is_terminal():
        state.apply_action(state.legal_actions()[-1])
"""
_ENDS_A_ROUND = {
    "pig": re.compile("move stop|chance Roll 1"),
    "repeated_leduc_poker": re.compile("move Continue"),
    "yacht": re.compile("move Score in .*"),
}
"""For some games, the text of the move or chance outcome that ends a round.

In these games the moves decide how many chance nodes a hand or a turn has. Each round therefore
draws on a part of the deal of its own.
"""
_ALL_IN_SIGHT = ("solitaire",)
"""The games that OpenSpiel says hide something, but that draw it only when all seats see it."""


class _Action(NamedTuple):
    number: int
    text: str

    def __str__(self) -> str:
        return self.text


class _OpenSpielGame(Game):
    game_type: ClassVar[Any]

    def __init__(self, chance: Chance, players: int, dealing: int = 1, **given: Any) -> None:
        if dealing not in (1, 2):
            raise ValueError(
                "must be 2. Set it to 1 only to add games to results that were stored with the "
                "older way of dealing."
            )
        kind = self.game_type
        changed = tuple((key, value) for key, value in given.items() if value != self.options[key])
        game = _loaded(kind.short_name, players, changed)
        self._chance = chance
        self.has_secrets = kind.information != pyspiel.GameType.Information.PERFECT_INFORMATION
        self.most_moves = max(self.most_moves, game.max_game_length())
        self.sides = _sides(kind, players)
        self._remembers = self.has_secrets and not kind.provides_information_state_string
        self._shows_the_board = kind.provides_observation_string and (
            not self.has_secrets or kind.short_name in _ALL_IN_SIGHT
        )
        self._ends_a_round = _ENDS_A_ROUND.get(kind.short_name) if dealing > 1 else None
        self._round = 0
        self._state = game.new_initial_state()
        self._observations: list[list[str]] = [[] for _ in range(players)]
        self._moves_seen: list[list[tuple[int, str]]] = [[] for _ in range(players)]
        self._go_to_a_decision()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = copy.copy(self)
        twin._state, twin._chance = self._state.clone(), copy.copy(self._chance)
        twin._observations = [each[:] for each in self._observations]
        twin._moves_seen = [each[:] for each in self._moves_seen]
        return twin

    def to_move(self) -> int:
        return int(self._state.current_player())

    def legal_moves(self) -> list[_Action]:
        state, seat = self._state, self._state.current_player()
        texts = {
            n: " ".join(state.action_to_string(seat, n).split()) for n in state.legal_actions()
        }
        uses = Counter(texts.values())
        return [
            _Action(number, text if text and uses[text] == 1 else f"{text} #{number}")
            for number, text in texts.items()
        ]

    def play(self, move: _Action) -> None:
        if self._remembers:
            mover = self.to_move()
            for seat in range(len(self._moves_seen)) if self.announce(move) else [mover]:
                self._moves_seen[seat].append((mover, move.text))
        self._apply(move.number)
        self._go_to_a_decision()

    def view(self, seat: int) -> Mapping[str, Any]:
        if self._remembers:
            return {"observations": self._observations[seat], "moves": self._moves_seen[seat]}
        kind, view = self.game_type, {}
        if kind.provides_information_state_string:
            view["information_state"] = self._state.information_state_string(seat)
        if self._shows_the_board:
            view["observation"] = self._state.observation_string(seat)
        return view

    def scores(self) -> Sequence[float]:
        return list(self._state.returns())

    def announce(self, move: _Action) -> str | None:
        return move.text if self.game_type.short_name in _OPEN_MOVES else super().announce(move)

    def picture(self, seat: int | None) -> str:
        if seat is None or not self.has_secrets:
            return str(self._state)
        if self._shows_the_board:
            return str(self._state.observation_string(seat))
        if self._remembers:
            return self._observations[seat][-1]
        return str(self._state.information_state_string(seat))

    def _apply(self, action: int) -> None:
        state = self._state
        if self._ends_a_round:
            actor = "chance" if state.is_chance_node() else "move"
            text = state.action_to_string(state.current_player(), action)
            if self._ends_a_round.fullmatch(f"{actor} {text}"):
                self._round += 1
                self._chance._skip_to_round(self._round)
        state.apply_action(action)

    def _go_to_a_decision(self) -> None:
        state = self._state
        while state.is_chance_node():
            # With pass_cards off, Hearts still lists every direction of passing as an outcome.
            chances, legal = dict(state.chance_outcomes()), set(state.legal_actions())
            outcomes = [outcome for outcome in chances if outcome in legal] or list(chances)
            self._apply(self._chance.choice(outcomes, map(chances.__getitem__, outcomes)))
        if self._remembers:
            for seat, observations in enumerate(self._observations):
                observations.append(state.observation_string(seat))


def registered_names() -> list[str]:
    return sorted(pyspiel.registered_names())


@functools.cache
def game_named(name: str) -> type[Game]:
    """Return one of OpenSpiel's games as a `Game`.

    Raises ValueError if it cannot be played here.
    """
    short_name = name.strip().lower().replace("-", "_")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if "(" in name:
        raise ValueError("give OpenSpiel's parameters under [rules], or each with --rule")
    if short_name not in kinds:
        raise ValueError(f'OpenSpiel has no game "{name}". {suggest(short_name, sorted(kinds))}')
    kind = kinds[short_name]
    if reason := _why_refused(kind):
        raise ValueError(f'OpenSpiel\'s "{short_name}" cannot be played here: {reason}')
    usual = pyspiel.load_game(short_name)
    counts = [usual.num_players()]
    if _player_parameter(kind):
        counts += range(kind.min_num_players, min(kind.max_num_players, MOST_PLAYERS) + 1)
    options = {
        key: default
        for key, default in kind.parameter_specification.items()
        if key not in _PLAYER_PARAMETERS and isinstance(default, bool | int | float | str)
    }
    if kind.chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC or short_name in _ENDS_A_ROUND:
        options[DEALING] = 2
    facts = {
        "__doc__": f"OpenSpiel's {kind.long_name}.",
        "name": f"openspiel:{short_name}",
        "version": f"OpenSpiel {pyspiel.__version__}",
        "player_counts": counts,
        "options": options,
        "game_type": kind,
    }
    return type(short_name, (_OpenSpielGame,), facts)


def _why_refused(kind: Any) -> str:
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has no seats"
    if not kind.default_loadable:
        return "it is built from another game or from a file"
    if kind.dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL:
        return "its players move at the same time"
    if kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its chance from a generator of its own, and so cannot be dealt twice"
    return "it does not list its legal moves" if kind.short_name in _WITHOUT_MOVE_LISTS else ""


def _player_parameter(kind: Any) -> str | None:
    return next((key for key in _PLAYER_PARAMETERS if key in kind.parameter_specification), None)


@functools.cache
def _loaded(short_name: str, players: int, parameters: tuple[tuple[str, Any], ...]) -> Any:
    given: dict[str, Any] = dict(parameters)
    usual = pyspiel.load_game(short_name)
    if players != usual.num_players():
        given[_player_parameter(usual.get_type()) or "players"] = players
    if given:
        _try_apart(short_name, given)
    game = pyspiel.load_game(short_name, given) if given else usual
    if game.num_players() != players:
        raise ValueError(f"that makes it a game for {game.num_players()}, and not {players}")
    if reason := _why_refused(game.get_type()):
        raise ValueError(f"with that, {reason}")
    return game


def _try_apart(short_name: str, parameters: Mapping[str, Any]) -> None:
    """Try a game in a process of its own, as OpenSpiel crashes on some wrong parameters."""
    command = [sys.executable, "-P", "-c", _TRIAL, json.dumps([short_name, parameters])]
    done = subprocess.run(command, capture_output=True, errors="replace")
    if done.returncode:
        said = done.stderr.partition("Traceback")[0].strip() or done.stderr.strip()[-200:]
        cause = " ".join(said.removeprefix("OpenSpiel exception:").split())[:300]
        raise ValueError(f"OpenSpiel refuses that: {cause or 'it crashes'}")


def _sides(kind: Any, players: int) -> list[int] | None:
    if kind.utility == pyspiel.GameType.Utility.IDENTICAL or kind.short_name in _COOPERATIVE:
        return [0] * players
    return [0, 1, 0, 1] if kind.short_name in _PARTNERSHIPS else None
