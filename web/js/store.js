// The puzzle on the bench: its text and rules, with a history, kept across reloads.

/** @typedef {Record<string, number | string>} Rules */

/**
 * @typedef {object} Draft
 * @property {string} name What the commands call its file.
 * @property {string} text
 * @property {string | null} kind Null to tell it from the text.
 * @property {Rules} rules
 */

/**
 * What the library says of a draft.
 * @typedef {object} Puzzle
 * @property {string} kind
 * @property {Rules} rules
 * @property {string | null} cost_unit
 * @property {string[]} warnings
 * @property {{noun: string, key: string, labels: string[], values: number[], value_names: [string, unknown][]} | null} choices
 * @property {import("./tiles.js").Maze | null} json The JSON form, which the page reads only for a maze.
 */

/**
 * A row of the library's table of rules.
 * @typedef {object} Rule
 * @property {string} name
 * @property {{type: string, min?: number, max?: number, words?: string[]}} kind
 * @property {number | null} default
 * @property {string} help
 */

/** @typedef {{values: number[], locked: number[]}} Game */

/**
 * @typedef {object} Setup
 * @property {Draft | null} opening
 * @property {{name: string, rules: string[], encodings: string[]}[]} kinds
 * @property {Rule[]} rules
 * @property {string[]} solvers
 * @property {{name: string, text: string}[]} examples
 */

const KEY = "puzzlesat";
const FORMAT = 2;
const MOST_UNDONE = 200;

/** @type {Setup} */
export const setup = await (await fetch("api/setup")).json();

/** @type {{draft: Draft, game: Game | null, opened: string, format: number}} */
const kept = { draft: example(0), game: null, opened: "", ...recall(), format: FORMAT };
/** @type {Draft[]} */
const past = [];
/** @type {Draft[]} */
const future = [];
/** @type {(known?: Puzzle) => void} */
let listener = () => {};

// The file on the command line is opened once, so that a reload keeps what was done to it.
if (setup.opening && JSON.stringify(setup.opening) !== kept.opened) {
  kept.opened = JSON.stringify(setup.opening);
  change(setup.opening);
}

function recall() {
  try {
    const saved = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    // Before format 2, box characters were always a game of Net.
    if (!saved.format && saved.draft && isBoxGrid(saved.draft)) {
      saved.draft.rules = { goal: "net", ...saved.draft.rules };
    }
    return saved;
  } catch {
    return {};
  }
}

/** @param {Draft} draft */
function isBoxGrid({ text, kind }) {
  const lines = text.split("\n").filter((line) => /[^\s`]/.test(line));
  const rows = lines.filter((line) => /^[\s.─-╿]+$/.test(line));
  // One line may be a title.
  const fits = rows.length >= lines.length - 1 && /[─-╿]/.test(rows.join(""));
  return fits && (kind ?? "valves") === "valves";
}

function keep() {
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // A puzzle too large for the browser's storage lasts until the page is closed.
  }
}

/**
 * @param {number} index
 * @returns {Draft}
 */
export function example(index) {
  const { name, text } = setup.examples[index];
  return { name: `puzzles/${name}`, text, kind: null, rules: {} };
}

export const draft = () => kept.draft;
export const game = () => kept.game;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/** @param {typeof listener} onChange */
export function watch(onChange) {
  listener = onChange;
}

/** @param {Game} played */
export function keepGame(played) {
  kept.game = played;
  keep();
}

/**
 * @param {Partial<Draft>} changes
 * @param {Puzzle} [known] What the library has already said of the new draft.
 */
export function change(changes, known) {
  future.length = 0;
  replace({ ...kept.draft, ...changes }, past, known);
}

export const undo = () => replace(past.pop(), future);
export const redo = () => replace(future.pop(), past);

/**
 * @param {Draft | undefined} next
 * @param {Draft[]} history Where the present draft goes.
 * @param {Puzzle} [known]
 */
function replace(next, history, known) {
  if (!next) return;
  history.push(kept.draft);
  history.splice(0, history.length - MOST_UNDONE);
  Object.assign(kept, { draft: next, game: null });
  keep();
  listener(known);
}
