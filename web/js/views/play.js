// Playing a maze, cards or dials: turning, locking and asking for hints.

import { Board } from "../board.js";
import { PUZZLE, showCommand } from "../command.js";
import { box, button, card, checkbox, element, fill, modes, note } from "../dom.js";
import { Lane, describe } from "../jobs.js";
import { circleChoices, showDrawing } from "../picture.js";
import { bench, change } from "../store.js";
import { Grid } from "../tiles.js";

const MOST_LISTED = 500;
const HELP = "Shift-click turns back, and a right click locks.";
const KEYS_HELP = "Keys: arrows move, Enter or A turns, D turns back, S locks.";
const CARDS_HELP = "Click two slots to swap their cards, or one slot twice to flip its card.";

/** @typedef {"turn" | "back" | "lock"} Action */

/** @type {Record<string, Action>} */
const KEYS = { enter: "turn", " ": "turn", a: "turn", d: "back", s: "lock" };

/**
 * How a game is shown.
 * @typedef {object} Table
 * @property {HTMLElement} element
 * @property {HTMLElement | false} list
 * @property {"svg" | null} form The picture that it needs from the library.
 * @property {() => void} show Shows the values, locks and marks.
 * @property {(tried: {solution: any, shown: string} | null) => void} showOutcome Null if it is unknown.
 */

/**
 * @param {import("../store.js").Puzzle} puzzle
 * @returns {import("../main.js").Panel}
 */
export function playView(puzzle) {
  if (puzzle.choices) return new Play(puzzle, puzzle.choices);
  showCommand("solve", PUZZLE);
  const why = puzzle.cost_unit
    ? `Mazes, cards and dials are played here. The ${puzzle.kind} puzzle has a route to explore.`
    : "This puzzle is too large to play here.";
  const link = element("a", { href: "#what-if" }, "Solve it under What if");
  return { element: card("Play", note(why, ""), link) };
}

class Play {
  #verdict = element("div", { className: "verdict", role: "status" });
  #hint = element("div", { className: "hint", role: "status" });
  #watching = new Lane("Checking", { onStop: () => this.#giveUp() });
  #thinking = new Lane("Thinking");
  /** @type {Set<number>} */
  #marked = new Set();
  /** Whether the next update leaves the hint. */
  #keepsHint = false;
  /** @type {Action} What a plain click does. A phone has no other. */
  #action = "turn";
  /** @type {number | null} The slot whose card is about to be swapped. */
  #held = null;
  /** @type {string[] | null} Card c is the value 2c face up, and 2c + 1 flipped. */
  #cards;
  #choices;
  #table;

  /**
   * @param {import("../store.js").Puzzle} puzzle
   * @param {import("../store.js").Choices} choices
   */
  constructor({ kind, json, has_hints }, choices) {
    const grid = Grid.of(kind === "valves" ? json : null);
    this.#choices = choices;
    this.#cards = kind === "cards" ? json.cards.map((/** @type {any} */ it) => it.name) : null;
    this.#table = grid ? this.#onBoard(grid) : this.#onPicture();
    const actions = box(
      "row",
      has_hints && button("Hint", () => this.#askForHint(), { className: "primary" }),
      button("Solve", () => this.#solve()),
      button("Start again", () => change("game", { game: null })),
    );
    /** @type {{label: string, action: Action}[]} */
    const clicks = [
      { label: this.#cards ? "Swap or flip" : "Turn", action: "turn" },
      { label: this.#cards ? "Flip" : "Turn back", action: "back" },
      { label: "Lock", action: "lock" },
    ];
    const controls = card(
      "A click will",
      modes(clicks, ({ action }) => (this.#action = action)),
      this.#cards ? note(CARDS_HELP) : note(`${HELP}\n${grid ? KEYS_HELP : ""}`, "muted mouse"),
    );
    const problems = [this.#watching.problem, this.#thinking.problem];
    const game = card("Game", actions, this.#verdict, ...problems, this.#hint);
    this.element = box(
      "split",
      this.#table.element,
      box("stack", controls, game, this.#table.list),
    );
    this.update();
  }

  get #values() {
    const start = (/** @type {number} */ choice) => (this.#cards ? 2 * choice : 0);
    return bench.game?.values ?? this.#choices.values.map((_, choice) => start(choice));
  }

  get #locked() {
    return new Set(bench.game?.locked);
  }

  /** @param {number} choice */
  #name(choice) {
    return `${this.#choices.noun} ${this.#choices.labels[choice]}`;
  }

  /**
   * @param {Grid} grid
   * @returns {Table}
   */
  #onBoard(grid) {
    const board = new Board(grid, "The maze", {
      onClick: (place, _, event) => this.#click(grid.tiles[place].junction, event),
      onKey: (place, { key }) => {
        const [action, { junction }] = [KEYS[key.toLowerCase()], grid.tiles[place]];
        if (action && junction !== undefined) this.#act(junction, action);
        return Boolean(action);
      },
    });
    /** @type {import("../tiles.js").Exit[]} */
    let wet = [];
    const show = () =>
      board.show({ spins: this.#values, wet, locked: this.#locked, marked: this.#marked });
    return {
      element: board.element,
      list: false,
      form: null,
      show,
      showOutcome(tried) {
        wet = tried?.solution.wet ?? [];
        show();
      },
    };
  }

  /** @returns {Table} */
  #onPicture() {
    const { noun, values } = this.#choices;
    const picture = box("picture playable");
    picture.oncontextmenu = (event) => event.preventDefault();
    picture.onmousedown = (event) => {
      const choice = event.target instanceof SVGElement && event.target.dataset.choice;
      if (choice) this.#click(Number(choice), event);
    };
    // The list is for the keyboard.
    const turning = [...values.keys()].filter((choice) => values[choice] > 1);
    const rows = turning.length > MOST_LISTED ? [] : turning.map((choice) => this.#row(choice));
    /** @type {SVGElement[]} */
    let circles = [];
    const show = () => {
      const locked = this.#locked;
      for (const [choice, { classList }] of circles.entries()) {
        classList.toggle("locked", locked.has(choice));
        classList.toggle("marked", this.#marked.has(choice) || choice === this.#held);
      }
      for (const row of rows) row.show(locked);
    };
    return {
      element: box("card", picture),
      list: rows.length > 0 && card(`${noun}s`, box("choices", ...rows.map((row) => row.element))),
      form: "svg",
      show,
      showOutcome(tried) {
        picture.classList.toggle("dimmed", !tried);
        if (!tried) return;
        showDrawing(picture, tried.shown);
        circles = circleChoices(picture);
        show();
      },
    };
  }

  /** @param {number} choice */
  #row(choice) {
    const [name, value] = [this.#name(choice), element("output")];
    /** @type {(label: string, action: Action, ariaLabel: string) => HTMLButtonElement} */
    const key = (label, action, ariaLabel) =>
      button(label, () => this.#act(choice, action), { ariaLabel });
    const [back, on] = this.#cards
      ? [key("flip", "back", `Flip ${name}`), key("swap", "turn", `Swap ${name}`)]
      : [key("−", "back", `Turn ${name} back`), key("+", "turn", `Turn ${name}`)];
    const onchange = () => this.#act(choice, "lock");
    const lock = checkbox("lock", { ariaLabel: `Lock ${name}`, onchange });
    return {
      element: box("choice", element("span", {}, name), back, value, on, lock.label),
      show: (/** @type {Set<number>} */ locked) => {
        const at = this.#values[choice];
        value.textContent = this.#cards ? this.#cards[at >> 1] + (at % 2 ? "′" : "") : String(at);
        back.disabled = on.disabled = lock.input.checked = locked.has(choice);
      },
    };
  }

  /**
   * @param {number | undefined} choice
   * @param {MouseEvent} event
   */
  #click(choice, { button, shiftKey }) {
    if (choice === undefined) return;
    this.#act(choice, button !== 0 ? "lock" : shiftKey ? "back" : this.#action);
  }

  /**
   * @param {number} choice
   * @param {Action} action
   */
  #act(choice, action) {
    const [values, locked, held] = [[...this.#values], this.#locked, this.#held];
    const count = this.#choices.values[choice];
    if (count < 2 || (action !== "lock" && locked.has(choice))) return;
    if (action === "lock") {
      if (!locked.delete(choice)) locked.add(choice);
    } else if (!this.#cards) {
      values[choice] = (values[choice] + (action === "turn" ? 1 : count - 1)) % count;
    } else if (action === "back" || held === choice) {
      values[choice] ^= 1;
    } else if (held !== null) {
      [values[choice], values[held]] = [values[held], values[choice]];
    } else {
      this.#held = choice;
      return this.#table.show();
    }
    // A hint stays while its valve is being turned, so that it can be followed by hand.
    this.#play(values, locked, action !== "lock" && this.#marked.has(choice));
  }

  /**
   * @param {number[]} values
   * @param {Set<number>} locked
   */
  #play(values, locked, keepsHint = false) {
    this.#keepsHint = keepsHint;
    change("game", { game: { values, locked: [...locked] } });
  }

  #forgetHint() {
    this.#thinking.cancel();
    this.#marked.clear();
    fill(this.#hint);
  }

  update() {
    if (!this.#keepsHint) this.#forgetHint();
    [this.#keepsHint, this.#held] = [false, null];
    const values = this.#values;
    showCommand("show", PUZZLE, `--${this.#choices.key}`, values.join());
    this.#verdict.classList.add("stale");
    this.#watching.run(async (ask) => {
      const tried = await ask({ setting: { values, form: this.#table.form } });
      this.#table.showOutcome(tried);
      if (tried.fault) this.#judge(note("Not solved yet", "headline"), note(describe(tried.fault)));
      else this.#judge(note("✓ Solved", "headline good"));
    });
    this.#table.show();
  }

  /** @param {HTMLElement[]} paragraphs */
  #judge(...paragraphs) {
    fill(this.#verdict, ...paragraphs);
    this.#verdict.classList.remove("stale");
  }

  #giveUp() {
    this.#table.showOutcome(null);
    this.#judge(note("Not checked", "headline"));
  }

  /**
   * Runs work that takes the locks, and shows its command.
   * @param {string[]} command
   * @param {(ask: import("../jobs.js").Ask, setup: {locks: string}) => Promise<void>} work
   */
  #withLocks([name, ...flags], work) {
    const locks = [...this.#locked].map((choice) => `${choice}=${this.#values[choice]}`).join();
    this.#forgetHint();
    this.#table.show();
    this.#thinking.run(async (ask) => {
      await work(ask, { locks });
      showCommand(name, PUZZLE, ...flags, locks && "--lock", locks);
    });
  }

  /** Follows the library's hints, easiest first, up to the first that the player has not met. */
  #askForHint() {
    const [values, { noun }] = [this.#values, this.#choices];
    this.#withLocks(["hint", "--all"], async (ask, setup) => {
      let right = 0;
      const found = await ask("hints", setup, ({ hint }) => {
        if (!hint || hint.choice === null || values[hint.choice] !== hint.value) return hint;
        right += 1;
      });
      if (!found?.why) return fill(this.#hint, note(`Every ${noun} is right.`, ""));
      const { choice, value, why, undo } = found;
      /** @type {number[]} */
      const concerned = undo ?? (choice === null ? [] : [choice]);
      const names = concerned.map((each) => this.#name(each)).join(", ");
      const follow = () => {
        const locked = this.#locked;
        if (undo) concerned.forEach((each) => locked.delete(each));
        else locked.add(choice);
        this.#play(undo ? this.#values : this.#values.with(choice, value), locked);
      };
      const advice = undo ? `Unlock ${names}` : `Set ${names} to ${value} and lock it`;
      const given = `This builds on ${right} ${right > 1 ? `${noun}s that are` : `${noun} that is`}`;
      const reasons = box("details", note(why, ""), right > 0 && note(`${given} already right.`));
      fill(this.#hint, names && button(advice, follow), reasons);
      this.#hint.firstElementChild?.scrollIntoView({ block: "nearest" });
      this.#marked = new Set(concerned);
      this.#table.show();
    });
  }

  #solve() {
    this.#withLocks(["solve"], async (ask, setup) => {
      const { solution, reason } = await ask("solve", setup);
      if (!solution) return fill(this.#hint, note(`No solution to show. ${describe(reason)}`, ""));
      const cards = this.#cards;
      const valueOf = (/** @type {any} */ it) =>
        cards ? 2 * cards.indexOf(it.card) + Number(it.flipped) : it;
      this.#play(solution[this.#choices.key].map(valueOf), this.#locked);
    });
  }
}
