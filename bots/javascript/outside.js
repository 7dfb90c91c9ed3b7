// A bot for any game from outside. It plays at random, and notes what it saw for the replay.
"use strict";

const referee = require("./referee");

/** Returns one of `legal`, which are text. Take any randomness from `random()`. */
function choose({ view, legal, random, note }) {
  note(JSON.stringify(view));
  return legal[Math.floor(random() * legal.length)];
}

module.exports = { choose };
if (require.main === module) referee.run(choose);
