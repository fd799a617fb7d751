// The command line that does what the page has just done.

import { button, element, fill } from "./dom.js";
import { draft, setup } from "./store.js";

/** @param {string} name */
export const ruleNamed = (name) => setup.rules.find((rule) => rule.name === name);

/** @typedef {string | false | null | undefined} Word */

/** @param {string} word */
const quoted = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** @param {import("./store.js").Rules} rules */
export function ruleFlags(rules) {
  return Object.entries(rules).flatMap(([name, value]) => {
    const flag = `--${name.replaceAll("_", "-")}`;
    return ruleNamed(name)?.kind.type === "switch" ? [flag] : [flag, String(value)];
  });
}

/** The draft as a command names it: its file, and the flags to read it with. */
export function input() {
  const { name, kind, rules } = draft();
  return [name.replace(/^-/, "./-"), ...(kind ? ["--kind", kind] : []), ...ruleFlags(rules)];
}

/** @param {Word[]} words What follows `puzzlesat`. */
export function showCommand(...words) {
  const line = ["puzzlesat", ...words.flatMap((word) => word || [])].map(quoted).join(" ");
  const code = element("code", { tabIndex: 0, ariaLabel: "The same as a command" }, line);
  const copy = button("Copy", () => navigator.clipboard.writeText(line));
  fill(/** @type {Element} */ (document.querySelector("#command")), code, copy);
}
