// Draws the layout "plain": a game from outside, as text.

function drawScene({ recording, frame: { scene, turn, kind }, viewpoint }) {
  const text = (words) => Boolean(words) && html("pre", { tabindex: 0 }, words);
  const overview = viewpoint === null && scene.overview;
  const place = (view, seat) =>
    html(
      "div",
      { "data-seat": seat },
      html(
        "div",
        { class: seat === scene.to_move ? "plate to-move" : "plate" },
        occupant(recording, seat, kind === "result" ? 0 : turn),
        kind === "result" && finalScore(recording, seat),
      ),
      !overview && knows(viewpoint, seat) && text(view),
    );
  return html("div", { class: "plain" }, html("div", { class: "seats" }, scene.views.map(place)), text(overview));
}
