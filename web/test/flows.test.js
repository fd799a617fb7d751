// The main flows, as a person goes through them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bench, flow, own, press, save, sees } from "./steps.js";
import { clickBoard, open } from "./workbench.js";

flow("an error points at its line and keeps the text", "Puzzle", "123\n45\n678", async (page) => {
  await press(page, "Go to line 2");
  const text = page.getByLabel("The puzzle's text");
  assert.equal(await text.inputValue(), "123\n45\n678");
  assert.equal(
    await text.evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)),
    "45",
  );
});

flow("a puzzle is opened, picked or generated, under rules", "Puzzle", null, async (page) => {
  const buffer = Buffer.from("\ufeff12\r\n34\r\n", "utf16le");
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "my map.txt", mimeType: "text/plain", buffer });
  await sees(page, "Read as crucible");
  await page.getByLabel("max run").fill("7");
  await page.keyboard.press("Enter");
  await sees(page, "puzzlesat show 'my map.txt' --max-run 7");
  await page.getByLabel("Examples").selectOption("dials/wooden.txt");
  await sees(page, "Read as dials");
  await press(page, "Generate");
  await sees(page, "puzzlesat generate valves --size 7x7 --seed 1 --tiles");
  const generated = bench.run("generate", "valves", "--size", "7x7", "--seed", "1", "--tiles");
  assert.equal(await page.getByLabel("The puzzle's text").inputValue(), generated);
});

flow("the count follows a drawing, through undo and a reload", "Design", null, async (page) => {
  await page.getByLabel("width").fill("3");
  await page.getByLabel("height").fill("3");
  await press(page, "Start empty");
  await sees(page, "0 of the 0 valves");
  for (const [x, y] of [
    [0.6, 1],
    [1.4, 1],
    [1, 0.6],
  ])
    await clickBoard(page, 3, [x, y]);
  await sees(page, "4 of the 4 valves that turn are forced");
  await sees(page, "1 solution: unique");
  await press(page, "Wall");
  await clickBoard(page, 3, [1.4, 1]);
  await sees(page, "No solution");
  await page.locator(".board").press("ArrowRight");
  await sees(page, /Row 1, column 2: .*marked/);
  await press(page, "Undo");
  await sees(page, "1 solution: unique");
  await page.keyboard.press("Control+Shift+Z");
  await page.reload();
  await sees(page, "No solution");
});

const draft = bench.run("generate", "valves", "--tiles", "--size", "7x7", "--seed", "3");
flow("a draft is stepped through, made unique and graded", "Design", draft, async (page) => {
  await press(page, "Next solution ›");
  await press(page, "Next solution ›");
  await sees(page, "Showing solution 2");
  await press(page, "Make unique");
  await sees(page, "1 solution: unique");
  await sees(page, "Changed, and marked:");
  await press(page, "Grade");
  await sees(page, /Grade: (easy|medium|hard)/);
  await press(page, "Next solution ›");
  await sees(page, "Showing solution 1");
});

flow("a maze is played by keyboard, with hints", "Play", "╹╹\n┗┗", async (page) => {
  await page.locator(".board").focus();
  await page.keyboard.press("s");
  await sees(page, "Row 0, column 0: valve 0, up, locked");
  await press(page, "Hint");
  await press(page, "Unlock valve 0");
  await press(page, "Hint");
  await sees(page, /Set valve \d to \d and lock it/);
  await page.locator(".board").focus();
  for (const key of ["a", "a", "ArrowRight", "Enter", "Enter", "ArrowDown", "a"])
    await page.keyboard.press(key);
  await sees(page, "✓ Solved");
  await page.reload();
  await sees(page, "✓ Solved");
});

const dark = { colorScheme: "dark" };
flow(
  "a board of Net is turned and locked in the dark",
  "Play",
  null,
  async (page) => {
    await clickBoard(page, 7, [1, 1]);
    await sees(page, "--spins 0,0,0,0,0,0,0,0,1,0");
    await clickBoard(page, 7, [1, 1], { button: "right" });
    await sees(page, /Row 1, column 1: .*locked/);
    await press(page, "Hint");
    await sees(page, /^(Set|Unlock) valve/);
  },
  dark,
);

flow("dials are turned and solved", "Play", own("dials/wooden.txt"), async (page) => {
  await page
    .getByRole("button", { name: /^Turn dial/ })
    .nth(1)
    .click();
  await sees(page, "--turns 1,0,0,0,0");
  await sees(page, /sums to \d+, not 42/);
  await press(page, "Solve");
  await sees(page, "✓ Solved");
});

for (const kind of ["blizzard", "crucible", "elevator"]) {
  const file = kind === "elevator" ? "three-pairs" : "small";
  flow(
    `methods agree on the ${kind}, and its route has steps`,
    "Compare",
    own(`${kind}/${file}.txt`),
    async (page) => {
      await press(page, "Run");
      await sees(page, /All \d that finished agree/);
      await page.getByRole("cell", { name: "whole", exact: true }).waitFor();
      await page.getByRole("slider").fill("6");
      await press(page, "Step on");
      await sees(page, /Step 7 of \d+/);
    },
  );
}

flow(
  "long work shows progress and is cancelled",
  "Compare",
  own("dials/large-ten-dials.json"),
  async (page) => {
    await press(page, "Run");
    await sees(page, /Comparing: \d+ s/);
    await press(page, "Cancel");
    await sees(page, "Cancelled.");
    assert.equal(await page.locator("tbody tr").count(), 0);
  },
);

flow(
  "clauses are read and files downloaded",
  "Clauses",
  own("crucible/small.txt"),
  async (page) => {
    await sees(page, /variables and [\d,]+ clauses/);
    await page.locator("details pre").first().waitFor();
    for (const label of ["Puzzle", "CNF", "WCNF", "Answer's picture", "Result", "Certificate"]) {
      await save(page, label);
    }
    const saved = (name) => readFileSync(join(bench.folder, name), "utf8");
    assert.equal(saved("puzzle.cnf"), bench.run("export", "puzzle.txt"));
    assert.equal(saved("puzzle.wcnf"), bench.run("export", "puzzle.txt", "--format", "wcnf"));
    assert.match(saved("solution.svg"), /^<svg/);
    assert.match(bench.run("verify", "puzzle.txt", "result.json"), /is valid/);
    execFileSync("tar", ["xzf", "certificate.tar.gz", "--strip-components=1"], {
      cwd: bench.folder,
    });
    assert.match(
      bench.run("verify", "puzzle.txt", "result.json", "--proof", "proof"),
      /Proved: optimal/,
    );
  },
);

const markup = "<img src=x onerror=alert(1)>";
const narrow = { viewport: { width: 360, height: 740 } };
flow(
  "names stay text, in a narrow window",
  "Play",
  own("valves/smallest.json").replaceAll("switch", markup),
  async (page) => {
    await sees(page, `valve ${markup}`);
    for (const view of ["Puzzle", "Design", "What if", "Compare", "Clauses", "Play"]) {
      await open(page, view);
      await page.locator("#command code").waitFor();
      await page.locator("main .card:visible").first().waitFor();
      assert.equal(await page.locator("img[src=x]").count(), 0);
      assert.ok(
        await page.evaluate(() =>
          ["html", "main"].every((name) => document.querySelector(name).scrollWidth <= innerWidth),
        ),
        view,
      );
    }
  },
  narrow,
);
