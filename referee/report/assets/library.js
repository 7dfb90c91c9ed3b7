// Finding a game: the list with its filters, and links of the form #game=17&turn=40&seat=2.

const OUTCOMES = {
  "": () => true,
  won: (reel, seats) => seats.some((seat) => reel.seats[seat].won),
  lost: (reel, seats) => !OUTCOMES.won(reel, seats),
  fault: (reel, seats) => seats.some((seat) => reel.seats[seat].forfeit),
  highlight: (reel) => reel.reasons.length > 0,
};

function listGames() {
  const [bot, outcome] = [byId("filter-bot").value, byId("filter-outcome")];
  // Every game of several players has a winner and a loser, so these need a bot.
  for (const option of outcome.options) {
    option.disabled = !bot && !alone && ["won", "lost"].includes(option.value);
  }
  if (outcome.selectedOptions[0].disabled) outcome.value = "";

  const matching = replays.reels.filter((reel) => {
    const seats = [...reel.seats.keys()].filter((seat) => !bot || reel.seats[seat].bot === bot);
    return seats.length && OUTCOMES[outcome.value](reel, seats);
  });
  const row = (reel) => {
    const reasons = html("span", { class: "reasons" }, reel.reasons.map((reason) => tag(reason)));
    const title = html("b", {}, `Game ${reel.game}`, html("small", {}, `deal ${reel.deal}`));
    const link = { href: `#game=${reel.game}`, "data-game": reel.game };
    return html("li", {}, html("a", link, title, lineup(reel), reasons));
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
  const bots = new Set(replays.reels.flatMap((reel) => reel.seats.map((seat) => seat.bot)));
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
  byId("absent").hidden = reels.has(game);
  if (!reels.has(game)) {
    const command = html("code", {}, `referee replay DIR ${game} --html`);
    byId("absent").replaceChildren(`Game ${game} is not in this page. To see it: `, command);
    byId("absent").scrollIntoView();
    return false;
  }
  const place = { turn: number("turn"), hand: number("hand") ?? 0, seat: number("seat") };
  await viewer.open(reels.get(game), place);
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
  if (!(await followLink(viewer))) await viewer.open(reels.get(replays.opening));
}

if (reels.size) startViewer();
