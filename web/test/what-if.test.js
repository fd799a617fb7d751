// Conditions, best routes and routes of one's own.

import assert from "node:assert/strict";
import { becomes, bench, copied, flow, own, press, save, sees } from "./steps.js";
import { clickCell, open } from "./workbench.js";

/** The two best routes go round the 9, and lose 4. */
const CITY = "111\n191\n111";
const side = (page, title) => page.locator(".route", { hasText: title });
const title = (card) => card.locator(".picture:not(.dimmed) svg > title").textContent();
const marks = (card, kind) => card.locator(`.mark.${kind}`).getAttribute("d");

flow("clicked cells change the route, beside the old one", "What if", CITY, async (page) => {
  const [before, after] = [side(page, "Without conditions"), side(page, "With the conditions")];
  await clickCell(page, [1, 1]);
  await becomes(async () => (await title(after)).endsWith(": 12 heat lost"), true);
  assert.match(await title(before), /: 4 heat lost/);
  assert.match(await marks(after, "required"), /^M1 1m/);
  await becomes(() => page.locator(".efforts tbody tr", { hasText: /\d [µm]?s/ }).count(), 4);
  assert.match(await save(page, "Answer's picture"), /12 heat lost/);

  await clickCell(page, [1, 1]);
  await press(page, "Forbid");
  await clickCell(page, [0, 1]);
  await becomes(() => after.locator('path[d="M0 0L0 2L2 2"]').count(), 2);
  assert.match(await marks(after, "forbidden"), /^M1 0m/);
  assert.match(bench.shell(await copied(page)), /\b4 heat/);
  await clickCell(page, [1, 0]);
  await sees(page, "✗ No solution");
  await page.locator(".problem", { hasText: "not visits(1, 0)" }).waitFor();
  await press(page, "Undo");
  await page.reload();
  assert.equal(await page.getByLabel("Conditions").inputValue(), "not visits(0, 1)");
});

flow("a valley's cells are clicked too", "What if", own("blizzard/small.txt"), async (page) => {
  await clickCell(page, [5, 1]);
  const { cost } = JSON.parse(bench.shell((await copied(page)).replace("solve", "solve --json")));
  const after = side(page, "With the conditions");
  await becomes(async () => (await title(after)).endsWith(`in ${cost} minutes`), true);
  assert.equal(await page.getByLabel("Conditions").inputValue(), "visits(5, 1)");
  assert.ok(!(await title(side(page, "Without conditions"))).endsWith(`in ${cost} minutes`));
});

flow("a typed condition is checked and met", "What if", own("dials/many.txt"), async (page) => {
  await page.getByLabel("Conditions").fill("# a comment\nturn(0, 0) and");
  await sees(page, /Line 2, column/);
  await page.getByLabel("Conditions").fill("not turn(0, 0)");
  const after = side(page, "With the conditions");
  await after.getByText("✓ A solution").waitFor();
  await after
    .getByText(/dial 1.*, turn [1-9]/)
    .first()
    .waitFor();
});

flow("the best cells are shaded, and a route is judged", "What if", CITY, async (page) => {
  await page.getByLabel("Shade the cells").check();
  await sees(page, "2 best routes");
  const shaded = await marks(side(page, "Without conditions"), "best");
  assert.equal(shaded.match(/M/g).length, 8);
  assert.ok(!shaded.includes("M1 1m"));
  await page.getByLabel("Your route").fill(">>>");
  await side(page, "Your route").locator(".problem").waitFor();
  await page.getByLabel("Your route").fill(">v>v");
  await sees(page, "Move 2 lost the optimum of 4.");
  await open(page, "Puzzle");
  await open(page, "What if");
  await side(page, "Your route").locator('circle[cx="1"][cy="0"]').first().waitFor();
});
