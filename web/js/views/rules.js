// The controls for a puzzle's kind and rules. They are built once and only updated, so that a click
// or the cursor in one of them outlasts a change to another.

import { box, card, checkbox, element, field, note, onTyping, select } from "../dom.js";
import { wholeNumber } from "../dom.js";
import { describe } from "../jobs.js";
import { draft, editDraft, setup } from "../store.js";

const AS_IN_FILE = "as in the file";
const ANY_KIND = "from the text";

/** @typedef {import("../store.js").Rules[string] | undefined} Value */
/** @typedef {{element: HTMLElement, show: (value: Value, inForce: Value) => void}} Control */

/**
 * @param {string} name
 * @param {Value} value
 * @param {import("../store.js").Edit} [edit]
 */
function setRule(name, value, edit) {
  const rules = { ...draft().rules };
  if (value === undefined) delete rules[name];
  else rules[name] = value;
  editDraft({ rules }, edit);
}

/**
 * @param {import("../store.js").Rule} rule
 * @param {HTMLElement} problem Where a bad number is reported.
 * @returns {Control}
 */
function controlFor({ name, kind, help: title, default: usual }, problem) {
  const label = name.replaceAll("_", " ");
  if (kind.type === "switch") {
    const { input, label: element } = checkbox(label, { name, title });
    input.onchange = () => setRule(name, input.checked ? 1 : undefined);
    return { element, show: (value) => (input.checked = Boolean(value)) };
  }
  if (kind.words) {
    const words = select([AS_IN_FILE, ...kind.words], { name, title });
    words.onchange = () => setRule(name, words.value === AS_IN_FILE ? undefined : words.value);
    return {
      element: field(label, words),
      show: (value) => (words.value = String(value ?? AS_IN_FILE)),
    };
  }
  const [min, max] = [String(kind.min), String(kind.max)];
  const number = element("input", { type: "number", name, title, min, max });
  /** @type {Value} The draft's value when the box was last typed in or filled. */
  let shown;
  onTyping(number, (edit) => {
    try {
      setRule(name, (shown = wholeNumber(number, name)), edit);
    } catch (error) {
      problem.textContent = describe(error);
    }
  });
  return {
    element: field(label, number),
    show(value, inForce) {
      if (value !== shown || document.activeElement !== number) number.value = String(value ?? "");
      shown = value;
      number.placeholder = String(inForce ?? usual ?? "");
    },
  };
}

export function rulesCard() {
  const problem = note("", "problem");
  const controls = setup.rules.map((rule) => ({ name: rule.name, ...controlFor(rule, problem) }));
  const kinds = select([ANY_KIND, ...setup.kinds.map(({ name }) => name)], {
    name: "kind",
    onchange: () => editDraft({ kind: kinds.value === ANY_KIND ? null : kinds.value }),
  });
  const row = box("row", field("kind", kinds), ...controls.map(({ element }) => element));
  /** @type {import("../store.js").Puzzle | undefined} The last that could be read. */
  let known;
  return {
    element: card("Rules", row, problem),
    /** The text has an error, so it may be of any kind. */
    forgetKind() {
      known = undefined;
      this.show();
    },
    /** @param {import("../store.js").Puzzle} [puzzle] */
    show(puzzle) {
      known = puzzle ?? known;
      if (!puzzle) problem.textContent = "";
      const { kind, rules } = draft();
      const own = setup.kinds.find(({ name }) => name === (kind ?? known?.kind))?.rules;
      kinds.value = kind ?? ANY_KIND;
      for (const { name, element, show } of controls) {
        // A text of unknown kind may need any rule to be read at all.
        element.hidden = !(!own || name === "part" || own.includes(name) || name in rules);
        show(rules[name], known?.rules[name]);
      }
    },
  };
}
