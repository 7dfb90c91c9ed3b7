"""Teaching the solitaire's judge, by playing with it: a plan is worth what came of it."""

from __future__ import annotations

from collections import deque
from typing import Any

import numpy as np
from network import Array, Layers, Position, forward
from solitaire import search

from referee import sdk
from training.descent import Adam, batches, new_layers

GAMES = 48
BREADTH, PATIENCE = 40, 150
"""Far less than in earnest. That is quicker, and leaves more failures to learn from."""
EMPTY_COLUMN = {"ordered": 0.6, "kings": 0.3, "any": 0.1}
SMOOTHING = 0.7
ROUNDS_REMEMBERED = 40
RATE = 1e-3
DEALS_OF_AN_EXAMINATION = 100
FACE_DOWN = 21


class PlanLearner:
    measure = "percent of deals turned up with a short search"

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        size = sdk.features(sdk.new_game("yukon-solitaire")).views.shape[1]
        self._judge = Adam(new_layers(rng, size, 96, 32, 1))
        self._memory: deque[tuple[Array, Array]] = deque(maxlen=ROUNDS_REMEMBERED)

    @property
    def networks(self) -> dict[str, Layers]:
        return {"judge": self._judge.layers}

    def learn(self, left: float) -> None:
        rng = self._rng
        openers = rng.choice(list(EMPTY_COLUMN), GAMES, p=list(EMPTY_COLUMN.values())).tolist()
        states = [
            sdk.new_game(
                "yukon-solitaire", rules={"empty_column": each}, seed=int(rng.integers(2**62))
            )
            for each in openers
        ]
        seen, targets = [], []
        for state, choices in zip(states, self._play(states, doubt=0.03 * left), strict=True):
            face_down = sum(state.view.face_down)
            worth = 0.5 * (1 - face_down / FACE_DOWN) if face_down else 1
            for features, estimate in reversed(choices):
                seen.append(features)
                targets.append(worth)
                worth = SMOOTHING * worth + (1 - SMOOTHING) * estimate
        self._memory.append((np.array(seen), np.array(targets)))
        inputs, outputs = map(np.concatenate, zip(*self._memory, strict=True))
        for rows in batches(rng, len(inputs), 256)[:30]:
            self._judge.regress(inputs[rows], outputs[rows], RATE * (0.1 + 0.9 * left))

    def examine(self) -> float:
        deals = range(1, DEALS_OF_AN_EXAMINATION + 1)
        states = [sdk.new_game("yukon-solitaire", seed="examination", deal=deal) for deal in deals]
        self._play(states, doubt=0)
        return 100 * float(np.mean([not any(state.view.face_down) for state in states]))

    def _play(self, states: list[Any], doubt: float) -> list[list[tuple[Array, float]]]:
        """Until all cards are up or no plan is found. Returns each chosen plan and its worth."""
        chosen: list[list[tuple[Array, float]]] = [[] for _ in states]
        active = list(zip(states, chosen, strict=True))
        while active:
            found = [(each, search(each[0], BREADTH, PATIENCE)[0]) for each in active]
            if not (found := [(each, plans) for each, plans in found if plans]):
                break
            positions = (
                Position(each[0].rules, plan.view) for each, plans in found for plan in plans
            )
            views = sdk.features(*positions).views
            worths, start = forward(self._judge.layers, views)[-1][:, 0], 0
            noisy = worths + doubt * self._rng.standard_normal(len(worths))
            for (state, choices), plans in found:
                best = int(noisy[start : start + len(plans)].argmax())
                choices.append((views[start + best].copy(), float(worths[start + best])))
                for move in plans[best].moves:
                    state.play(move)
                start += len(plans)
            active = [each for each, _ in found if any(each[0].view.face_down)]
        return chosen
