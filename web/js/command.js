// The command line that does what the page has just done.

import { button, element, fill, part } from "./dom.js";
import { draft, setup } from "./store.js";

/** @typedef {string | false | null | undefined} Word */

/** Stands for the draft in a command: its file, and the flags to read it with. */
export const PUZZLE = Symbol("the puzzle");

/** @type {(Word | typeof PUZZLE)[]} */
let shown = [];

/** @param {string} word */
const quoted = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** @type {(flag: string, values: string[]) => string[]} */
export const repeated = (flag, values) => values.flatMap((value) => [flag, value]);

/** @param {import("./store.js").Rules} rules */
export function ruleFlags(rules) {
  return Object.entries(rules).flatMap(([name, value]) => {
    const flag = `--${name.replaceAll("_", "-")}`;
    const isSwitch = setup.rules.find((rule) => rule.name === name)?.kind.type === "switch";
    return isSwitch ? [flag] : [flag, String(value)];
  });
}

/** @param {typeof shown} words What follows `puzzlesat`. Without any, no command is shown. */
export function showCommand(...words) {
  shown = words;
  refreshCommand();
}

/** A puzzle that is in no file of the user's follows the command, as a here-document. */
export function refreshCommand() {
  if (shown.length === 0) return fill(part("#command"));
  const { name, text, kind, rules, hasFile } = draft();
  const file = hasFile ? name.replace(/^-/, "./-") : "-";
  const input = [file, ...(kind ? ["--kind", kind] : []), ...ruleFlags(rules)];
  const words = shown.flatMap((word) => (word === PUZZLE ? input : word || []));
  let [line, rest] = [["puzzlesat", ...words].map(quoted).join(" "), ""];
  if (!hasFile && shown.includes(PUZZLE)) {
    let end = "END";
    while (text.includes(end)) end += "_";
    line += ` <<'${end}'`;
    rest = `\n${text}${text.endsWith("\n") ? "" : "\n"}${end}\n`;
  }
  fill(
    part("#command"),
    element("code", { tabIndex: 0, ariaLabel: "The same as a command" }, line, rest && " …"),
    button(rest ? "Copy with the puzzle" : "Copy", () =>
      navigator.clipboard.writeText(line + rest),
    ),
  );
}
