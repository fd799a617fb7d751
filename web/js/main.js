// The frame: which view is shown, and reading the draft whenever it changes.

import { refreshCommand, showCommand } from "./command.js";
import { TYPING_PAUSE, box, button, element, fill, note, part } from "./dom.js";
import { JobError, Lane, asOutcome, cancelAll, describe } from "./jobs.js";
import { saveMenu } from "./save.js";
import * as store from "./store.js";
import { clausesView } from "./views/clauses.js";
import { compareView } from "./views/compare.js";
import { designView } from "./views/design.js";
import { playView } from "./views/play.js";
import { openFile, puzzleView } from "./views/puzzle.js";
import { conditionLines, whatIfView } from "./views/what-if.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} outdate The draft has changed, so nothing said of the last one holds.
 * @property {(puzzle: store.Puzzle | JobError) => void} show What came of the draft.
 * @property {(edit: store.Edit) => void} [update] The game or the conditions have changed.
 */

/** @typedef {Pick<View, "element" | "update">} Panel */

/**
 * A view that is built afresh for each puzzle, and has no use for a draft with an error.
 * @param {(puzzle: store.Puzzle) => Panel} build
 * @returns {() => View}
 */
const ofPuzzle = (build) => () => {
  const frame = box("stack");
  /** @type {Panel | null} */
  let panel = null;
  return {
    element: frame,
    outdate() {
      panel = null;
      fill(frame);
    },
    show(puzzle) {
      if (!(puzzle instanceof JobError)) return fill(frame, (panel = build(puzzle)).element);
      const mend = element("a", { href: "#puzzle" }, "Mend the puzzle's text");
      fill(frame, box("card", note(describe(puzzle), "problem"), !puzzle.isOffline && mend));
    },
    update: (edit) => panel?.update?.(edit),
  };
};

/** @type {{name: string, open: () => View, edits?: store.Part}[]} Undo works on what a view edits. */
const VIEWS = [
  { name: "Puzzle", open: puzzleView, edits: "draft" },
  { name: "Design", open: designView, edits: "draft" },
  { name: "Play", open: ofPuzzle(playView), edits: "game" },
  { name: "What if", open: ofPuzzle(whatIfView), edits: "conditions" },
  { name: "Compare", open: ofPuzzle(compareView) },
  { name: "Clauses", open: ofPuzzle(clausesView) },
];

const links = VIEWS.map(({ name }) =>
  element("a", { href: `#${name.toLowerCase().replace(" ", "-")}` }, name),
);
const undo = button("Undo", () => step("undo"), { title: "Ctrl+Z" });
const redo = button("Redo", () => step("redo"), { title: "Ctrl+Shift+Z" });
const retry = button("Try again", () => read(), { hidden: true });
const reading = new Lane("Reading", { onStop: () => (retry.hidden = false) });
let current = VIEWS[0];
/** @type {View} */
let view;

/** @param {"undo" | "redo"} way */
function step(way) {
  if (current.edits) store.step(current.edits, way);
}

function enableHistory() {
  undo.disabled = !current.edits || !store.canStep(current.edits, "undo");
  redo.disabled = !current.edits || !store.canStep(current.edits, "redo");
}

function openView() {
  current = VIEWS.find((_, index) => links[index].hash === location.hash) ?? VIEWS[0];
  for (const link of links) link.ariaCurrent = link.text === current.name ? "page" : null;
  view = current.open();
  fill(part("main"), reading.problem, view.element);
  showCommand();
  enableHistory();
  read();
}

/** @param {store.Edit} edit */
function read({ isTyped } = {}) {
  const draft = store.draft();
  retry.hidden = true;
  cancelAll();
  refreshCommand();
  view.outdate();
  const known = store.readings.get(draft);
  if (known) return view.show(known);
  /** @param {import("./jobs.js").Ask} ask */
  const summarise = async (ask) => {
    if (!draft.isUntidy) return ask("read");
    const { text, puzzle } = await ask("tidy");
    if (draft.isUntidy) store.amend(draft, { text, isUntidy: false });
    return puzzle;
  };
  reading.run(
    async (ask) => {
      const puzzle = await summarise(ask).catch(asOutcome);
      if (puzzle instanceof JobError) retry.hidden = !puzzle.isOffline;
      else store.readings.set(draft, puzzle);
      view.show(puzzle);
    },
    isTyped ? TYPING_PAUSE : 0,
  );
}

store.listeners.onKeep = (isKept) => (part("#unkept").hidden = isKept);
store.listeners.onChange = (changed, edit) => {
  enableHistory();
  if (changed === "draft") read(edit);
  else view.update?.(edit);
};
const menu = saveMenu(() => (current.edits === "conditions" ? conditionLines() : []));
fill(part("nav"), ...links);
fill(part("#actions"), retry, undo, redo, menu);
addEventListener("hashchange", openView);
addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element && event.target.matches("textarea, input:read-write");
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  step(event.shiftKey ? "redo" : "undo");
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  openFile(file);
});
openView();
