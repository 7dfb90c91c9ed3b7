// Plays any game, each by the file that is named like its field in the protocol.
"use strict";

const referee = require("./referee");

const PLAYERS = {
  zheng_fen: require("./zheng_fen").choose,
  yukon: require("./yukon").choose,
  solitaire: require("./solitaire").choose,
  generic: require("./outside").choose,
};

referee.run((turn) => PLAYERS[turn.game](turn));
