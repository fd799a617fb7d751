// Bringing a puzzle: typed, from a file, an example, generated or from another tab.

import { PUZZLE, ruleFlags, showCommand } from "../command.js";
import { box, button, card, element, field, fill, note, notify } from "../dom.js";
import { onTyping, select, wholeNumber } from "../dom.js";
import { JobError, Lane, describe, pointAt } from "../jobs.js";
import { showImage } from "../picture.js";
import { discard, otherBenches } from "../storage.js";
import { draft, editDraft, example, readings, replaceDraft, setup } from "../store.js";
import { rulesCard } from "./rules.js";

const MOST_FILE_BYTES = 4 << 20;
const UNNAMED = "puzzle.txt";

/** @type {Record<string, string>} */
const SIZES = {
  valves: "7x7",
  dials: "5x12x4",
  cards: "6",
  blizzard: "12x6",
  crucible: "13x13",
  elevator: "4",
};

const opening = new Lane("Opening", {
  onStop: (cause) => notify(`The file was not opened. ${describe(cause)}`),
  isLasting: true,
});

/**
 * The library turns the bytes into text, as it does for the command.
 * @param {File} file
 */
export function openFile(file) {
  opening.run(async (ask) => {
    if (file.size > MOST_FILE_BYTES) throw new Error("the workbench opens files of up to 4 MiB");
    const bytes = [...new Uint8Array(await file.arrayBuffer())];
    const text = await ask({ open: { bytes } }, { text: "" });
    replaceDraft({ name: file.name, text, kind: null, rules: {}, hasFile: true });
  });
}

/** Text that takes the place of all that was there is another puzzle, and starts without rules. */
function textBox() {
  const label = "The puzzle's text";
  const text = element("textarea", { ariaLabel: label, spellcheck: false, wrap: "off" });
  let replacesAll = false;
  text.onbeforeinput = () => {
    const { value, selectionStart, selectionEnd } = text;
    const unselected = value.slice(0, selectionStart) + value.slice(selectionEnd);
    replacesAll = value.trim() !== "" && unselected.trim() === "";
  };
  onTyping(text, (edit) => {
    const typed = { name: UNNAMED, text: text.value, hasFile: false, isUntidy: false };
    if (replacesAll || text.value === "") replaceDraft({ ...typed, kind: null, rules: {} }, edit);
    else editDraft(typed, edit);
  });
  return text;
}

/** @returns {import("../main.js").View} */
export function puzzleView() {
  const [text, verdict, picture] = [textBox(), element("div", { role: "status" }), box("picture")];
  const [drawing, generating, rules] = [new Lane("Drawing"), generator(), rulesCard()];
  const file = element("input", { type: "file", hidden: true });
  file.onchange = () => {
    if (file.files?.[0]) openFile(file.files[0]);
    // Otherwise the same file could not be picked again.
    file.value = "";
  };
  const examples = select(["Pick an example…", ...setup.examples.map(({ name }) => name)], {
    ariaLabel: "Examples",
    onchange: () => examples.selectedIndex > 0 && replaceDraft(example(examples.selectedIndex - 1)),
    onblur: () => (examples.selectedIndex = 0),
  });
  const open = button("Open a file…", () => file.click());
  const bring = box("row", examples, open, file, note("or paste, type or drop one"));
  const showText = () => text.value !== draft().text && (text.value = draft().text);

  return {
    element: box(
      "split even",
      box("stack", card("Text", bring, text, verdict), generating.element, otherWork()),
      box("stack", rules.element, card("Picture", picture, drawing.problem)),
    ),
    outdate() {
      showText();
      rules.show();
      verdict.classList.add("stale");
      picture.classList.add("dimmed");
      const generated = generating.command();
      if (generated) showCommand(...generated);
      else showCommand("show", PUZZLE, "--svg", "puzzle.svg");
    },
    show(puzzle) {
      showText();
      verdict.classList.remove("stale");
      text.ariaInvalid = String(puzzle instanceof JobError && !puzzle.isOffline);
      if (puzzle instanceof JobError) {
        // Only an error in the text: while a rule is being typed, its control must stay put.
        if (puzzle.place) rules.forgetKind();
        return fill(verdict, pointAt(puzzle, text));
      }
      rules.show(puzzle);
      const warnings = puzzle.warnings.map((warning) => note(describe(warning)));
      fill(verdict, note(`✓ Read as ${puzzle.kind}.`, "good"), ...warnings);
      drawing.run(async (ask) => {
        showImage(picture, await ask({ show: {} }), `The ${puzzle.kind} puzzle`);
        picture.classList.remove("dimmed");
      });
    },
  };
}

/** What other tabs have kept, whether or not they are still open. */
function otherWork() {
  const rows = otherBenches().map(({ key, bench }) => {
    const { draft, game, conditions, moves, comparison, kept } = bench;
    const facts = [draft.name, game && "a game", kept && new Date(kept).toLocaleString()];
    const remove = async () =>
      (await discard(key)) ? row.remove() : notify("That work is open in another tab.");
    const row = box(
      "row",
      button("Open", () => replaceDraft(draft, {}, { game, conditions, moves, comparison })),
      button("Delete", remove),
      note(facts.filter(Boolean).join(", "), ""),
    );
    return row;
  });
  return rows.length > 0 && card("Work in other tabs, open or closed", ...rows);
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
  const kinds = setup.kinds.map(({ name }) => name).filter((name) => name in SIZES);
  const kind = select(kinds, { value: "valves", onchange: () => (size.value = SIZES[kind.value]) });
  const grade = select(["any", "unique", "easy", "medium", "hard", "unsolvable"]);
  /** @type {WeakMap<import("../store.js").Draft, string[]>} */
  const commands = new WeakMap();
  const generate = () =>
    lane.run(async (ask) => {
      const wanted = WANTED[grade.value] ?? {
        recipe: { difficulty: grade.value },
        flags: ["--difficulty", grade.value],
      };
      const recipe = {
        kind: kind.value,
        size: size.value,
        seed: wholeNumber(seed, "seed") ?? 0,
        tiles: kind.value === "valves",
        ...wanted.recipe,
      };
      const rules = readings.get(draft())?.kind === recipe.kind ? draft().rules : {};
      const text = await ask({ generate: recipe }, { text: "", rules });
      const made = { name: UNNAMED, text, kind: null, rules };
      commands.set(made, [
        ...["generate", recipe.kind, "--size", recipe.size, "--seed", String(recipe.seed)],
        ...(recipe.tiles ? ["--tiles"] : []),
        ...[...wanted.flags, ...ruleFlags(rules), "-o", UNNAMED],
      ]);
      replaceDraft(made);
    });
  const controls = box(
    "row",
    field("puzzle", kind),
    field("size", size),
    field("seed", seed),
    field("solutions", grade),
    button("Generate", generate, { className: "primary" }),
  );
  return {
    element: card("Generate", controls, lane.problem),
    command: () => commands.get(draft()),
  };
}
