// A Zheng Fen bot: it leads its lowest cards, and fights only for tricks that hold points.
// protos/referee/v1/zheng_fen.proto describes the view and the moves.
"use strict";

const referee = require("./referee");

const ACE = 14;

/** Returns one of `legal`. The turn also has `rules`, and `random()` for any randomness. */
function choose({ view, legal }) {
  if (!view.to_beat) {
    const withLowest = legal.filter((move) => move.cards.includes(view.hand[0]));
    return withLowest.reduce((best, move) => (move.cards.length > best.cards.length ? move : best));
  }

  // The legal moves come weakest first, and the last of them is the pass. A special has rank 0.
  const weakest = legal[0];
  const isCheap = weakest.rank > 0 && weakest.rank < ACE;
  return isCheap || view.trick_points >= 10 ? weakest : legal.at(-1);
}

module.exports = { choose };
if (require.main === module) referee.run(choose);
