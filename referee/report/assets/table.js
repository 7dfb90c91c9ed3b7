// Draws the layout "table": seats around a trick.

// By player count, and clockwise from the near seat: where a seat is and where it puts its cards,
// as x and y in percent of the felt. On a phone the seats are rows instead.
const SPOTS = {
  3: [[50, 86, 50, 63], [25, 21, 37, 44], [75, 21, 63, 44]],
  4: [[50, 86, 50, 64], [16.5, 50, 41, 50], [50, 14, 50, 36], [83.5, 50, 59, 50]],
  5: [[50, 87, 50, 67], [16.5, 59, 41, 51], [24, 22, 41, 34], [76, 22, 59, 34], [83.5, 59, 59, 51]],
  6: [
    [50, 88.5, 50, 70.5], [16.5, 64, 41, 57], [16.5, 36, 41, 43],
    [50, 11.5, 50, 29.5], [83.5, 36, 59, 43], [83.5, 64, 59, 57],
  ],
};

function namePlate(scene, recording, seat) {
  const partner = replays.sides.findIndex(
    (side, other) => side === replays.sides[seat] && other !== seat,
  );
  const remarks = [
    seat === scene.to_move && "to move",
    seat === scene.dealer && "dealer",
    partner >= 0 && `partner of ${partner}`,
  ];
  return html(
    "div",
    { class: seat === scene.to_move ? "plate to-move" : "plate" },
    occupant(recording, seat),
    html("small", {}, remarks.filter(Boolean).join(" · ")),
    html("b", { title: "Points in this hand" }, `+${scene.points[seat]}`),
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

function playedCards(scene, seat, [x, y]) {
  const ahead = seat === scene.ahead;
  const word = ahead ? (scene.taken ? "took it" : "ahead") : scene.said[seat];
  return html(
    "div",
    { class: ahead ? "played ahead" : "played", style: `--x: ${x}%; --y: ${y}%` },
    fan(cardsIn(scene.played[seat]).map((code) => card(code))),
    Boolean(word) && html("span", { class: "said" }, word),
  );
}

/** `viewpoint` is the seat whose knowledge is shown, or null for everything. */
function drawScene(scene, recording, viewpoint) {
  const players = recording.seats.length;
  const seats = recording.seats.map((_, seat) => {
    const steps = (seat - (viewpoint ?? 0)) * (scene.clockwise ? 1 : -1);
    const [x, y, ...spot] = SPOTS[players][(steps + players) % players];
    const place = { class: x === 50 ? "seat wide" : "seat", style: `--x: ${x}%; --y: ${y}%` };
    const held = heldCards(scene, seat, viewpoint === null || viewpoint === seat);
    return html(
      "div",
      { class: "place", "data-seat": seat },
      html("div", place, namePlate(scene, recording, seat), held),
      playedCards(scene, seat, spot),
    );
  });
  return html("div", { class: `table of-${players}` }, seats);
}
