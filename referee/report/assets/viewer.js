// The replay viewer: which frame of which game is shown, and the controls that change it.

const LOG_LENGTH = 60;

class Viewer {
  recording = null;
  frames = [];
  index = 0;
  /** The seat whose knowledge is shown, or null for everything. */
  viewpoint = null;
  #timer = null;
  #wanted = null;

  constructor() {
    this.#wireControls();
    byId("viewer").addEventListener("keydown", (event) => this.#onKey(event));
  }

  get frame() {
    return this.frames[this.index];
  }

  /** Show a game at a `turn`, or else at the start of a `hand`. */
  async open(recording, { turn = null, hand = 0, seat = null } = {}) {
    this.pause();
    this.#wanted = recording;
    const frames = await unpackFrames(recording);
    if (this.#wanted !== recording) return;
    Object.assign(this, { recording, frames, viewpoint: seat in recording.seats ? seat : null });
    this.#describeGame();
    const found = frames.findIndex((frame) =>
      turn === null ? frame.scene.hand >= hand : frame.turn >= turn,
    );
    this.go(found < 0 ? Infinity : found);
    byId("viewer").dataset.game = recording.game;
    byId("viewer").dispatchEvent(new Event("opened"));
  }

  go(index) {
    this.index = Math.max(0, Math.min(index, this.frames.length - 1));
    if (this.#atEnd()) this.pause();
    this.#draw();
  }

  play() {
    if (this.#atEnd()) this.go(0);
    this.#setTimer(setInterval(() => this.go(this.index + 1), byId("pace").value));
  }

  pause() {
    this.#setTimer(null);
  }

  #setTimer(timer) {
    clearInterval(this.#timer);
    this.#timer = timer;
    byId("play").setAttribute("aria-pressed", timer !== null);
    // A screen reader could not keep up with a game that plays by itself.
    byId("caption").setAttribute("aria-live", timer === null ? "polite" : "off");
  }

  #knows(seat) {
    return this.viewpoint === null || this.viewpoint === seat;
  }

  #atEnd() {
    return this.index === this.frames.length - 1;
  }

  /** The frames at which any of these parts of the scene changes. */
  #starts(...keys) {
    const changed = (frame, index) =>
      !index || keys.some((key) => frame.scene[key] !== this.frames[index - 1].scene[key]);
    return this.frames.flatMap((frame, index) => (changed(frame, index) ? [index] : []));
  }

  #seek(index) {
    this.pause();
    this.go(index);
  }

  #skip(direction, ...keys) {
    const starts = this.#starts(...keys);
    if (direction > 0) this.#seek(starts.find((start) => start > this.index) ?? Infinity);
    else this.#seek(starts.findLast((start) => start < this.index) ?? 0);
  }

  #wireControls() {
    const clicks = {
      first: () => this.#seek(0),
      "previous-trick": () => this.#skip(-1, "hand", "trick"),
      previous: () => this.#seek(this.index - 1),
      play: () => (this.#timer === null ? this.play() : this.pause()),
      next: () => this.#seek(this.index + 1),
      "next-trick": () => this.#skip(1, "hand", "trick"),
      last: () => this.#seek(Infinity),
    };
    for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
    for (const id of ["position", "hand", "trick"]) {
      byId(id).addEventListener("input", () => this.#seek(Number(byId(id).value)));
    }
    byId("pace").addEventListener("input", () => this.#timer !== null && this.play());
    byId("perspective").addEventListener("input", ({ target }) => {
      this.viewpoint = target.value === "" ? null : Number(target.value);
      this.#draw();
    });
  }

  #onKey(event) {
    const press = (id) => () => byId(id).click();
    const actions = {
      ArrowLeft: press("previous"),
      ArrowRight: press("next"),
      Home: press("first"),
      End: press("last"),
      v: () => this.#nextViewpoint(),
      r: () => this.#nextRotation(),
    };
    if (this.frames.at(-1)?.scene.hand) {
      actions.ArrowUp = press("previous-trick");
      actions.ArrowDown = press("next-trick");
      actions.PageUp = () => this.#skip(-1, "hand");
      actions.PageDown = () => this.#skip(1, "hand");
    }
    if (!event.target.matches("button")) actions[" "] = press("play");
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const meantForBrowser = event.altKey || event.ctrlKey || event.metaKey;
    if (action && !meantForBrowser && !event.target.matches("select, #log")) {
      event.preventDefault();
      action();
    }
  }

  #nextViewpoint() {
    const next = (this.viewpoint ?? -1) + 1;
    this.viewpoint = next in this.recording.seats ? next : null;
    this.#draw();
  }

  #nextRotation() {
    const current = byId("rotations").querySelector("[aria-current]");
    (current.nextElementSibling ?? byId("rotations").firstElementChild).click();
  }

  #link(game, place) {
    const seat = this.viewpoint === null ? {} : { seat: this.viewpoint };
    return `#${new URLSearchParams({ game, ...place, ...seat })}`;
  }

  /** What stays the same throughout a game. */
  #describeGame() {
    const { recording, frames } = this;
    const rotation = alone ? "" : ` · rotation ${recording.rotation}`;
    const origin = html("small", {}, `deal ${recording.deal}${rotation}`);
    byId("game-title").replaceChildren(`Game ${recording.game} `, origin);
    byId("perspective").replaceChildren(
      new Option("every card", ""),
      ...recording.seats.map(({ bot }, seat) => {
        return new Option(alone ? "the bot’s view" : `seat ${seat}’s view (${bot})`, seat);
      }),
    );
    byId("position").max = frames.length - 1;

    const hands = this.#starts("hand");
    const handOption = (start) => new Option(`Hand ${frames[start].scene.hand}`, start);
    byId("hand").replaceChildren(...hands.map(handOption));
    delete byId("trick").dataset.hand;
    for (const id of ["hand", "trick", "previous-trick", "next-trick"]) {
      byId(id).hidden = !frames.at(-1).scene.hand;
    }

    const rotations = replays.recordings.filter((other) => other.deal === recording.deal);
    const choice = (other) => {
      const attributes = { "data-game": other.game, "aria-current": other === recording };
      return html("a", attributes, html("b", {}, `Game ${other.game}`), lineup(other));
    };
    byId("rotations").replaceChildren(...rotations.map(choice));
    byId("rotations").scrollLeft =
      (byId("rotations").scrollWidth / rotations.length) * (rotations.indexOf(recording) - 0.25);
    byId("more-rotations").hidden = rotations.length >= recording.games_of_deal;
    byId("more-rotations").firstElementChild.textContent = `referee replay DIR ${recording.game} --html`;
  }

  #draw() {
    const { recording, frame, viewpoint } = this;
    const { scene } = frame;
    const facts = html("p", { class: "facts" }, scene.facts.map((fact) => html("span", {}, fact)));
    byId("felt").replaceChildren(facts, drawScene(scene, recording, viewpoint));
    byId("caption").replaceChildren(...this.#told(frame), this.#howChosen(frame));
    byId("perspective").value = viewpoint ?? "";
    byId("position").value = this.index;
    byId("position").setAttribute("aria-valuetext", `Turn ${frame.turn}`);
    this.#drawScores();
    this.#drawFaults();
    this.#drawLog();
    this.#drawJumps();

    byId("permalink").href = this.#link(recording.game, { turn: frame.turn });
    // The same hand has the same cards in every rotation, whereas the same turn means nothing.
    for (const link of byId("rotations").children) {
      link.href = this.#link(link.dataset.game, scene.hand ? { hand: scene.hand } : {});
    }
  }

  #told(frame) {
    const { move, turn } = frame;
    const failed = move && this.recording.faults.some((fault) => fault.turn === turn);
    const words = [
      ...captionOf(frame, this.recording),
      failed && tag("fault", "bad"),
      move?.chooser === "stand-in" && tag("stand-in", "bad"),
    ];
    return [
      html("span", { class: "turn", title: "Turn" }, move ? turn : ""),
      html("span", { class: "words" }, words),
    ];
  }

  /** That a move was forced says something of a hand, so only its own seat may know. */
  #howChosen({ move }) {
    if (!move || !this.#knows(move.seat)) return "";
    const words = { rules: "no choice", bot: durationText(move.microseconds) };
    return html("small", {}, words[move.chooser] ?? "");
  }

  #drawScores() {
    const over = this.#atEnd();
    const row = ({ won, forfeit }, seat) =>
      html(
        "tr",
        {},
        html(
          "th",
          { scope: "row", class: "left" },
          occupant(this.recording, seat),
          over && won && tag(alone ? "solved" : "won", "good"),
          over && forfeit && tag("forfeit", "bad"),
        ),
        html("td", {}, this.frame.scene.scores[seat]),
      );
    byId("score-heading").textContent = over ? "Final score" : "Score";
    byId("scores").tBodies[0].replaceChildren(...this.recording.seats.map(row));
  }

  /** A fault's message may name cards that its bot held. */
  #drawFaults() {
    const link = ({ seat, turn, message }) =>
      html(
        "a",
        { href: this.#link(this.recording.game, { turn }) },
        `Fault at turn ${turn}: `,
        occupant(this.recording, seat),
        this.#knows(seat) && html("bdi", {}, ` ${message}`),
      );
    byId("game-faults").replaceChildren(...this.recording.faults.map(link));
  }

  /** Only the past: a move yet to come would give a hidden card away. */
  #drawLog() {
    const latest = this.frames.slice(Math.max(0, this.index + 1 - LOG_LENGTH), this.index + 1);
    const entry = (frame) => html("li", { class: frame.event }, this.#told(frame));
    byId("log").firstElementChild.replaceChildren(...latest.map(entry));
  }

  #drawJumps() {
    const { hand } = this.frame.scene;
    if (byId("trick").dataset.hand !== String(hand)) {
      const option = (start) => {
        const { trick } = this.frames[start].scene;
        return new Option(trick ? `Trick ${trick}` : "Deal", start);
      };
      const inHand = (start) => this.frames[start].scene.hand === hand;
      byId("trick").replaceChildren(...this.#starts("hand", "trick").filter(inHand).map(option));
      byId("trick").dataset.hand = hand;
    }
    for (const select of [byId("hand"), byId("trick")]) {
      select.value = [...select.options].findLast((option) => option.value <= this.index).value;
    }
  }
}
