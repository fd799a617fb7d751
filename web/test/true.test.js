// All that is shown is true.

import assert from "node:assert/strict";
import { asJson, becomes, bench, copied, flow, hasColour, own, press, save } from "./steps.js";
import { sees, startSaving, stopServer, textBox } from "./steps.js";
import { clickBoard, open } from "./workbench.js";

/** It has one solution, in which the elbow at the top right is turned. */
const MAZE = "valve grid\n\n╶@ ─ └\n\n╶  ─ ┘\n";

const valley = own("blizzard/small.txt");
flow("the blizzards keep the walker's time", "Compare", valley, async (page) => {
  await press(page, "Run");
  const slider = page.getByRole("slider");
  const rows = valley.trim().split("\n");
  const [width, height] = [rows[0].length - 2, rows.length - 2];
  for (const minute of [1, 4, 7]) {
    await slider.fill(String(minute));
    const slides = () =>
      page.locator("[id^=wind]").evaluateAll((winds) =>
        winds.map(({ parentNode }) => {
          const { e, f } = parentNode.parentNode
            .getScreenCTM()
            .inverse()
            .multiply(parentNode.getScreenCTM());
          return Math.round(100 * Math.hypot(e, f)) / 100;
        }),
      );
    await becomes(
      slides,
      [height, width, height, width].map((lap) => minute % lap),
    );
  }
});

flow("a pasted puzzle starts without rules", "Puzzle", own("dials/wooden.txt"), async (page) => {
  await page.getByLabel("target").fill("40");
  await textBox(page).press("Control+End");
  await textBox(page).press("Enter");
  assert.match(await save(page, "Picture"), /sum to 40/);
  await textBox(page).fill("target 5\n\ndial 1\n2 3\n\ndial 2\n3 2\n");
  assert.match(await save(page, "Picture"), /sum to 5/);
  assert.equal(await page.getByLabel("target").inputValue(), "");
});

flow("no verdict stays over a changed board", "Play", MAZE, async (page) => {
  await press(page, "Solve");
  await sees(page, "✓ Solved");
  assert.ok(await hasColour(page, 3, "water", [1, 1], 0.1));
  await stopServer(page);
  await clickBoard(page, 3, [2, 0]);
  await sees(page, "Not checked");
  assert.equal(await page.getByText("✓ Solved").count(), 0);
  assert.equal(await hasColour(page, 3, "water", [1, 1], 0.1), false);
});

flow("no count stays over a changed board", "Design", MAZE, async (page) => {
  await sees(page, "are forced");
  assert.ok(await hasColour(page, 3, "good", [1, 1], 0.5));
  await stopServer(page);
  await clickBoard(page, 3, [0.4, 0]);
  await sees(page, "Not counted");
  assert.equal(await page.getByText("1 solution").count(), 0);
  assert.equal(await hasColour(page, 3, "good", [1, 1], 0.5), false);
});

flow(
  "an answer that is not there is not saved",
  "Clauses",
  "valve grid\n\n╶@ . ╴",
  async (page) => {
    const names = [];
    page.on("download", (download) => names.push(download.suggestedFilename()));
    await startSaving(page, "Answer's picture");
    await sees(page, "solution.svg was not saved. There is no solution.");
    assert.equal(JSON.parse(await save(page, "Result")).status, "unsolvable");
    await sees(page, "result.json says that there is no solution.");

    // This encoding takes minutes on any machine.
    await page.route("**/api/job", (route) => {
      const request = route.request().postDataJSON();
      const method = request.job === "solve" ? { encoding: "textbook" } : {};
      return route.continue({ postData: { ...request, ...method } });
    });
    await page.goto(await bench.serve("--timeout", "5"));
    await textBox(page).fill(own("dials/large-ten-dials.json"));
    await open(page, "Clauses");
    await startSaving(page, "Result");
    await startSaving(page, "Answer's picture");
    await sees(page, /result.json was not saved.*time/i);
    await sees(page, /solution.svg was not saved.*time/i);
    assert.deepEqual(names, ["result.json"]);
  },
);

flow("a tile is fixed as it is shown", "Design", MAZE, async (page) => {
  await press(page, "Next solution ›");
  await sees(page, "Showing solution 1");
  await press(page, "Fix");
  await clickBoard(page, 3, [2, 0]);
  await sees(page, "5 of the 5 valves");
  assert.match(await save(page, "Puzzle"), /┐!/);
});

const fed = "valve grid\n\n╶@ ─ ┐\n\n╶? ─ ┘\n\nsource: right\n";
flow("goals and the source's side are drawn, and kept", "Design", fed, async (page) => {
  await sees(page, "are forced");
  const hasDrop = (column) => hasColour(page, 3, "water", [column + 0.33, 0.7], 0.05);
  assert.deepEqual([await hasDrop(0), await hasDrop(1)], [true, false]);
  assert.ok(await hasColour(page, 3, "water", [0.32, 0], 0.03));
  const picture = await save(page, "Picture");
  assert.equal(/class="drop" d="([^"]*)/.exec(picture)[1].match(/M/g).length, 1);
  assert.match(picture, /class="feed"/);
  await press(page, "Source");
  await clickBoard(page, 3, [0, 0]);
  assert.deepEqual(asJson(await save(page, "Puzzle")).source, [0, 1]);
  await press(page, "Feed");
  await clickBoard(page, 3, [0, 0.4]);
  assert.deepEqual(asJson(await save(page, "Puzzle")).source, [0, 2]);
});

const forked = "valve grid\n\n╶ * ╶@ * ╴\n\n╶   ─    ╴\n";
flow("a conflict marks its sprinklers, and names their tiles", "Design", forked, async (page) => {
  await sees(page, "the sprinkler between row 0, column 0 and row 0, column 1");
  await sees(page, "the sprinkler between row 0, column 1 and row 0, column 2");
  const isMarked = (point, reach) => hasColour(page, 3, "mark", point, reach);
  assert.deepEqual([await isMarked([0.5, 0], 0.3), await isMarked([1.5, 0], 0.3)], [true, true]);
  assert.equal(await isMarked([-0.35, 0], 0.14), false);
});

flow("the command runs as it is copied", "Compare", "12\n34", async (page) => {
  const methods = async () => {
    const command = (await copied(page)).replace("compare", "compare --json");
    return bench
      .shell(command)
      .match(/"engine": ?"\w+"/g)
      .map((it) => it.match(/\w+/g)[1]);
  };
  await page.getByLabel("whole").uncheck();
  assert.deepEqual((await methods()).toSorted(), ["sat", "search"]);
  await page.getByLabel("varisat").uncheck();
  assert.deepEqual(await methods(), ["search"]);
  await save(page, "Puzzle");
  assert.equal(await copied(page), "puzzlesat compare puzzle.txt --engine search");
  await page.getByLabel("search").uncheck();
  assert.ok(await page.getByRole("button", { name: "Run" }).isDisabled());
  assert.equal(await page.locator("#command code").count(), 0);
});

flow("bad numbers are named as the page labels them", "Puzzle", "12\n34", async (page) => {
  for (const seed of ["-1", "1.5", "1e30"]) {
    await page.getByLabel("seed").fill(seed);
    await press(page, "Generate");
    await sees(page, "“seed” must be a whole number from 0 to");
  }
  assert.equal(await textBox(page).inputValue(), "12\n34");
  await page.getByLabel("min run").fill("9");
  await sees(page, /“min run”.*“max run”/);
  await press(page, "Undo");
  await open(page, "Clauses");
  await page.getByLabel("bound").fill("-3");
  await page.keyboard.press("Enter");
  await sees(page, "“bound” must be a whole number from 0 to");
  assert.equal(await page.locator("details pre").count(), 0);
});
