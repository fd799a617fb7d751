// Playing a maze or the dials: turning, locking and asking for hints.

import { Board } from "../board.js";
import { input, showCommand } from "../command.js";
import { box, button, card, checkbox, element, fill, note } from "../dom.js";
import { Lane } from "../jobs.js";
import { showPicture } from "../picture.js";
import { game, keepGame } from "../store.js";
import { Grid } from "../tiles.js";

const MOST_LISTED = 500;
const BOARD_HELP = `Click to turn, Shift-click to turn back, right-click to lock.
Keys: arrows move, Enter or A turns, D turns back, S locks.`;

/** @typedef {NonNullable<import("../store.js").Puzzle["choices"]>} Choices */

/**
 * How a game is shown.
 * @typedef {object} Table
 * @property {HTMLElement} element
 * @property {HTMLElement} controls
 * @property {(solution?: any) => void} show At once, and again with what the library says of it.
 * @property {boolean} needsPicture
 */

/** @param {import("../store.js").Puzzle} puzzle */
export function playView({ kind, choices, json }) {
  const grid = Grid.of(kind === "valves" ? json : null);
  if (choices && (grid || choices.values.length <= MOST_LISTED))
    return new Play(choices, grid).element;
  showCommand("solve", ...input());
  const why = choices
    ? "This puzzle is too large to play here."
    : `Mazes and dials are played here. The ${kind} puzzle has a route to step through.`;
  return card("Play", note(why, ""), element("a", { href: "#compare" }, "Solve it under Compare"));
}

class Play {
  #verdict = element("div", { role: "status" });
  #hint = element("div", { className: "stack", role: "status" });
  #picture = box("picture");
  #watching = new Lane("Checking");
  #thinking = new Lane("Thinking");
  /** @type {Set<number>} */
  #marked = new Set();
  #choices;
  #values;
  #locked;
  #table;

  /**
   * @param {Choices} choices
   * @param {Grid | null} grid
   */
  constructor(choices, grid) {
    this.#choices = choices;
    this.#values = game()?.values ?? choices.values.map(() => 0);
    this.#locked = new Set(game()?.locked);
    this.#table = grid ? this.#onBoard(grid) : this.#onPicture();
    const actions = box(
      "row",
      button("Hint", () => this.#askForHint(), { className: "primary" }),
      button("Solve", () => this.#solve()),
      button("Start again", () => this.#restart()),
    );
    const panel = card(
      "Game",
      this.#verdict,
      actions,
      this.#hint,
      this.#thinking.problem,
      this.#watching.problem,
    );
    this.element = box("split", this.#table.element, box("stack", panel, this.#table.controls));
    this.#update();
  }

  /**
   * @param {Grid} grid
   * @returns {Table}
   */
  #onBoard(grid) {
    /** @type {(place: number, by: number) => boolean} A turn by 0 is a lock. */
    const act = (place, by) => {
      const { junction } = grid.tiles[place];
      if (junction !== undefined) by ? this.#turn(junction, by) : this.#lock(junction);
      return true;
    };
    /** @type {Record<string, number>} */
    const keys = { enter: 1, " ": 1, a: 1, d: -1, s: 0 };
    const board = new Board(grid, "The maze", {
      onClick: (place, _, { button, shiftKey }) => act(place, button !== 0 ? 0 : shiftKey ? -1 : 1),
      onKey: (place, { key }) => key.toLowerCase() in keys && act(place, keys[key.toLowerCase()]),
    });
    /** @type {import("../tiles.js").Exit[]} */
    let wet = [];
    return {
      element: board.element,
      controls: card("Controls", note(BOARD_HELP)),
      needsPicture: false,
      show: (solution) =>
        board.show({
          spins: this.#values,
          wet: (wet = solution?.wet ?? wet),
          locked: this.#locked,
          marked: this.#marked,
        }),
    };
  }

  /** @returns {Table} */
  #onPicture() {
    const { noun, labels, values, value_names } = this.#choices;
    const turning = [...values.keys()].filter((choice) => values[choice] > 1);
    const rows = turning.map((choice) => {
      const [name, value] = [`${noun} ${labels[choice]}`, element("output")];
      const lock = checkbox("lock", {
        ariaLabel: `Lock ${name}`,
        onchange: () => this.#lock(choice),
      });
      const back = button("−", () => this.#turn(choice, -1), { ariaLabel: `Turn ${name} back` });
      const on = button("+", () => this.#turn(choice, 1), { ariaLabel: `Turn ${name}` });
      const show = () => {
        const number = this.#values[choice];
        value.textContent = value_names[number]?.[0] ?? String(number);
        back.disabled = on.disabled = lock.input.checked = this.#locked.has(choice);
      };
      return {
        element: box("choice", element("span", {}, name), back, value, on, lock.label),
        show,
      };
    });
    return {
      element: box("card", this.#picture),
      controls: card(`${noun}s`, box("choices", ...rows.map((row) => row.element))),
      needsPicture: true,
      show: () => rows.forEach((row) => row.show()),
    };
  }

  /**
   * @param {number} choice
   * @param {number} by
   */
  #turn(choice, by) {
    const values = this.#choices.values[choice];
    if (this.#locked.has(choice)) return;
    this.#values[choice] = (this.#values[choice] + by + values) % values;
    this.#update();
  }

  /** @param {number} choice */
  #lock(choice) {
    if (!this.#locked.delete(choice)) this.#locked.add(choice);
    this.#forgetHint();
    this.#update();
  }

  #restart() {
    this.#values.fill(0);
    this.#locked.clear();
    this.#forgetHint();
    this.#update();
  }

  #forgetHint() {
    this.#thinking.cancel();
    this.#marked.clear();
    fill(this.#hint);
  }

  #update() {
    const [values, { needsPicture }] = [this.#values, this.#table];
    keepGame({ values, locked: [...this.#locked] });
    showCommand("show", ...input(), `--${this.#choices.key}`, values.join());
    this.#watching.run(async (ask) => {
      const {
        solution,
        fault,
        shown: picture,
      } = await ask({
        setting: { values, form: needsPicture ? "svg" : null },
      });
      this.#table.show(solution);
      if (picture) showPicture(this.#picture, picture, fault ?? "Solved");
      fill(
        this.#verdict,
        fault ? note("Not solved yet", "headline") : note("✓ Solved", "headline good"),
        fault && note(`${fault[0].toUpperCase()}${fault.slice(1)}.`),
      );
    });
    this.#table.show();
  }

  /**
   * Runs a job that takes the locks, and shows its command.
   * @param {string} name
   * @param {(answer: any) => void} use
   */
  #withLocks(name, use) {
    const locks = [...this.#locked].map((choice) => `${choice}=${this.#values[choice]}`).join();
    this.#forgetHint();
    this.#thinking.run(async (ask) => {
      use(await ask(name, { locks }));
      showCommand(name, ...input(), locks && "--lock", locks);
    });
  }

  #askForHint() {
    this.#withLocks("hint", ({ choice, value, why, undo }) => {
      const { noun, labels } = this.#choices;
      /** @type {number[]} */
      const concerned = undo ?? (choice === null ? [] : [choice]);
      const names = concerned.map((each) => `${noun} ${labels[each]}`).join(", ");
      const follow = () => {
        if (!undo) this.#values[choice] = value;
        concerned.forEach((each) => this.#lock(each));
      };
      const advice = undo ? `Unlock ${names}` : `Set ${names} to ${value} and lock it`;
      this.#marked = new Set(concerned);
      fill(this.#hint, note(why, ""), names && button(advice, follow));
      this.#table.show();
    });
  }

  #solve() {
    this.#withLocks("solve", ({ solution, reason }) => {
      if (!solution) return fill(this.#hint, note(`No solution to show: ${reason}.`, "problem"));
      const { key, value_names } = this.#choices;
      const forms = value_names.map(([, form]) => JSON.stringify(form));
      /** @param {unknown} form */
      const number = (form) => (forms.length ? forms.indexOf(JSON.stringify(form)) : Number(form));
      this.#values = solution[key].map(number);
      this.#update();
    });
  }
}
