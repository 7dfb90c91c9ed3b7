// Draws the layout "table": seats around a trick.

// By player count, and clockwise from the near seat: the edge at which a seat is, and its row.
// On a phone the seats are one below the other instead.
const SPOTS = {
  3: [["near", 2], ["left", 1], ["right", 1]],
  4: [["near", 3], ["left", 2], ["far", 1], ["right", 2]],
  5: [["near", 3], ["left", 2], ["left", 1], ["right", 1], ["right", 2]],
  6: [["near", 4], ["left", 3], ["left", 2], ["far", 1], ["right", 2], ["right", 3]],
};

function namePlate({ scene, turn, kind }, recording, seat) {
  const partner = replays.sides.findIndex(
    (side, other) => side === replays.sides[seat] && other !== seat,
  );
  const remarks = [seat === scene.dealer && kind !== "result" && "dealer", partner >= 0 && `partner of ${partner}`];
  return html(
    "div",
    { class: seat === scene.to_move ? "plate to-move" : "plate" },
    occupant(recording, seat, kind === "result" ? 0 : turn),
    html("small", {}, remarks.filter(Boolean).join(" · ")),
    kind === "result" ? finalScore(recording, seat) : html("b", { title: "Points in this hand" }, `+${scene.points[seat]}`),
  );
}

function heldCards(scene, seat, visible) {
  const codes = cardsIn(scene.held[seat]);
  if (!codes.length) return html("div", { class: "fan held empty" }, "no cards");
  if (visible) {
    const drawn = cardsIn(scene.drawn[seat]);
    return fan(codes.map((code) => card(code, drawn.includes(code) ? "raised" : "")), "held");
  }
  const backs = fan(codes.map(() => card(null)), "held");
  backs.lastChild.append(html("b", { class: "count", title: "Cards held" }, codes.length));
  return backs;
}

function playedCards({ scene, kind }, seat) {
  if (kind === "result") return html("div", { class: "played" }, fan([]));
  const ahead = seat === scene.ahead;
  const words = [
    seat === scene.led && "led",
    ahead ? (scene.taken ? "took it" : "ahead") : seat === scene.to_move ? "to move" : scene.said[seat],
  ];
  const label = words.filter(Boolean).join(" · ");
  return html(
    "div",
    { class: ahead ? "played ahead" : "played" },
    fan(cardsIn(scene.played[seat]).map((code) => card(code))),
    Boolean(label) && html("span", { class: "said" }, label),
  );
}

/** Tells the style how many cards are covered, by which a hand and a play divide their row. */
function withCount(cards) {
  cards.style.setProperty("--covered", Math.max(0, cards.querySelectorAll(".card").length - 1));
  return cards;
}

function drawScene({ recording, frame, viewpoint }) {
  const { scene } = frame;
  const players = recording.seats.length;
  const seats = recording.seats.map((_, seat) => {
    const steps = (seat - (viewpoint ?? 0)) * (scene.clockwise ? 1 : -1);
    const [edge, row] = SPOTS[players][(steps + players) % players];
    const cards = [
      withCount(heldCards(scene, seat, knows(viewpoint, seat))),
      withCount(playedCards(frame, seat)),
    ];
    return html(
      "div",
      { class: `place at-${edge}`, style: `--row: ${row}`, "data-seat": seat },
      namePlate(frame, recording, seat),
      html("div", { class: "cards" }, cards),
    );
  });
  return html("div", { class: `table of-${players}` }, seats);
}
