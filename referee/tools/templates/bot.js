// A bot for any game. To see a turn's lines: referee reproduce RESULTS GAME:TURN
// Standard output is for answers alone. Print all else with console.error, which goes to the bot's log.
"use strict";

const readline = require("node:readline");

/**
 * Returns an index into `turn.legal`. This plays as many cards as it can, and never resigns.
 *
 * For each key, `turn` has the rest of each line that has it: `turn.legal` lists the moves, and
 * `turn.time_left[0]` is the seconds that this one may take. What is empty has no line.
 */
function choose(turn) {
  const moves = turn.legal
    .map((text, index) => ({ index, text, cards: text.split(" ").length }))
    .filter((move) => move.text !== "resign");
  const most = moves.reduce((cards, move) => Math.max(cards, move.cards), 0);
  const best = moves.filter((move) => move.cards === most);
  // A bot that takes all its luck from the seed plays games that can be repeated.
  return best[Number(BigInt(turn.seed[0]) % BigInt(best.length))].index;
}

let turn = Object.create(null);
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  if (line === "go") {
    // A note for the replay may follow the index, after a space.
    process.stdout.write(`${choose(turn)}\n`);
    turn = Object.create(null);
  } else {
    const [key] = line.split(" ", 1);
    (turn[key] ??= []).push(line.slice(key.length + 1));
  }
});
process.stdout.write("ready\n");
