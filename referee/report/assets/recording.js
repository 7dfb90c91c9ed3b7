// The embedded games, as recording.py packed them, and the words that describe them.

const replays = JSON.parse(byId("replays-data").textContent);
const recordings = new Map(replays.recordings.map((recording) => [recording.game, recording]));
const alone = replays.sides.length === 1;

async function unpackFrames(recording) {
  const bytes = Uint8Array.from(atob(recording.frames), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  let scene = {};
  return (await new Response(stream).json()).map(([turn, event, caption, made, changes]) => {
    scene = { ...scene, ...changes };
    const move = made && { seat: made[0], chooser: made[1], microseconds: made[2] };
    return { turn, event, caption, move, scene };
  });
}

/** A frame's caption, with names for its `{seat}` and small cards for its `[cards]`. */
function captionOf(frame, recording) {
  return frame.caption.split(/(\{\d+\}|\[.*?\])/).flatMap((part) => {
    const inner = part.slice(1, -1);
    if (part.startsWith("[")) return cardsIn(inner).map(chip);
    if (part.startsWith("{")) return html("b", { class: "who" }, occupant(recording, Number(inner)));
    return part;
  });
}

function occupant(recording, seat) {
  return [!alone && seatBadge(seat), botName(recording.seats[seat].bot)];
}

/** Who sat where, and how each of them did. */
function lineup(recording) {
  const entry = ({ score, won, forfeit }, seat) =>
    html(
      "span",
      { class: won ? "entry won" : "entry" },
      occupant(recording, seat),
      html("span", { class: "score" }, score),
      won && tag(alone ? "solved" : "won", "good"),
      forfeit && tag("forfeit", "bad"),
    );
  return html("span", { class: "lineup" }, recording.seats.map(entry));
}

function durationText(microseconds) {
  if (microseconds < 1000) return `${microseconds} µs`;
  const [size, unit] = microseconds < 1e6 ? [1e3, "ms"] : [1e6, "s"];
  return `${Number((microseconds / size).toPrecision(3))} ${unit}`;
}
