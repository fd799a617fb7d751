// Designing a maze, with the number of solutions following each edit.

import { ARROWS, Board } from "../board.js";
import { PUZZLE, showCommand } from "../command.js";
import { box, button, card, checkbox, element, field, fill, modes, note } from "../dom.js";
import { roughly } from "../dom.js";
import { JobError, Lane, describe } from "../jobs.js";
import { bench, draft, editDraft, readings, replaceDraft } from "../store.js";
import { Grid } from "../tiles.js";
import { PIPE, TOOLS, join, scramble, turn } from "../tools.js";

const MOST_SIDE = 50;
const KEYS = "Keys: arrows move, Enter uses a tool on the tile, Shift and an arrow on its side.";
const MAZE = { name: "maze.txt", kind: null, rules: {}, hasFile: false };

/** @returns {import("../main.js").View} */
export function designView() {
  let [grid, tool] = [new Grid(5, 5), PIPE];
  /**
   * An edit is kept at once, as JSON, so that it needs no server.
   * @param {() => unknown} edit
   */
  const apply = (edit, continues = false) => {
    edit();
    const [text, { watersEveryTile }] = [JSON.stringify(grid.toMaze()), grid];
    editDraft({ ...MAZE, text, watersEveryTile, isUntidy: true }, { continues });
  };
  /** @param {(number | undefined)[]} places Tiles about to be edited, which count as they are shown. */
  const takeAsShown = (places) => {
    for (const tile of places.flatMap((place) => grid.tiles[place ?? -1] ?? [])) {
      turn(tile, answers.spins[tile.junction ?? -1] ?? 0);
    }
  };
  /** @type {(place: number, side: number) => void} */
  const use = (place, side) =>
    apply(() => {
      if (tool === PIPE) takeAsShown([place, grid.neighbour(place, side)]);
      if (tool.dependsOnSpin) takeAsShown([place]);
      tool.apply(grid, place, side);
    });
  const board = new Board(grid, "The maze being designed", {
    onClick: (place, side, { button }) => button === 0 && use(place, side),
    onDrag: (place, side, continues) =>
      apply(() => {
        takeAsShown([place, grid.neighbour(place, side)]);
        join(grid, place, side, true);
      }, continues),
    onKey(place, { key, shiftKey }) {
      const isUsed = tool.isForEdges ? shiftKey && key in ARROWS : key === "Enter" || key === " ";
      if (isUsed) use(place, ARROWS[key]);
      return isUsed;
    },
  });
  const answers = new Answers(board);

  const help = note("", "muted help");
  const picker = modes(TOOLS, (picked) => {
    tool = picked;
    board.takesDrags = tool === PIPE;
    help.textContent = `${tool.help}\n${KEYS}`;
  });
  const everyTile = checkbox("Every tile must get water", {
    onchange: () => apply(() => grid.waterEveryTile(everyTile.input.checked)),
  });
  const scrambler = button("Scramble", () => apply(() => scramble(grid)));
  const tools = card("Tools", picker, help, box("row", everyTile.label, scrambler));

  const limits = { type: "number", min: "1", max: String(MOST_SIDE), value: "5", required: true };
  const sides = [element("input", limits), element("input", limits)];
  const begin = () =>
    sides.every((side) => side.reportValidity()) &&
    apply(() => (grid = new Grid(sides[0].valueAsNumber, sides[1].valueAsNumber)));
  const fresh = box(
    "card",
    box(
      "row compact",
      field("width", sides[0]),
      field("height", sides[1]),
      button("Start empty", begin),
    ),
  );
  const obstacle = box("card");

  /** @param {import("../tiles.js").Maze | null} maze */
  const lay = (maze) => {
    const laid = Grid.of(maze, draft().watersEveryTile);
    for (const part of [board.element, answers.element, tools]) part.hidden = !laid;
    if (!laid) return false;
    board.lay((grid = laid));
    everyTile.input.checked = grid.watersEveryTile;
    return true;
  };

  return {
    element: box(
      "split",
      box("stack", obstacle, board.element),
      box("stack", answers.element, tools, fresh),
    ),
    outdate() {
      answers.outdate();
      // Any other draft must be read before its tiles are known.
      if (draft().isUntidy) lay(JSON.parse(draft().text));
      else if (!readings.has(draft())) lay(null);
      fill(obstacle);
    },
    show(puzzle) {
      if (puzzle instanceof JobError) {
        if (draft().isUntidy) return answers.fail(puzzle);
        const mend = element("a", { href: "#puzzle" }, "Mend the puzzle's text");
        const excerpt = puzzle.place && element("pre", {}, puzzle.place.excerpt);
        return fill(
          obstacle,
          note(describe(puzzle), "problem"),
          excerpt,
          !puzzle.isOffline && mend,
        );
      }
      if (!lay(puzzle.kind === "valves" ? puzzle.json : null)) {
        showCommand("generate", "valves", "--tiles");
        const why =
          "This is no maze of square tiles. Start one here, or generate one under Puzzle.";
        return fill(obstacle, note(why, ""));
      }
      showCommand("count", PUZZLE, "--fixed");
      answers.follow(grid, puzzle.choices?.values ?? []);
    },
  };
}

/** What the solver says of the draft. */
class Answers {
  #headline = element("p", { className: "headline", role: "status" });
  #detail = note("");
  #outcome = element("div", { role: "status" });
  #counting = new Lane("Counting", { onStop: () => this.#count === null && this.#giveUp() });
  #asking = new Lane("Solving");
  #grid = new Grid(1, 1);
  /** @type {import("../board.js").Scene} */
  #scene = {};
  /** @type {number | null} */
  #count = null;
  /** Which solution is shown, from 1; 0 for the tiles as drawn. */
  #shown = 0;
  #board;
  #back = button("‹ Previous", () => this.#step(-1));
  #next = button("Next solution ›", () => this.#step(1));
  #unique = button("Make unique", () => this.#makeUnique(), { className: "primary" });
  #grade = button("Grade", () => this.#showGrade());

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    const problems = [this.#counting.problem, this.#asking.problem];
    this.element = box(
      "card",
      this.#headline,
      box("row compact", this.#back, this.#next, this.#unique, this.#grade),
      box("details", ...problems, this.#outcome, this.#detail),
    );
  }

  /** Those of the solution that is shown. */
  get spins() {
    return this.#scene.spins ?? [];
  }

  outdate() {
    [this.#count, this.#shown, this.#scene] = [null, 0, {}];
    for (const text of [this.#headline, this.#detail]) text.classList.add("stale");
    fill(this.#outcome);
    this.#enable();
  }

  /** @param {JobError} error */
  fail(error) {
    this.#giveUp();
    fill(this.#outcome, note(describe(error), "problem"));
  }

  #giveUp() {
    this.#say(this.#headline, "Not counted");
    this.#say(this.#detail, "");
  }

  /**
   * @param {Grid} grid
   * @param {number[]} values How many spins each valve has.
   */
  follow(grid, values) {
    this.#grid = grid;
    this.#counting.run(async (ask) => {
      const { count, reason: stopped } = await ask("count");
      const words =
        { 0: "✗ No solution", 1: "✓ 1 solution: unique" }[Number(count)] ??
        `${roughly(count)} solutions`;
      this.#say(this.#headline, stopped ? `At least ${roughly(count)}` : words);
      this.#count = Number(count);
      this.#enable();
      if (stopped) return this.#say(this.#detail, `The count stopped. ${describe(stopped)}`);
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
    const count = this.#count ?? 0;
    this.#back.disabled = this.#shown === 0;
    this.#next.disabled = this.#shown >= count;
    this.#unique.disabled = count < 2;
    this.#grade.disabled = count !== 1;
  }

  /** @param {import("../jobs.js").Ask} ask */
  async #showConflict(ask) {
    /** @type {{text?: string, complete?: boolean, reach?: number[], sprinklers?: import("../tiles.js").Exit[][]}} */
    const { text = "", complete, reach = [], sprinklers = [] } = (await ask("explain")) ?? {};
    const grid = this.#grid;
    const placeOf = (/** @type {number} */ junction) =>
      grid.tiles.findIndex((tile) => tile.junction === junction);
    const name = (/** @type {number} */ junction) => grid.nameOf(placeOf(junction));
    this.#scene.marked = new Set(reach);
    this.#scene.markedEdges = new Set(
      sprinklers.flatMap(([[junction, side]]) => grid.edge(placeOf(junction), side) ?? []),
    );
    const goals = [
      ...sprinklers.map(([[from], [to]]) => `the sprinkler between ${name(from)} and ${name(to)}`),
      ...reach.map((junction) => `the tile at ${name(junction)}`),
    ];
    const caveat = complete ? "" : " Time ran out, so some may be blameless.";
    const claim = goals.length > 1 ? "all that is marked at once." + caveat : "what is marked.";
    const lines = [`Water cannot get to ${claim}`, ...goals.map((goal) => `• ${goal}`)];
    this.#say(this.#detail, goals.length > 0 ? lines.join("\n") : text);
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
    showCommand("enumerate", PUZZLE, "--limit", String(Math.max(shown, 1)));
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
    showCommand("generate", "valves", "--from", PUZZLE, "--unique");
    this.#asking.run(async (ask) => {
      /** @type {{text: string, changes: string[]}} */
      const { text: revised, changes } = await ask("make_unique");
      const { text, puzzle } = await ask("tidy", { text: revised });
      const [before, unique] = [this.#grid, { ...MAZE, text }];
      // The reading is known, so the new grid is laid by the time that this returns.
      readings.set(unique, puzzle);
      replaceDraft(unique, {}, { conditions: bench.conditions });
      const { tiles, edges } = this.#grid.changesSince(before);
      this.#scene.marked = new Set(tiles.flatMap((tile) => tile.junction ?? []));
      this.#scene.markedEdges = new Set(edges);
      this.#board.show(this.#scene);
      const lines = ["Changed, and marked:", ...changes.map((change) => `• ${change}`)];
      fill(this.#outcome, note(lines.join("\n")));
    });
  }

  #showGrade() {
    showCommand("hint", PUZZLE, "--all");
    this.#asking.run(async (ask) =>
      fill(this.#outcome, note(`Grade: ${await ask({ hints: { grade_only: true } })}`, "headline")),
    );
  }
}
