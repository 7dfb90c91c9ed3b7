// Finding a game: the list with its filters, and links of the form #game=17&turn=40&seat=2.

const OUTCOMES = {
  "": () => true,
  won: (recording, seats) => seats.some((seat) => recording.seats[seat].won),
  lost: (recording, seats) => !OUTCOMES.won(recording, seats),
  fault: (recording, seats) => seats.some((seat) => recording.seats[seat].forfeit),
  highlight: (recording) => recording.reasons.length > 0,
};

function listGames() {
  const [bot, outcome] = [byId("filter-bot").value, byId("filter-outcome")];
  // Every game of several players has a winner and a loser, so these need a bot.
  for (const option of outcome.options) {
    option.disabled = !bot && !alone && ["won", "lost"].includes(option.value);
  }
  if (outcome.selectedOptions[0].disabled) outcome.value = "";

  const matching = replays.recordings.filter((recording) => {
    const seats = [...recording.seats.keys()].filter((seat) => !bot || recording.seats[seat].bot === bot);
    return seats.length && OUTCOMES[outcome.value](recording, seats);
  });
  const row = (recording) => {
    const reasons = html("span", { class: "reasons" }, recording.reasons.map((reason) => tag(reason)));
    const title = html("b", {}, `Game ${recording.game}`, html("small", {}, `deal ${recording.deal}`));
    const link = { href: `#game=${recording.game}`, "data-game": recording.game };
    return html("li", {}, html("a", link, title, lineup(recording), reasons));
  };
  byId("game-count").textContent = `${matching.length} ${matching.length === 1 ? "game" : "games"}`;
  byId("games").replaceChildren(...matching.map(row));
  markOpenGame();
}

function markOpenGame() {
  for (const link of byId("games").querySelectorAll("a")) {
    link.setAttribute("aria-current", link.dataset.game === byId("viewer").dataset.game);
  }
}

function setUpLibrary() {
  const bots = new Set(replays.recordings.flatMap((recording) => recording.seats.map((seat) => seat.bot)));
  byId("filter-bot").append(...[...bots].sort().map((bot) => new Option(bot, bot)));
  byId("filter-bot").addEventListener("input", listGames);
  byId("filter-outcome").addEventListener("input", listGames);
  byId("viewer").addEventListener("opened", markOpenGame);
  listGames();
}

/** Open the game that the address names. Returns whether there was one to open. */
async function followLink(viewer) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = (key) => (/^\d+$/.test(asked.get(key)) ? Number(asked.get(key)) : null);
  const game = number("game");
  if (game === null) return false;
  byId("absent").hidden = recordings.has(game);
  if (!recordings.has(game)) {
    const command = html("code", {}, `referee replay DIR ${game} --html`);
    byId("absent").replaceChildren(`Game ${game} is not in this page. To see it: `, command);
    byId("absent").scrollIntoView();
    return false;
  }
  const place = { turn: number("turn"), hand: number("hand") ?? 0, seat: number("seat") };
  await viewer.open(recordings.get(game), place);
  byId("viewer").focus({ preventScroll: true });
  byId("viewer").scrollIntoView();
  return true;
}

async function startViewer() {
  const viewer = new Viewer();
  if (byId("library")) setUpLibrary();
  addEventListener("hashchange", () => followLink(viewer));
  // A link to the address that the page already has raises no hashchange.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.href === location.href) followLink(viewer);
  });
  if (!(await followLink(viewer))) await viewer.open(recordings.get(replays.opening));
}

if (recordings.size) startViewer();
