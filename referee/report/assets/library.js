// Finding a game: the list with its filters.

const withResult = (...results) => (recording, seats) =>
  seats.some((seat) => results.includes(recording.seats[seat].result));

const OUTCOMES = {
  "": () => true,
  won: withResult("won", "solved"),
  drew: withResult("drew"),
  lost: (recording, seats) => !withResult("won", "solved", "drew")(recording, seats),
  fault: (recording, seats) => recording.faults.some((fault) => seats.includes(fault.seat)),
  highlight: (recording) => recording.reasons.length > 0,
};

function listGames() {
  const [bot, outcome] = [byId("filter-bot").value, byId("filter-outcome")];
  // Nearly every game of several players has a winner and a loser, so these need a bot.
  for (const option of outcome.options) {
    option.disabled = !bot && !alone && ["won", "lost"].includes(option.value);
  }
  if (outcome.selectedOptions[0].disabled) outcome.value = "";

  const matching = replays.recordings.filter((recording) => {
    const isBots = (seat) => recording.seats[seat].bot === bot && !isStoodIn(recording, seat, 0);
    const seats = [...recording.seats.keys()].filter((seat) => !bot || isBots(seat));
    return seats.length && OUTCOMES[outcome.value](recording, seats);
  });
  const row = (recording) => {
    const reasons = html("span", { class: "reasons" }, recording.reasons.map((reason) => tag(reason)));
    const title = html("b", {}, `Game ${recording.game}`, html("small", {}, `deal ${recording.deal}`));
    const link = { href: linkTo({ game: recording.game }), "data-game": recording.game };
    return html("li", {}, html("a", link, title, seating(recording), explanation(recording), reasons));
  };
  const count = `${matching.length} ${matching.length === 1 ? "game" : "games"}`;
  byId("game-count").replaceChildren(count, ...(bot ? [" of ", botName(bot)] : []));
  byId("games").replaceChildren(...matching.map(row));
  markOpenGame();
}

function markOpenGame() {
  const isOpen = (link) => link.dataset.game === byId("viewer").dataset.game;
  for (const link of gameLinks()) link.setAttribute("aria-current", isOpen(link));
  makeTabStop(gameLinks().find(isOpen) ?? gameLinks()[0]);
}

function gameLinks() {
  return [...byId("games").querySelectorAll("a")];
}

/** The whole list is one stop of the Tab key. */
function makeTabStop(chosen) {
  for (const link of gameLinks()) link.tabIndex = link === chosen ? 0 : -1;
}

function moveInList(event) {
  const links = gameLinks();
  const at = links.indexOf(event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined || isMeantForBrowser(event)) return;
  event.preventDefault();
  links[to]?.focus();
}

function setUpLibrary() {
  const bots = new Set(replays.recordings.flatMap((recording) => recording.seats.map((seat) => seat.bot)));
  byId("filter-bot").append(...[...bots].sort(compareNames).map((bot) => new Option(bot, bot)));
  byId("filter-bot").addEventListener("input", listGames);
  byId("filter-outcome").addEventListener("input", listGames);
  byId("viewer").addEventListener("opened", markOpenGame);
  byId("games").addEventListener("keydown", moveInList);
  byId("games").addEventListener("focusin", ({ target }) => target.href && makeTabStop(target));
  listGames();
}
