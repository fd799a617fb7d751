// Saving files. Each has a job of its own, which goes on whatever else the user does meanwhile.

import { PUZZLE, refreshCommand, repeated, showCommand } from "./command.js";
import { box, button, download, element, notify } from "./dom.js";
import { Lane, describe } from "./jobs.js";
import { amend, draft } from "./store.js";

/**
 * @param {string} name
 * @param {(ask: import("./jobs.js").Ask) => Promise<BlobPart>} make
 */
export function save(name, make) {
  const onStop = (/** @type {unknown} */ cause) =>
    notify(`${name} was not saved. ${describe(cause)}`);
  const lane = new Lane(`Preparing ${name}`, { onStop, isLasting: true });
  lane.run(async (ask) => download(name, await make(ask)));
}

function savePuzzle() {
  const name = draft().name.replace(/.*[/\\]/, "");
  download(name, draft().text);
  // The file holds the text as it is now, so that must not be tidied afterwards.
  amend(draft(), { name, hasFile: true, isUntidy: false });
  refreshCommand();
}

function savePicture() {
  showCommand("show", PUZZLE, "--svg", "puzzle.svg");
  save("puzzle.svg", (ask) => ask({ show: {} }));
}

/** @param {string[]} where */
function saveAnswer(where) {
  showCommand("solve", PUZZLE, ...repeated("--where", where), "--svg", "solution.svg");
  save("solution.svg", async (ask) => {
    const { status, solution, reason } = await ask("solve", { where });
    if (!solution) throw new Error(status === "unsolvable" ? "there is no solution" : reason);
    return ask({ show: { solution } });
  });
}

/** @param {() => string[]} conditions Those that the answer is to meet. */
export function saveMenu(conditions) {
  const files = box(
    "card",
    button("Puzzle", savePuzzle),
    button("Picture", savePicture),
    button("Answer's picture", () => saveAnswer(conditions())),
  );
  const summary = element("summary", {}, "Save");
  const menu = element("details", { className: "menu" }, summary, files);
  addEventListener("click", ({ target }) => target !== summary && (menu.open = false));
  addEventListener("keydown", ({ key }) => key === "Escape" && (menu.open = false));
  return menu;
}
