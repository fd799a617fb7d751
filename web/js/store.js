// The work of this tab: a puzzle, and what has been done with it. Every change is kept at once, and
// the draft, the game and the conditions each have a history of their own.

import { keep, recall } from "./storage.js";

/** @typedef {Record<string, number | string>} Rules */

/**
 * @typedef {object} Draft
 * @property {string} name What its file is called.
 * @property {string} text
 * @property {string | null} kind Null to tell it from the text.
 * @property {Rules} rules
 * @property {boolean} [hasFile] Whether it was opened from that file, or saved in it.
 * @property {boolean} [isUntidy] Whether it is Design's JSON, which the library has yet to rewrite.
 * @property {boolean} [watersEveryTile] Design's setting, which an empty board cannot record.
 */

/**
 * What a person calls the choices of a puzzle, and how many values each has.
 * @typedef {object} Choices
 * @property {string} noun
 * @property {string} key
 * @property {string[]} labels
 * @property {number[]} values
 */

/**
 * What the library says of a draft.
 * @typedef {object} Puzzle
 * @property {string} kind
 * @property {Rules} rules
 * @property {string | null} cost_unit
 * @property {string[]} warnings
 * @property {Choices | null} choices
 * @property {boolean} has_hints
 * @property {any} json The JSON form, if it has one.
 */

/**
 * A row of the library's table of rules.
 * @typedef {object} Rule
 * @property {string} name
 * @property {{type: string, min?: number, max?: number, words?: string[]}} kind
 * @property {number | null} default
 * @property {string} help
 */

/**
 * @typedef {object} Setup
 * @property {Draft | null} opening
 * @property {{name: string, rules: string[], encodings: string[]}[]} kinds
 * @property {Rule[]} rules
 * @property {string[]} solvers
 * @property {{name: string, text: string}[]} examples
 */

/** @typedef {{values: number[], locked: number[]}} Game */

/**
 * @typedef {object} Work
 * @property {Draft} draft
 * @property {Game | null} game
 * @property {string} conditions One to a line.
 * @property {string} moves The route that is being judged.
 * @property {import("./views/compare.js").Run[] | null} comparison
 */

/**
 * @typedef {object} Notes
 * @property {Record<string, import("./views/compare.js").Ticks>} methods By the kind of puzzle.
 * @property {string} opened The file that the server was started with, as JSON.
 * @property {number} edited When the draft last changed.
 * @property {number} [kept] When anything last changed.
 */

/** @typedef {Work & Notes} Bench */
/** @typedef {"draft" | "game" | "conditions"} Part */

/**
 * @typedef {object} Edit
 * @property {boolean} [continues] Whether it is undone together with the edit before.
 * @property {boolean} [isTyped] Whether more keys may follow, so that jobs should wait a moment.
 */

const MOST_UNDONE = 200;
const UNTOUCHED = { game: null, conditions: "", moves: "", comparison: null };

/** @type {Setup} */
export const setup = await (await fetch("api/setup")).json();

// The file on the command line is opened once, so that a reload keeps what was done to it.
const opened = setup.opening ? JSON.stringify(setup.opening) : "";

/** @type {Bench} */
const present = (await recall((bench) => !opened || bench.opened === opened)) ?? {
  ...UNTOUCHED,
  draft: setup.opening ? { ...setup.opening, hasFile: true } : example(0),
  methods: {},
  opened,
  edited: Date.now(),
};

/** @type {Readonly<Bench>} */
export const bench = present;
export const draft = () => present.draft;

/** @type {() => {undo: Partial<Work>[], redo: Partial<Work>[]}} A step holds what it restores. */
const noHistory = () => ({ undo: [], redo: [] });
const histories = { draft: noHistory(), game: noHistory(), conditions: noHistory() };

/** @type {WeakMap<Draft, Puzzle>} What the library has said of each draft. */
export const readings = new WeakMap();

/** @type {{onChange: (part: Part, edit: Edit) => void, onKeep: (isKept: boolean) => void}} */
export const listeners = { onChange() {}, onKeep() {} };

/**
 * @param {number} index
 * @returns {Draft}
 */
export function example(index) {
  const { name, text } = setup.examples[index];
  return { name: name.replace("/", "-"), text, kind: null, rules: {} };
}

/**
 * Keeps something that is not for Undo to take back.
 * @param {Partial<Bench>} changes
 */
export function remember(changes) {
  listeners.onKeep(keep(Object.assign(present, changes)));
}

/**
 * Changes how a draft is written or where it is saved, while it stays the same puzzle.
 * @param {Draft} amended
 * @param {Partial<Draft>} changes
 */
export function amend(amended, changes) {
  Object.assign(amended, changes);
  remember({});
}

/**
 * Puts another puzzle on the bench.
 * @param {Draft} draft
 * @param {Edit} edit
 * @param {Partial<Work>} carried What goes with it.
 */
export const replaceDraft = (draft, edit = {}, carried = {}) =>
  change("draft", { ...UNTOUCHED, ...carried, draft }, edit);

/**
 * Corrects the puzzle or its rules. What was typed about it stays.
 * @param {Partial<Draft>} changes
 * @param {Edit} [edit]
 */
export function editDraft(changes, edit) {
  const { draft, conditions, moves } = present;
  replaceDraft({ ...draft, ...changes }, edit, { conditions, moves });
}

/**
 * @param {Part} part
 * @param {Partial<Work>} changes
 * @param {Edit} edit
 */
export function change(part, changes, edit = {}) {
  const { undo, redo } = histories[part];
  const before = exchange(part, changes);
  if (!edit.continues || undo.length === 0) undo.push(before);
  undo.splice(0, undo.length - MOST_UNDONE);
  redo.length = 0;
  listeners.onChange(part, edit);
}

/** @type {(part: Part, way: "undo" | "redo") => boolean} */
export const canStep = (part, way) => histories[part][way].length > 0;

/**
 * @param {Part} part
 * @param {"undo" | "redo"} way
 */
export function step(part, way) {
  const restored = histories[part][way].pop();
  if (!restored) return;
  histories[part][way === "undo" ? "redo" : "undo"].push(exchange(part, restored));
  listeners.onChange(part, {});
}

/**
 * Makes changes, and gives those that take them back.
 * @param {Part} part
 * @param {Partial<Work>} changes
 * @returns {Partial<Work>}
 */
function exchange(part, changes) {
  const before = Object.entries(present).filter(([key]) => key in changes);
  if (part === "draft") {
    Object.assign(histories, { game: noHistory(), conditions: noHistory() });
    present.edited = Date.now();
  }
  remember(changes);
  return Object.fromEntries(before);
}
