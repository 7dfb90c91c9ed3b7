// A Yukon solitaire bot: it turns cards up when it can, and otherwise tries its luck.
// protos/referee/v1/solitaire.proto describes the view and the moves.
"use strict";

const referee = require("./referee");

/** Returns one of `legal`. The turn also has `rules`, and `random()` for any randomness. */
function choose({ view, legal, random }) {
  const moves = legal.filter((move) => move.kind !== "KIND_RESIGN");
  const onHiddenCards = view.columns.filter((it) => it.face_down).map((it) => it.cards[0]);

  const revealing = moves.filter((move) => onHiddenCards.includes(move.card));
  const scoring = moves.filter((move) => move.kind === "KIND_FOUNDATION");
  const best = [revealing, scoring, moves].find((some) => some.length > 0);
  return best[Math.floor(random() * best.length)];
}

module.exports = { choose };
if (require.main === module) referee.run(choose);
