// Draws the layout "tableau": foundations above columns.

/** In a column only a card's top edge shows, so its suit is repeated there. */
function columnCard(code, classes) {
  const drawn = card(code, classes);
  drawn.append(svg("g", { fill: isRed(code) ? RED : BLACK }, pip(code[1], 87, 16, 0.8)));
  return drawn;
}

/** `viewpoint` is the seat whose knowledge is shown, or null for everything. */
function drawScene(scene, recording, viewpoint) {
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
  return html("div", { class: "tableau" }, html("div", label, foundations), columns);
}
