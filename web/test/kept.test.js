// No work is lost.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { asJson, becomes, bench, flow, inProject, own, painted, press, save } from "./steps.js";
import { sees, startSaving, startServer, stopServer, textBox } from "./steps.js";
import { clickBoard, open } from "./workbench.js";

const MAZE = "valve grid\n\n╶@ ─ ┐\n\n╶  ─ ┘\n";
const fixedValves = async (page) =>
  asJson(await save(page, "Puzzle")).junctions.flatMap((it, at) => (it.max_spin === 1 ? at : []));

flow("undo takes back turns, Solve and Start again", "Play", null, async (page) => {
  /** The board, once its water is drawn. */
  const board = async () => {
    await page.locator(".verdict:not(.stale) .headline").waitFor();
    return painted(page);
  };
  const boards = [await board()];
  await clickBoard(page, 7, [1, 1]);
  boards.push(await board());
  await press(page, "Solve");
  await sees(page, "✓ Solved");
  boards.push(await board());
  assert.equal(new Set(boards).size, 3);
  await press(page, "Start again");
  await becomes(board, boards[0]);
  for (const earlier of boards.toReversed()) {
    await press(page, "Undo");
    await becomes(board, earlier);
  }
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
  await press(page, "Redo");
  await open(page, "Puzzle");
  await textBox(page).fill(MAZE);
  await press(page, "Undo");
  await open(page, "Play");
  await becomes(board, boards[1]);
});

flow("no tab overwrites another's work", "Design", MAZE, async (design) => {
  const visit = async (view) => {
    const page = await design.context().newPage();
    await page.goto(design.url().replace("design", view));
    return page;
  };
  const play = await visit("play");
  await sees(play, "--spins 0,0,0,0,0,0");
  await press(design, "Fix");
  await clickBoard(design, 3, [2, 0]);
  await clickBoard(play, 3, [0, 1]);
  await sees(play, "--spins 0,0,0,1,0,0");
  await Promise.all([design.reload(), play.reload()]);
  await sees(play, "--spins 0,0,0,1,0,0");
  assert.deepEqual(await fixedValves(design), [2]);
  assert.deepEqual(await fixedValves(play), []);

  const later = await visit("puzzle");
  await Promise.all([design.close(), play.close()]);
  assert.deepEqual(await fixedValves(later), [2]);
  await later.locator(".row", { hasText: "a game" }).getByText("Open").click();
  await open(later, "Play");
  await sees(later, "--spins 0,0,0,1,0,0");
});

flow("a design is kept without the server, which it says", "Design", MAZE, async (page) => {
  await sees(page, "are forced");
  await stopServer(page);
  await press(page, "Fix");
  await clickBoard(page, 3, [2, 0]);
  await clickBoard(page, 3, [2, 1]);
  await sees(page, "server does not answer");
  const [error, footer] = await Promise.all(
    [page.getByText("server does not answer"), page.locator("footer")].map((it) =>
      it.boundingBox(),
    ),
  );
  assert.ok(error.y + error.height < footer.y);
  await page.reload();
  await sees(page, "server does not answer");
  await startServer(page);
  await press(page, "Try again");
  await sees(page, "1 solution");
  assert.deepEqual(await fixedValves(page), [2, 5]);
});

flow("an edit keeps a board's goal", "Puzzle", "┏┓\n┗┛", async (page) => {
  await page.getByLabel("goal").selectOption("loop");
  await open(page, "Design");
  await press(page, "Fix");
  await clickBoard(page, 2, [0, 0]);
  await sees(page, "of the 3 valves");
  assert.equal(asJson(await save(page, "Puzzle")).goal, "loop");
});

flow("the last key before a reload is kept", "Puzzle", "12\n34", async (page) => {
  const reloaded = page.waitForEvent("load");
  await textBox(page).evaluate((text) => {
    text.focus();
    document.execCommand("insertText", false, "\n56");
    location.reload();
  });
  await reloaded;
  await becomes(() => textBox(page).inputValue(), "12\n34\n56");
});

flow("a corrected file opens again", "Puzzle", null, async (page) => {
  const path = join(bench.folder, "city.txt");
  for (const text of ["12\n3", "12\n34"]) {
    writeFileSync(path, text);
    await page.locator("[type=file]").setInputFiles(path);
    await becomes(() => textBox(page).inputValue(), text);
    // A browser reports no change while the control still holds that file.
    assert.equal(await page.locator("[type=file]").inputValue(), "");
  }
});

flow("a rule is typed while another takes effect", "Puzzle", "12\n34", async (page) => {
  const [least, most] = [page.getByLabel("min run"), page.getByLabel("max run")];
  await most.fill("5");
  await least.fill("2");
  await page.keyboard.press("Tab");
  await sees(page, "--max-run 5 --min-run 2");
  await page.locator(".picture:not(.dimmed)").waitFor();
  await page.keyboard.type("10");
  assert.equal(await most.inputValue(), "10");
  assert.match(await save(page, "Picture"), /runs of 2 to 10/);
});

flow("two downloads both arrive", "Clauses", own("crucible/small.txt"), async (page) => {
  await sees(page, /variables and/);
  const [names, held] = [[], []];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await page.route("**/api/job", (route) => held.push(route));
  await startSaving(page, "CNF");
  await startSaving(page, "Result");
  await open(page, "Compare");
  await becomes(() => held.length, 2);
  await Promise.all(held.map((route) => route.continue()));
  await becomes(() => names.toSorted(), ["puzzle.cnf", "result.json"]);
});

flow("a comparison outlasts its view", "Compare", own("crucible/small.txt"), async (page) => {
  await page.getByLabel("whole").uncheck();
  await press(page, "Run");
  await sees(page, "All 2 that finished agree");
  const table = await page.locator("tbody").innerText();
  await open(page, "Puzzle");
  await page.reload();
  await open(page, "Compare");
  assert.equal(await page.locator("tbody").innerText(), table);
  assert.equal(await page.getByLabel("whole").isChecked(), false);
  await page.locator(".route svg").waitFor();
});

for (const name of ["design", "boxes", "dials"]) {
  const stored = JSON.parse(inProject(`tests/stored/format-2/workbench/${name}.json`));
  const { draft, game } = JSON.parse(stored.puzzlesat);
  const steps = async (page) => {
    assert.equal(await save(page, "Puzzle"), draft.text);
    await sees(page, new RegExp(`--(spins|turns) ${game.values.join()}`));
    await sees(page, { design: "✓ Solved", boxes: "Not solved", dials: /, not 40/ }[name]);
    await page.getByRole("button", { name: "Solve" }).click();
    await sees(page, `--lock ${game.locked.map((at) => `${at}=${game.values[at]}`).join()}`);
  };
  flow(`the ${name} that an earlier release kept opens`, "Play", null, steps, { stored });
}
