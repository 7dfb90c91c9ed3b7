// Draws the layout "tableau": foundations above columns.

/** In a column only a card's top edge shows, so its suit is repeated there. */
function columnCard(code, classes) {
  const drawn = card(code, classes);
  drawn.append(svg("g", { fill: isRed(code) ? RED : BLACK }, pip(code[1], 87, 16, 0.8)));
  return drawn;
}

/** The most cards in any column of the game, so that one size of card serves every frame. */
function longestColumn(frames) {
  const lengths = ({ face_down, face_up }) =>
    face_up.map((cards, index) => cardsIn(cards).length + cardsIn(face_down[index]).length);
  return frames.reduce((most, { scene }) => Math.max(most, ...lengths(scene)), 0);
}

function drawScene({ frames, frame: { scene }, viewpoint }) {
  const moved = cardsIn(scene.moved);
  const faceUp = (code) => columnCard(code, moved.includes(code) ? "moved" : "");
  const faceDown = (code) => (viewpoint === null ? columnCard(code, "face-down") : card(null));

  const foundations = scene.foundations.map((code, index) =>
    html("div", { class: "slot" }, code ? faceUp(code) : suitIcon(Object.keys(SUIT_WORDS)[index])),
  );
  const columns = scene.face_up.map((cards, index) =>
    html(
      "div",
      { class: "column", role: "group", "aria-label": `Column ${index + 1}` },
      html("span", { class: "column-number" }, index + 1),
      fan([...cardsIn(scene.face_down[index]).map(faceDown), ...cardsIn(cards).map(faceUp)]),
    ),
  );
  const label = { class: "foundations", role: "group", "aria-label": "Foundations" };
  const size = { class: "tableau", style: `--longest: ${longestColumn(frames)}` };
  return html("div", size, html("div", label, foundations), columns);
}
