// Designing a maze, with the number of solutions following each edit.

import { ARROWS, Board } from "../board.js";
import { input, showCommand } from "../command.js";
import { box, button, card, checkbox, element, field, fill, note } from "../dom.js";
import { JobError, Lane } from "../jobs.js";
import { change } from "../store.js";
import { Grid } from "../tiles.js";
import { TOOLS, scramble, waterEveryTile } from "../tools.js";

const MOST_SIDE = 50;
const MOST_DIGITS = 15;
const KEYS = "Keys: arrows move, Enter uses a tool on the tile, Shift and an arrow on its side.";

/** @returns {import("../main.js").View} */
export function designView() {
  let [grid, tool] = [new Grid(5, 5), TOOLS[0]];
  const editing = new Lane("Reading");
  /** @param {(grid: Grid) => void} edit */
  const apply = (edit) => {
    edit(grid);
    board.lay(grid);
    answers.outdate();
    editing.run(async (ask) => {
      const { text, puzzle } = await ask("tidy", {
        text: JSON.stringify(grid.toMaze()),
        kind: null,
        rules: {},
      });
      change({ name: "maze.txt", text, kind: null, rules: {} }, puzzle);
    });
  };
  const board = new Board(grid, "The maze being designed", {
    onClick: (place, side, { button }) =>
      button === 0 && apply(() => tool.apply(grid, place, side)),
    onKey(place, { key, shiftKey }) {
      const isUsed = tool.isForEdges ? shiftKey && key in ARROWS : key === "Enter" || key === " ";
      if (isUsed) apply(() => tool.apply(grid, place, ARROWS[key]));
      return isUsed;
    },
  });
  const answers = new Answers(board);

  const help = note("");
  const toolButtons = TOOLS.map((each) => button(each.label, () => pick(each)));
  /** @param {typeof tool} picked */
  const pick = (picked) => {
    tool = picked;
    toolButtons.forEach((each, index) => (each.ariaPressed = String(TOOLS[index] === tool)));
    help.textContent = `${tool.help}\n${KEYS}`;
  };
  pick(tool);
  const everyTile = checkbox("Every tile must get water", {
    onchange: () =>
      apply(({ tiles }) => tiles.forEach((tile) => (tile.mustBeWet = everyTile.input.checked))),
  });
  const tools = card(
    "Tools",
    box("row", ...toolButtons),
    help,
    box(
      "row",
      everyTile.label,
      button("Scramble", () => apply(scramble)),
    ),
  );

  const sides = [0, 1].map(() =>
    element("input", {
      type: "number",
      min: "1",
      max: String(MOST_SIDE),
      value: "5",
      required: true,
    }),
  );
  const begin = () =>
    sides.every((side) => side.reportValidity()) &&
    apply(() => (grid = new Grid(sides[0].valueAsNumber, sides[1].valueAsNumber)));
  const fresh = card(
    "New maze",
    box("row", field("width", sides[0]), field("height", sides[1]), button("Start empty", begin)),
    editing.problem,
  );
  const misfit = card(
    "Design",
    note(
      "The puzzle on the bench is no maze of square tiles. Start a new maze, or generate one under Puzzle.",
      "",
    ),
  );

  return {
    element: box(
      "split",
      box("stack", board.element, misfit),
      box("stack", answers.element, tools, fresh),
    ),
    show(puzzle) {
      const maze = puzzle instanceof JobError || puzzle.kind !== "valves" ? null : puzzle;
      const laid = maze && Grid.of(maze.json);
      for (const part of [board.element, answers.element, tools]) part.hidden = !laid;
      misfit.hidden = Boolean(laid);
      showCommand(...(laid ? ["count", ...input(), "--fixed"] : ["generate", "valves", "--tiles"]));
      if (!laid) return;
      board.lay((grid = laid));
      everyTile.input.checked = waterEveryTile(grid);
      answers.follow(maze?.choices?.values ?? []);
    },
  };
}

/** What the solver says of the draft. */
class Answers {
  #headline = element("p", { className: "headline", role: "status" });
  #detail = note("");
  #outcome = element("div", { className: "scroll", role: "status" });
  #counting = new Lane("Counting");
  #asking = new Lane("Solving");
  /** @type {import("../board.js").Scene} */
  #scene = {};
  #count = 0;
  /** Which solution is shown, from 1; 0 for the tiles as drawn. */
  #shown = 0;
  #board;
  #back = button("‹ Previous", () => this.#step(-1));
  #next = button("Next solution ›", () => this.#step(1));
  #unique = button("Make unique", () => this.#makeUnique(), { className: "primary" });
  #grade = button("Grade", () => this.#showGrade());
  /** What the last change to one solution did, which outlives the draft that it changed. */
  #changes = /** @type {string[] | null} */ (null);

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    const actions = box("row", this.#back, this.#next, this.#unique, this.#grade);
    this.element = card(
      "Solutions",
      this.#headline,
      this.#detail,
      actions,
      this.#outcome,
      this.#counting.problem,
      this.#asking.problem,
    );
  }

  outdate() {
    [this.#count, this.#shown, this.#scene] = [0, 0, {}];
    for (const lane of [this.#counting, this.#asking]) lane.cancel();
    for (const text of [this.#headline, this.#detail]) text.classList.add("stale");
    fill(this.#outcome);
    this.#enable();
  }

  /** @param {number[]} values How many spins each valve has. */
  follow(values) {
    this.outdate();
    if (this.#changes)
      fill(
        this.#outcome,
        note("Changed:", ""),
        element("ul", {}, ...this.#changes.map((it) => element("li", {}, it))),
      );
    this.#changes = null;
    this.#counting.run(async (ask) => {
      const { count, reason: stopped } = await ask("count");
      const number =
        count.length > MOST_DIGITS
          ? `about ${count[0]}.${count.slice(1, 3)}e${count.length - 1}`
          : Number(count).toLocaleString("en");
      const words =
        { 0: "✗ No solution", 1: "✓ 1 solution: unique" }[Number(count)] ?? `${number} solutions`;
      this.#say(this.#headline, stopped ? `At least ${number}` : words);
      this.#count = Number(count);
      this.#enable();
      if (stopped) return this.#say(this.#detail, `The count stopped: ${stopped}.`);
      await (this.#count === 0 ? this.#showConflict(ask) : this.#showForced(ask, values));
      this.#board.show(this.#scene);
    });
  }

  /**
   * @param {HTMLElement} paragraph
   * @param {string} text
   */
  #say(paragraph, text) {
    paragraph.textContent = text;
    paragraph.classList.remove("stale");
  }

  #enable() {
    this.#back.disabled = this.#shown === 0;
    this.#next.disabled = this.#shown >= this.#count;
    this.#unique.disabled = this.#count < 2;
    this.#grade.disabled = this.#count !== 1;
  }

  /** @param {import("../jobs.js").Ask} ask */
  async #showConflict(ask) {
    const { text = "", reach = [], sprinklers = [] } = (await ask("explain")) ?? {};
    const ends = /** @type {import("../tiles.js").Exit[][]} */ (sprinklers).flat();
    this.#scene.marked = new Set([...reach, ...ends.map(([junction]) => junction)]);
    this.#say(this.#detail, `${text}\nThe conflict has a dashed frame.`);
  }

  /**
   * @param {import("../jobs.js").Ask} ask
   * @param {number[]} values
   */
  async #showForced(ask, values) {
    /** @type {(number | null)[]} */
    const fixed = (await ask("fixed")) ?? [];
    const turning = [...values.keys()].filter((choice) => values[choice] > 1);
    const forced = turning.filter((choice) => fixed[choice] !== null);
    this.#scene.forced = new Set(forced);
    this.#say(
      this.#detail,
      `${forced.length} of the ${turning.length} valves that turn are forced, and have a tick.`,
    );
  }

  /** @param {number} by */
  #step(by) {
    const shown = (this.#shown += by);
    this.#enable();
    showCommand("enumerate", ...input(), "--limit", String(Math.max(shown, 1)));
    this.#asking.run(async (ask) => {
      const { spins, wet } =
        shown > 0 ? await ask({ nth: { index: shown - 1 } }) : { spins: [], wet: [] };
      this.#board.show(Object.assign(this.#scene, { spins, wet }));
      fill(
        this.#outcome,
        note(shown > 0 ? `Showing solution ${shown}.` : "Showing the tiles as drawn."),
      );
    });
  }

  #makeUnique() {
    const command = ["generate", "valves", "--from", ...input(), "--unique"];
    this.#asking.run(async (ask) => {
      const { text: revised, changes } = await ask("make_unique");
      const { text, puzzle } = await ask("tidy", { text: revised });
      this.#changes = changes;
      change({ name: "maze.txt", text }, puzzle);
      showCommand(...command);
    });
  }

  #showGrade() {
    showCommand("hint", ...input(), "--all");
    this.#asking.run(async (ask) =>
      fill(this.#outcome, note(`Grade: ${await ask({ hints: { grade_only: true } })}`, "headline")),
    );
  }
}
