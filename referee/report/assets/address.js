// Places in a game as addresses of the form #game=17&turn=40&step=1&seat=2.

const PLACE_KEYS = ["game", "hand", "turn", "step", "seat"];

// Browsers ignore a page that changes its address too often: Safari after 100 times in 30 seconds.
const ADDRESS_PERIOD = 30_000;
const ADDRESSES_AT_ONCE = 40;
const ADDRESS_DELAY = 600;

function linkTo(place) {
  const given = PLACE_KEYS.filter((key) => Number.isInteger(place[key]));
  return `#${given.map((key) => `${key}=${place[key]}`).join("&")}`;
}

/** The place that a link names, or null if it names no game. */
function placeIn(link) {
  const asked = new URLSearchParams(link.slice(1));
  const given = PLACE_KEYS.filter((key) => /^\d+$/.test(asked.get(key)));
  return given.includes("game") ? Object.fromEntries(given.map((key) => [key, +asked.get(key)])) : null;
}

/** Keeps the browser's address on the place shown, without adding to its history. */
class Address {
  #written = [];
  #due = null;
  #timer = null;

  set(place) {
    this.#due = place;
    this.#written = this.#written.filter((time) => time > performance.now() - ADDRESS_PERIOD);
    if (this.#written.length < ADDRESSES_AT_ONCE) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), ADDRESS_DELAY);
  }

  flush() {
    if (this.#due) {
      history.replaceState(null, "", linkTo(this.#due));
      this.#written.push(performance.now());
    }
    this.cancel();
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#due = this.#timer = null;
  }
}
