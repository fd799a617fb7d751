// Playing on pictures, drawing, and having every control in reach.

import assert from "node:assert/strict";
import { asJson, becomes, bench, flow, hasColour, own, press, save } from "./steps.js";
import { sees, textBox } from "./steps.js";
import { clickBoard, onBoard, open } from "./workbench.js";

const VIEWS = ["Puzzle", "Design", "Play", "What if", "Compare", "Clauses"];
const circle = (page, choice) => page.locator(`[data-choice="${choice}"]`);
const drawn = async (page) => {
  await page.locator(".verdict:not(.stale) .headline").waitFor();
  return page.locator(".picture").innerHTML();
};

flow("files are saved from every view", "Puzzle", own("valves/garden.json"), async (page) => {
  for (const view of VIEWS) {
    await open(page, view);
    assert.equal(await save(page, "Puzzle"), own("valves/garden.json"));
  }
  assert.equal(await save(page, "Picture"), bench.run("show", "puzzle.txt", "--svg", "-"));
  assert.match(await save(page, "Answer's picture"), /(\d+) of \1 sprinklers hit/);
});

const hexagons = bench.run("generate", "valves", "--hexagonal", "--size", "4x3");
for (const [name, text, choice] of [
  ["any maze", own("valves/smallest.json"), 1],
  ["a hexagonal board", hexagons, 5],
  ["a stack of dials", own("dials/wooden.txt"), 2],
]) {
  flow(`${name} is played on its picture`, "Play", text, async (page) => {
    const before = await drawn(page);
    await circle(page, choice).click();
    await sees(page, new RegExp(`--(spins|turns) (0,){${choice}}1\\b`));
    assert.notEqual(await drawn(page), before);
    await circle(page, choice).click({ modifiers: ["Shift"] });
    await becomes(() => drawn(page), before);
    await press(page, "Hint");
    const advice = page.getByRole("button", { name: /^Set / });
    await advice.waitFor();
    const marked = await page.locator(".marked").getAttribute("data-choice");
    await advice.click();
    assert.equal(await page.locator(".locked").getAttribute("data-choice"), marked);
  });
}

flow("cards are swapped, flipped and solved", "Play", own("cards/six.json"), async (page) => {
  const { cards } = JSON.parse(own("cards/six.json"));
  for (const slot of [0, 2, 2, 2]) await circle(page, slot).click();
  await becomes(async () => (await drawn(page)).includes(`2: ${cards[0].name} flipped`), true);
  assert.ok((await drawn(page)).includes(`0: ${cards[2].name}`));
  await press(page, "Solve");
  await sees(page, "✓ Solved");
});

flow("a hint passes over what is right, and marks its valve", "Play", null, async (page) => {
  await press(page, "Solve");
  await sees(page, "✓ Solved");
  await press(page, "Hint");
  await sees(page, "Every valve is right.");
  await clickBoard(page, 7, [1, 1]);
  await press(page, "Hint");
  await sees(page, /^Set valve 8 to/);
  assert.ok(await hasColour(page, 7, "mark", [1, 1], 0.5));
  await page.getByRole("button", { name: /^Set / }).click();
  await sees(page, "✓ Solved");
});

const phone = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
flow(
  "a phone locks a tile, and sees a hint's button",
  "Play",
  null,
  async (page) => {
    await sees(page, "Not solved yet");
    await page.getByRole("button", { name: "Lock" }).tap();
    await page.touchscreen.tap(...(await onBoard(page, 7, [1, 1])));
    await becomes(() => hasColour(page, 7, "line", [1, 1], 0.4), true);
    await page.getByRole("button", { name: "Hint" }).tap();
    const advice = page.getByRole("button", { name: /^(Set|Unlock) / });
    await advice.waitFor();
    const [place, footer] = [
      await advice.boundingBox(),
      await page.locator("footer").boundingBox(),
    ];
    assert.ok(place.y + place.height <= footer.y + 1);
  },
  phone,
);

const draft = bench.run("generate", "valves", "--tiles", "--size", "7x7", "--seed", "3");
flow("Make unique marks what it changed", "Design", draft, async (page) => {
  await press(page, "Make unique");
  await sees(page, "1 solution: unique");
  const { pipes } = asJson(await save(page, "Puzzle"));
  const walls = asJson(draft).pipes.filter((pipe) => !pipes.some((it) => `${it}` === `${pipe}`));
  assert.ok(walls.length > 0);
  for (const [[from], [to]] of walls) {
    const middle = [((from % 7) + (to % 7)) / 2, (Math.floor(from / 7) + Math.floor(to / 7)) / 2];
    assert.ok(await hasColour(page, 7, "mark", middle, 0.3));
  }
});

flow("a drag draws a pipe, on a board that need not all be wet", "Design", null, async (page) => {
  await page.getByLabel("width").fill("3");
  await page.getByLabel("height").fill("3");
  await press(page, "Start empty");
  await page.getByLabel("Every tile must get water").uncheck();
  await sees(page, "0 of the 0 valves");
  assert.equal(await page.getByLabel("Every tile must get water").isChecked(), false);
  const empty = await save(page, "Puzzle");
  await page.mouse.move(...(await onBoard(page, 3, [0, 1])));
  await page.mouse.down();
  await page.mouse.move(...(await onBoard(page, 3, [2, 1])));
  await page.mouse.move(...(await onBoard(page, 3, [2, 2])));
  await page.mouse.up();
  await sees(page, "of the 4 valves");
  const maze = await save(page, "Puzzle");
  assert.match(maze, /╶ +─@ +┐[^]*╵/);
  assert.equal(asJson(maze).reach, undefined);
  await press(page, "Undo");
  assert.equal(await save(page, "Puzzle"), empty);
});

const long = `${"123\n".repeat(150)}12\n${"123\n".repeat(150)}`;
flow("Go to line scrolls there", "Puzzle", long, async (page) => {
  await press(page, "Go to line 151");
  const [first, last] = await textBox(page).evaluate((it) =>
    [0, it.clientHeight].map((below) => (302 * (it.scrollTop + below)) / it.scrollHeight),
  );
  assert.ok(first < 150 && last > 151, `lines ${first} to ${last}`);
});

flow("Design shows a maze's typo", "Design", "valve grid\n\n╶@ ─ ╴\n\n╶  Q ╴", async (page) => {
  await sees(page, /Line 5, column 4/);
  assert.match(await page.locator("main pre").innerText(), /Q/);
});

flow("every control is in view at 1280x800", "Puzzle", null, async (page) => {
  const ready = ["Read as", "are forced", "Not solved", "A solution", "Each runs", "variables and"];
  for (const [index, view] of VIEWS.entries()) {
    await open(page, view);
    await sees(page, ready[index]);
    const { y: footer } = await page.locator("footer").boundingBox();
    const covered = await page
      .locator("main :is(button, input, select, textarea, canvas)")
      .evaluateAll(
        (all, y) => all.filter((it) => it.getBoundingClientRect().bottom > y).length,
        footer,
      );
    assert.equal(covered, 0, view);
  }
});
