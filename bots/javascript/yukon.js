// A Yukon bot: it goes for tricks that hold points, and otherwise plays its cheapest card.
// protos/referee/v1/yukon.proto describes the view and the moves.
"use strict";

const referee = require("./referee");

const POINTS = { J: 10, T: 10, A: 5, K: 3, Q: 2 };

// A card is its name in cards.proto, such as "CARD_TD".
const rank = (card) => card.at(-2);
const suit = (card) => card.at(-1);
const points = (card) => (card === "CARD_JS" ? 15 : (POINTS[rank(card)] ?? 0));

function strength(card, led) {
  if (rank(card) === "J") return card === "CARD_JS" ? 200 : 100;
  return suit(card) === suit(led) ? "23456789TJQKA".indexOf(rank(card)) : -1;
}

/** Returns one of `legal`. The turn also has `rules`, and `random()` for any randomness. */
function choose({ view: { trick }, legal }) {
  const cheapestFirst = [...legal].sort((a, b) => points(a.card) - points(b.card));
  const goesAhead = ({ card }) =>
    trick.every((other) => strength(card, trick[0]) > strength(other, trick[0]));
  return (trick.some(points) && cheapestFirst.find(goesAhead)) || cheapestFirst[0];
}

module.exports = { choose };
if (require.main === module) referee.run(choose);
