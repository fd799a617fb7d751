// How soon the page answers a click, as rows of docs/benchmarks.md.

import { clickBoard, openBench } from "./workbench.js";

const CLICKS = 21;
const bench = await openBench();

/** From each press of the mouse to the first frame after `selector` has new text. */
async function measure(job, page, selector, target, click) {
  const times = [];
  await page.locator(`${selector}:not(.stale)`).first().waitFor();
  for (let turn = 0; turn < CLICKS; turn++) {
    await page.waitForTimeout(300);
    await page.evaluate((selector) => {
      window.drawn = new Promise((done) => {
        const watch = ({ timeStamp }) => {
          const afterPaint = () => setTimeout(() => done(performance.now() - timeStamp));
          const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(afterPaint);
          });
          observer.observe(document.querySelector(selector), { childList: true });
        };
        addEventListener("mousedown", watch, { once: true, capture: true });
      });
    }, selector);
    await click(turn);
    times.push(await page.evaluate(() => window.drawn));
  }
  times.sort((a, b) => a - b);
  const [median, most] = [times[CLICKS >> 1], times.at(-1)].map(Math.round);
  console.log(
    `| ${job} | ${median} ms | ${most} ms | ${target} ms${median > target ? " **missed**" : ""} |`,
  );
  await page.context().close();
}

const maze = (size) => bench.run("generate", "valves", "--tiles", "--size", size);
console.log("\n| In the workbench | Median | Longest | Target |\n| --- | --- | --- | --- |");
const design = await bench.visit("Design", maze("7x7"));
await measure("The count follows an edit of a 7x7 maze", design, ".headline", 200, (turn) =>
  clickBoard(design, 7, [((turn >> 1) % 6) + 0.4, (turn >> 1) % 7]),
);
const play = await bench.visit("Play", maze("50x50"));
await play.getByRole("button", { name: "Solve" }).click();
await play.getByText("✓ Solved").waitFor();
await measure(
  "A turn on a 50x50 board is drawn, water included",
  play,
  "main [role=status]",
  50,
  (turn) => clickBoard(play, 50, [19 + (turn >> 2), 25]),
);
await bench.close();
