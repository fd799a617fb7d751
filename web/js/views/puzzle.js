// Bringing a puzzle: typed, from a file, an example or generated, with its rules.

import { ruleNamed, input, ruleFlags, showCommand } from "../command.js";
import { box, button, card, checkbox, element, field, fill, note, select } from "../dom.js";
import { JobError, Lane, describe } from "../jobs.js";
import { showPicture } from "../picture.js";
import { change, draft, example, setup } from "../store.js";

const TYPING_PAUSE = 350;
const AS_IN_FILE = "as in the file";
const ANY_KIND = "from the text";
const MOST_FILE_BYTES = 4 << 20;

/** @type {Record<string, string>} */
const SIZES = {
  valves: "7x7",
  dials: "5x12x4",
  cards: "6",
  blizzard: "12x6",
  crucible: "13x13",
  elevator: "4",
};

/**
 * The library turns the bytes into text, as it does for the command.
 * @param {File} file
 * @param {Lane} lane
 */
export function openFile(file, lane) {
  lane.run(async (ask) => {
    if (file.size > MOST_FILE_BYTES) throw new Error("the workbench opens files of up to 4 MiB");
    const bytes = [...new Uint8Array(await file.arrayBuffer())];
    const text = await ask({ open: { bytes } }, { text: "" });
    change({ name: file.name, text, kind: null, rules: {} });
  });
}

/** @returns {import("../main.js").View} */
export function puzzleView() {
  const text = element("textarea", {
    ariaLabel: "The puzzle's text",
    spellcheck: false,
    wrap: "off",
  });
  const [verdict, rules, picture] = [
    element("div", { role: "status" }),
    box("row"),
    box("picture"),
  ];
  const [opening, drawing] = [new Lane("Opening"), new Lane("Drawing")];
  const generating = generator();
  let pause = 0;
  const commit = () => {
    clearTimeout(pause);
    pause = 0;
    if (text.value !== draft().text) change({ name: "puzzle.txt", text: text.value });
  };
  text.onblur = () => pause && commit();
  text.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(commit, TYPING_PAUSE);
  };
  const file = element("input", {
    type: "file",
    hidden: true,
    onchange: () => file.files?.[0] && openFile(file.files[0], opening),
  });
  const examples = select(["Pick an example…", ...setup.examples.map(({ name }) => name)], {
    ariaLabel: "Examples",
    onchange: () => examples.selectedIndex > 0 && change(example(examples.selectedIndex - 1)),
    onblur: () => (examples.selectedIndex = 0),
  });
  const bring = box(
    "row",
    examples,
    button("Open a file…", () => file.click()),
    file,
    note("or paste, type or drop one"),
  );
  const left = box(
    "stack",
    card("Text", bring, opening.problem, text, verdict),
    card("Rules", rules),
    generating.element,
  );
  let lastKind = "";

  return {
    element: box("split even", left, card("Picture", picture, drawing.problem)),
    show(puzzle) {
      if (!pause && text.value !== draft().text) text.value = draft().text;
      showCommand(
        ...(generating.commandFor(draft().text) ?? ["show", ...input(), "--svg", "puzzle.svg"]),
      );
      const isBroken = puzzle instanceof JobError;
      text.ariaInvalid = String(isBroken);
      picture.classList.toggle("stale", isBroken);
      if (!isBroken) lastKind = puzzle.kind;
      showRules(rules, draft().kind ?? lastKind, isBroken ? {} : puzzle.rules);
      if (isBroken && !picture.firstChild) fill(picture, note("The text has an error."));
      if (isBroken) return fill(verdict, pointAt(puzzle, text));
      fill(
        verdict,
        note(`✓ Read as ${puzzle.kind}.`, "good"),
        ...puzzle.warnings.map((warning) => note(warning)),
      );
      drawing.run(async (ask) =>
        showPicture(picture, await ask({ show: {} }), `The ${puzzle.kind} puzzle`),
      );
    },
  };
}

/**
 * @param {JobError} error
 * @param {HTMLTextAreaElement} text
 */
function pointAt(error, text) {
  if (!error.place) return note(describe(error), "problem");
  const { line, column, excerpt } = error.place;
  const goThere = () => {
    const lines = text.value.split("\n");
    const start = lines
      .slice(0, line - 1)
      .reduce((length, before) => length + before.length + 1, 0);
    text.focus();
    text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  };
  const message = element("p", {}, `Line ${line}, column ${column}: ${error.message}`);
  return box(
    "problem",
    message,
    element("pre", {}, excerpt),
    button(`Go to line ${line}`, goThere),
  );
}

/**
 * @param {HTMLElement} row
 * @param {string} kind
 * @param {import("../store.js").Rules} inForce
 */
function showRules(row, kind, inForce) {
  const { rules } = draft();
  const own = setup.kinds.find(({ name }) => name === kind)?.rules ?? [];
  /** @type {(name: string, value: number | string) => void} */
  const set = (name, value) => {
    const entries = Object.entries({ ...rules, [name]: value });
    const given = entries.filter(([, it]) => typeof it === "string" || Number.isInteger(it));
    change({ rules: Object.fromEntries(given) });
  };
  const controls = [...new Set(["part", ...own, ...Object.keys(rules)])].map((name) => {
    const [label, rule] = [name.replaceAll("_", " "), ruleNamed(name)];
    if (rule?.kind.type === "switch") {
      return checkbox(label, {
        name,
        title: rule.help,
        checked: name in rules,
        onchange: () => set(name, name in rules ? NaN : 1),
      }).label;
    }
    if (rule?.kind.words) {
      const words = select([AS_IN_FILE, ...rule.kind.words], {
        name,
        title: rule.help,
        value: String(rules[name] ?? AS_IN_FILE),
        onchange: () => set(name, words.value === AS_IN_FILE ? NaN : words.value),
      });
      return field(label, words);
    }
    const [value, placeholder] = [rules[name], inForce[name] ?? rule?.default].map((it) =>
      String(it ?? ""),
    );
    const number = element("input", {
      type: "number",
      name,
      value,
      placeholder,
      title: rule?.help ?? "",
      min: String(rule?.kind.min ?? ""),
      max: String(rule?.kind.max ?? ""),
      onchange: () => set(name, number.valueAsNumber),
    });
    return field(label, number);
  });
  const kinds = select([ANY_KIND, ...setup.kinds.map(({ name }) => name)], {
    name: "kind",
    value: draft().kind ?? ANY_KIND,
    onchange: () => change({ kind: kinds.value === ANY_KIND ? null : kinds.value }),
  });
  const focused =
    row.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  fill(row, field("kind", kinds), ...controls);
  /** @type {HTMLElement | null} */ (row.querySelector(`[name="${focused}"]`))?.focus();
}

/** @type {Record<string, {recipe: object, flags: string[]} | undefined>} Any other is a difficulty. */
const WANTED = {
  any: { recipe: {}, flags: [] },
  unique: { recipe: { solutions: "unique" }, flags: ["--unique"] },
  unsolvable: { recipe: { solutions: "none" }, flags: ["--unsolvable"] },
};

function generator() {
  const lane = new Lane("Generating");
  const size = element("input", { className: "short", value: SIZES.valves });
  const seed = element("input", { type: "number", min: "0", value: "1" });
  const kind = select(Object.keys(SIZES), { onchange: () => (size.value = SIZES[kind.value]) });
  const grade = select(["any", "unique", "easy", "medium", "hard", "unsolvable"]);
  let made = { text: "", command: [""] };
  const generate = () =>
    lane.run(async (ask) => {
      const recipe = {
        kind: kind.value,
        size: size.value,
        seed: Number(seed.value),
        tiles: kind.value === "valves",
        ...(WANTED[grade.value]?.recipe ?? { difficulty: grade.value }),
      };
      const rules = (await ask("read").catch(() => ({}))).kind === kind.value ? draft().rules : {};
      const text = await ask({ generate: recipe }, { text: "", rules });
      const wanted = WANTED[grade.value]?.flags ?? ["--difficulty", grade.value];
      const flags = [
        "--size",
        size.value,
        "--seed",
        String(recipe.seed),
        ...(recipe.tiles ? ["--tiles"] : []),
        ...wanted,
      ];
      made = {
        text,
        command: ["generate", kind.value, ...flags, ...ruleFlags(rules), "-o", "puzzle.txt"],
      };
      change({ name: "puzzle.txt", text, kind: null, rules });
    });
  const controls = [
    field("puzzle", kind),
    field("size", size),
    field("seed", seed),
    field("solutions", grade),
  ];
  return {
    element: card(
      "Generate",
      box("row", ...controls, button("Generate", generate, { className: "primary" })),
      lane.problem,
    ),
    commandFor: (/** @type {string} */ text) => (text === made.text && text ? made.command : null),
  };
}
