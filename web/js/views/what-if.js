// What if: the best solution under conditions beside the best without them, and a route of one's
// own beside the best ones.

import { PUZZLE, repeated, showCommand } from "../command.js";
import { TYPING_PAUSE, box, button, card, checkbox, element, fill, grouped } from "../dom.js";
import { modes, note, onTyping, table } from "../dom.js";
import { JobError, Lane, asOutcome, describe } from "../jobs.js";
import { cellAt, markCells, seek, showDrawing } from "../picture.js";
import { bench, change } from "../store.js";
import { Question } from "./question.js";

/** @typedef {import("../picture.js").Cell} Cell */

const CLICK_HELP = "Click a cell, and again to free it. A right click does the opposite.";
/** A condition that a click writes, however it is spaced. */
const ON_A_CELL = /^\s*(not\s+)?visits\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*$/;

/** @type {Record<string, string>} A condition for each kind that takes any. */
const EXAMPLES = {
  blizzard: "visits(4, 1) and not visits(2, 3, 7)",
  crucible: "visits(4, 1) -> not visits(2, 3)",
  valves: "spin(4, 0) -> wet(5, 1)",
  dials: "not turn(1, 0)",
  cards: "flipped(0) or wet(1, 2)",
};

/** The conditions as a command takes them, without blank lines and comments. */
export const conditionLines = () =>
  bench.conditions.split("\n").filter((line) => !/^\s*(#|$)/.test(line));

/**
 * @param {string} line
 * @returns {{cell: Cell, isForbidden: boolean} | null}
 */
function onCell(line) {
  const [, not, row, column] = ON_A_CELL.exec(line) ?? [];
  return row ? { cell: [Number(row), Number(column)], isForbidden: Boolean(not) } : null;
}

/**
 * Requires or forbids a cell, or frees it if it already is so.
 * @param {Cell} cell
 * @param {boolean} isForbidden
 */
function toggle(cell, isForbidden) {
  const lines = bench.conditions.split("\n").filter((line) => line.trim());
  const isHere = (/** @type {string} */ line) => String(onCell(line)?.cell) === String(cell);
  const wasSo = lines.some((line) => isHere(line) && onCell(line)?.isForbidden === isForbidden);
  const added = wasSo ? [] : [`${isForbidden ? "not " : ""}visits(${cell.join(", ")})`];
  const conditions = [...lines.filter((line) => !isHere(line)), ...added].join("\n");
  change("conditions", { conditions });
}

/** @param {HTMLElement} picture */
function markConditions(picture) {
  const onCells = conditionLines().flatMap((line) => onCell(line) ?? []);
  const cells = (/** @type {boolean} */ isForbidden) =>
    onCells.filter((it) => it.isForbidden === isForbidden).map((it) => it.cell);
  markCells(picture, "required", cells(false));
  markCells(picture, "forbidden", cells(true));
}

/**
 * Lets clicks on maps write conditions, and gives the buttons that say which.
 * @param {HTMLElement[]} pictures
 */
function cellControls(pictures) {
  let forbids = false;
  for (const picture of pictures) {
    picture.classList.add("playable");
    picture.oncontextmenu = (event) => event.preventDefault();
    picture.onmousedown = (event) => {
      const cell = cellAt(picture, event);
      if (cell) toggle(cell, forbids !== (event.button !== 0 || event.shiftKey));
    };
  }
  const clicks = [
    { label: "Require", isForbidden: false },
    { label: "Forbid", isForbidden: true },
  ];
  const buttons = modes(clicks, ({ isForbidden }) => (forbids = isForbidden));
  buttons.append(button("Clear", () => change("conditions", { conditions: "" })));
  return buttons;
}

/**
 * @param {"conditions" | "moves"} key What it edits.
 * @param {string} ariaLabel
 * @param {string} placeholder
 */
function textBox(key, ariaLabel, placeholder) {
  const text = element("textarea", { className: key, ariaLabel, placeholder, spellcheck: false });
  onTyping(text, (edit) => change("conditions", { [key]: text.value }, edit));
  return text;
}

/** @param {string | null} unit That of a cost. */
function ownRoute(unit) {
  const [lane, picture] = [new Lane("Judging"), box("picture")];
  const verdict = element("div", { role: "status" });
  const shown = card("Your route", verdict, picture, lane.problem);
  shown.classList.add("route");
  /** @param {import("../jobs.js").Ask} ask */
  const judge = async (ask) => {
    const job = { judge: { moves: bench.moves, svg: true } };
    const judged = await ask(job, { where: conditionLines() }).catch(asOutcome);
    if (judged instanceof JobError) return fill(verdict, note(describe(judged), "problem"));
    const { cost, optimum, lost_at, played, instead, svg } = judged;
    const better = instead ? `goes ${instead}` : "has arrived";
    const loss = `Move ${lost_at} lost the optimum of ${grouped(optimum)}.`;
    const words = lost_at ? `${loss} Yours goes ${played} where a best route ${better}.` : "";
    fill(verdict, note(`${grouped(cost)} ${unit}`, "headline"), note(words || "✓ Optimal.", ""));
    showDrawing(picture, svg);
    seek(picture, Infinity);
  };
  return {
    element: shown,
    /** @param {number} pause */
    update(pause) {
      lane.cancel();
      fill(verdict);
      fill(picture);
      shown.hidden = bench.moves.trim() === "";
      if (!shown.hidden) lane.run(judge, pause);
    },
  };
}

/**
 * @param {import("../store.js").Puzzle} puzzle
 * @returns {import("../main.js").Panel}
 */
export function whatIfView({ kind, cost_unit }) {
  const [hasCells, takesConditions] = [["blizzard", "crucible"].includes(kind), kind in EXAMPLES];
  const text = textBox("conditions", "Conditions", `One to a line, such as\n${EXAMPLES[kind]}`);
  const notation = hasCells ? "^ v < > and . for a wait, or" : "The steps, as in";
  const moves = textBox("moves", "Your route", `${notation} what “puzzlesat solve” prints`);
  const mark = () => pictures.forEach(markConditions);
  const plain = new Question("Without conditions", cost_unit, mark);
  const held = new Question("With the conditions", cost_unit, mark);
  const [questions, own] = [[plain, held], ownRoute(cost_unit)];
  const pictures = questions.map(({ route }) => route.picture);
  const counts = checkbox(
    hasCells ? "Shade the cells on any best route" : "Count the best routes",
    {
      onchange: () => questions.forEach((question) => question.countRoutes(counts.input.checked)),
    },
  );

  /** @type {string | null} The conditions that were last asked about. */
  let asked = null;
  /** @param {import("../store.js").Edit} edit */
  const update = ({ isTyped }) => {
    const [where, pause] = [conditionLines(), isTyped ? TYPING_PAUSE : 0];
    if (text.value !== bench.conditions) text.value = bench.conditions;
    if (moves.value !== bench.moves) moves.value = bench.moves;
    own.update(pause);
    held.route.element.hidden = where.length === 0 && !(takesConditions && own.element.hidden);
    const flags = repeated("--where", where);
    if (own.element.hidden) showCommand("solve", PUZZLE, ...flags);
    else showCommand("verify", PUZZLE, ...flags, "--moves", bench.moves);
    if (asked === bench.conditions) return;
    asked = bench.conditions;
    mark();
    if (where.length === 0) return held.leave(hasCells ? "Click a cell" : "Type a condition");
    held.solve(text, pause);
    held.countRoutes(counts.input.checked, pause);
  };
  plain.solve(null);
  update({});

  const efforts = table(["conditions", "engine", "time", "work"], plain.efforts);
  plain.efforts.after(held.efforts);
  const conditions = card(
    "Conditions",
    ...(hasCells ? [cellControls(pictures), note(CLICK_HELP)] : []),
    takesConditions ? text : note(`The ${kind} puzzle takes none.`),
    ...questions.flatMap(({ remarks, solving }) => [remarks, solving.problem]),
  );
  const routes = cost_unit && card("Judge your own route", moves, counts.label);
  return {
    element: box(
      "split",
      box("routes", plain.route.element, held.route.element, own.element),
      box("stack", conditions, routes, box("card efforts", efforts)),
    ),
    update,
  };
}
