// Draws cards from the artwork in cards.svg. No font has to have a suit symbol.

const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_WORDS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const JOKER_WORDS = { BJ: "black joker", RJ: "red joker" };
const [RED, BLACK, BLUE, GOLD, GREY] = ["#c4262e", "#1b1d23", "#27508f", "#e7b53c", "#c9ccd2"];
const COSTUMES = {
  C: ["#2f7a4d", RED, "#8a5a2b"],
  D: [RED, GOLD, "#d98a3a"],
  H: [RED, BLUE, "#f0d27a"],
  S: [BLUE, RED, GREY],
  BJ: ["#3a3e47", GREY, GREY],
  RJ: [RED, BLUE, GOLD],
};
const UPSIDE_DOWN = "rotate(180 50 70)";

// For each rank, the heights of the pips in the two outer columns and in the middle one.
const PIPS = {
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [[30, 70, 110], [50, 90]],
  9: [[28, 56, 84, 112], [70]],
  T: [[28, 56, 84, 112], [42, 98]],
};

const cardsIn = (text) => (text ? text.split(" ") : []);
const isRed = (code) => code === "RJ" || "DH".includes(code[1]);
const rankText = (code) => (code[0] === "T" ? "10" : code[0]);

function cardWords(code) {
  return JOKER_WORDS[code] ?? `${RANK_WORDS[code[0]] ?? code[0]} of ${SUIT_WORDS[code[1]]}`;
}

function pip(suit, x, y, size) {
  const transform = `translate(${x} ${y}) scale(${size}) rotate(${y > 70 ? 180 : 0})`;
  return svg("use", { href: `#suit-${suit}`, transform });
}

/** What `draw` makes, at both ends of the card. */
function bothWays(draw) {
  return [svg("g", {}, draw()), svg("g", { transform: UPSIDE_DOWN }, draw())];
}

function costume(key) {
  const [robe, trim, hair] = COSTUMES[key];
  return `--robe: ${robe}; --trim: ${trim}; --hair: ${hair}`;
}

function centreOf([rank, suit]) {
  if (rank === "A") return [pip(suit, 50, 70, suit === "S" ? 2.6 : 2)];
  if (rank in PIPS) {
    const [outer, middle] = PIPS[rank];
    return [
      ...outer.flatMap((y) => [pip(suit, 35, y, 0.95), pip(suit, 65, y, 0.95)]),
      ...middle.map((y) => pip(suit, 50, y, 0.95)),
    ];
  }
  const frame = { x: 24.5, y: 12, width: 51, height: 116, rx: 2, fill: "#fbf3dc", stroke: BLUE };
  const figure = () => [
    svg("use", { href: `#court-${rank}`, style: costume(suit) }),
    pip(suit, 31.5, 21, 0.52),
  ];
  return [svg("rect", frame), ...bothWays(figure)];
}

function faceOf(code) {
  if (code in JOKER_WORDS) {
    const letter = (text, row) => svg("text", { x: 11, y: 18 + 14 * row, "font-size": 16 }, text);
    const jester = svg("use", { href: "#jester", x: -3, style: costume(code) });
    return [jester, ...bothWays(() => [..."JOKER"].map(letter))];
  }
  const narrowed = code[0] === "T" && { textLength: 21, lengthAdjust: "spacingAndGlyphs" };
  const index = () => [
    svg("text", { x: 13, y: 25, "font-size": 25, ...narrowed }, rankText(code)),
    pip(code[1], 13, 38, 0.8),
  ];
  return [...centreOf(code), ...bothWays(index)];
}

/** A face is drawn once, when it is first needed. */
function defineFace(code) {
  const attributes = { id: `card-${code}`, class: "face", fill: isRed(code) ? RED : BLACK };
  const face = svg("g", attributes, svg("use", { href: "#paper" }), faceOf(code));
  byId("artwork").firstElementChild.append(face);
}

/** A card, or its back if `code` is null. A back carries no trace of what it hides. */
function card(code, classes = "") {
  if (code && !byId(`card-${code}`)) defineFace(code);
  const attributes = {
    class: `card ${classes}`,
    viewBox: "0 0 100 140",
    "data-card": code ?? false,
    ...(code ? { role: "img", "aria-label": cardWords(code) } : { "aria-hidden": true }),
  };
  return svg("svg", attributes, svg("use", { href: `#card-${code ?? "back"}` }));
}

/** Cards that overlap as much as their room demands. */
function fan(cards, classes = "") {
  return html("div", { class: `fan ${classes}` }, cards.map((each) => html("span", {}, each)));
}

function suitIcon(suit) {
  return svg("svg", { viewBox: "-11 -11 22 22", class: "suit" }, pip(suit, 0, 0, 1));
}

/** A card within a line of text. */
function chip(code) {
  const face = code in JOKER_WORDS ? [code] : [rankText(code), suitIcon(code[1])];
  const attributes = { role: "img", "aria-label": cardWords(code), "data-card": code };
  return html("span", { class: isRed(code) ? "chip red" : "chip", ...attributes }, face);
}

for (const emblem of document.querySelectorAll("[data-cards]")) {
  emblem.append(...cardsIn(emblem.dataset.cards).map((code) => card(code)));
}
