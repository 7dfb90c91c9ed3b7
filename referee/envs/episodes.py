"""What both environments share: the spaces, the game in play, its rewards and its picture."""

from __future__ import annotations

from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np
from gymnasium import spaces

from referee.games.base import IllegalMove
from referee.games.deal import Deal
from referee.games.registry import features_of, find_game, narrator_of
from referee.report.drawing import TextRenderer
from referee.sdk.arrays import Observation, Seen, actions, observation
from referee.sdk.local import LocalMatch

RENDER_MODES = ["ansi", "human"]
_BOUND = 32
"""No feature goes beyond this, and most are within 1 of 0."""


class Episodes:
    def __init__(
        self, game: str, players: int | None, rules: Mapping[str, object], render_mode: str | None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f'render_mode can be "ansi", "human" or None, not {render_mode!r}')
        self.rules = find_game(game).create(players, rules)
        self._actions = features_of(self.rules).ACTIONS
        self._render_mode = render_mode
        self.begin(np.random.default_rng(0))

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self._actions)

    def observation_space(self) -> spaces.Dict:
        shapes = {name: array.shape for name, array in self.observe(0).items()}
        mask = spaces.Box(0, 1, shapes.pop("action_mask"), np.int8)
        boxes = {name: spaces.Box(-_BOUND, _BOUND, shape) for name, shape in shapes.items()}
        return spaces.Dict({"action_mask": mask, **boxes})

    def begin(self, rng: np.random.Generator) -> None:
        self._deal = Deal.from_seed(rng.bytes(16).hex(), (), 1)
        self.match = LocalMatch(self.rules, self._deal)
        self.match.advance()
        self.state = self.match.state

    def observe(self, seat: int) -> Observation:
        legal = self.state.legal if seat == self.state.seat else ()
        return observation(Seen(self.rules, self.state.view_of(seat), legal))

    def act(self, action: Any) -> None:
        moves = actions(self.state)
        if action is None or int(action) not in moves:
            raise IllegalMove(f"action {action} is not open. These are: {sorted(moves)}")
        self.match.answer(moves[int(action)])
        self.match.advance()

    def lead(self, seat: int) -> float:
        """Return a seat's score less the mean of the other sides'. A reward is a change in that."""
        sides, scores = self.rules.sides, self.state.scores
        others = [score for score, side in zip(scores, sides, strict=True) if side != sides[seat]]
        return scores[seat] - fmean(others or [0])

    def picture(self, seat: int) -> str | None:
        if not self._render_mode:
            return None
        narrator = narrator_of(self.rules)(self.rules, self._deal)
        frames = [narrator.deal()]
        for move in (move for hand in self.state.hands() for move in hand.moves):
            frames += narrator.play(self.rules.parse_move(move))
        names = [f"player_{each}" for each in range(self.rules.players)]
        text = "\n".join(TextRenderer(narrator.layout, names, seat).scene(frames[-1].scene))
        if self._render_mode == "human":
            print(text, end="\n\n")
            return None
        return text

    def show(self, seat: int) -> None:
        """Print the table as a seat sees it, if the render mode is "human"."""
        if self._render_mode == "human":
            self.picture(seat)
