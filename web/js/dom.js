// Building elements. Text only ever goes in as text, never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/** After so many milliseconds without a key, what was typed is worked on. */
export const TYPING_PAUSE = 350;
/** After so many, the next key starts a new step for Undo. */
const UNDO_PAUSE = 1000;
const MOST_DIGITS = 15;

/** @param {string} selector One that index.html has. */
export const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const box = (className, ...children) => element("div", { className }, ...children);

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const card = (title, ...children) =>
  element("section", { className: "card" }, element("h2", {}, title), ...children);

/** @param {string} text */
export const note = (text, className = "muted") => element("p", { className }, text);

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) =>
  element("label", { className: "field" }, element("span", {}, label), control);

/**
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 */
export function checkbox(label, properties = {}) {
  const input = element("input", { type: "checkbox", ...properties });
  return { input, label: element("label", {}, input, ` ${label}`) };
}

/**
 * @param {string[]} names
 * @param {Partial<HTMLSelectElement>} properties
 */
export function select(names, properties = {}) {
  const options = names.map((name) => element("option", {}, name));
  const made = element("select", {}, ...options);
  // Only now can it take a value.
  Object.assign(made, properties);
  return made;
}

/**
 * A row of buttons of which one is pressed, to begin with the first.
 * @template {{label: string}} Mode
 * @param {Mode[]} all
 * @param {(mode: Mode) => unknown} onPick
 */
export function modes(all, onPick) {
  /** @param {Mode} picked */
  const pick = (picked) => {
    buttons.forEach((each, index) => (each.ariaPressed = String(all[index] === picked)));
    onPick(picked);
  };
  const buttons = all.map((mode) => button(mode.label, () => pick(mode)));
  pick(all[0]);
  return box("row compact", ...buttons);
}

/**
 * @param {HTMLElement} control
 * @param {(edit: import("./store.js").Edit) => void} onEdit Called for every key.
 */
export function onTyping(control, onEdit) {
  let last = -Infinity;
  control.oninput = ({ timeStamp }) => {
    onEdit({ isTyped: true, continues: timeStamp - last < UNDO_PAUSE });
    last = timeStamp;
  };
}

/**
 * The number in a box, or nothing if it is empty. Anything else is an error.
 * @param {HTMLInputElement} input
 * @param {string} option Its name in the library.
 */
export function wholeNumber({ value, valueAsNumber, validity, min, max }, option) {
  if (validity.valid && value === "") return undefined;
  if (validity.valid && Number.isSafeInteger(valueAsNumber)) return valueAsNumber;
  const most = Math.min(Number(max || Infinity), Number.MAX_SAFE_INTEGER);
  const range = `from ${grouped(Number(min))} to ${grouped(most)}`;
  throw new Error(`\`${option}\` must be a whole number ${range}`);
}

/** @param {string} text Something that the user must see, whichever view is open. */
export function notify(text) {
  const dismiss = button("Dismiss", () => notice.remove());
  const notice = box("row problem", note(text, ""), dismiss);
  part("#notices").append(notice);
}

/**
 * @param {string[]} headings
 * @param {HTMLElement} body
 */
export function table(headings, body) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", {}, heading)));
  const whole = element("table", {}, element("thead", {}, head), body);
  return element("div", { className: "scroll", tabIndex: 0 }, whole);
}

/** @param {Child[]} cells */
export const tableRow = (...cells) =>
  element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));

/** @param {number | undefined} number */
export const grouped = (number) => number?.toLocaleString("en") ?? "–";

/** @param {string} count In decimal, with any number of digits. */
export const roughly = (count) =>
  count.length > MOST_DIGITS
    ? `about ${count[0]}.${count.slice(1, 3)}e${count.length - 1}`
    : grouped(Number(count));

/** @param {number} seconds */
export function duration(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
