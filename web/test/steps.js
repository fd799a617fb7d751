// What the tests do on the page, and how they look at it. With SHOTS set to a folder, each test
// leaves a picture.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PATIENCE, openBench } from "./workbench.js";

export const bench = await openBench();
after(() => bench.close());

export const inProject = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");
export const own = (name) => inProject(`puzzles/${name}`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** Waits for text that is shown, and is about the present state. */
export const sees = (page, text) =>
  page.getByText(text).and(page.locator(":visible:not(.stale, .stale *)")).first().waitFor();
export const textBox = (page) => page.getByLabel("The puzzle's text");

/** A test of one page, which must raise no error and break no rule of its security policy. */
export function flow(name, view, text, steps, options) {
  test(name, async () => {
    const page = await bench.visit(view, text, { reducedMotion: "reduce", ...options });
    try {
      await steps(page);
      const isOffline = (complaint) => complaint.includes("ERR_CONNECTION_REFUSED");
      assert.deepEqual(
        page.complaints.filter((it) => !isOffline(it)),
        [],
      );
    } finally {
      const path = process.env.SHOTS && join(process.env.SHOTS, `${name.replace(/\W+/g, "-")}.png`);
      if (path && !page.isClosed()) await page.screenshot({ path, animations: "disabled" });
      await page.context().close();
    }
  });
}

/** Waits until `look` gives what is expected. */
export async function becomes(look, expected) {
  for (const start = Date.now(); ; await setTimeout(100)) {
    try {
      return assert.deepEqual(await look(), expected);
    } catch (failure) {
      if (Date.now() - start > PATIENCE) throw failure;
    }
  }
}

export const stopServer = (page) =>
  page.route("**/api/job", (route) => route.abort("connectionrefused"));
export const startServer = (page) => page.unroute("**/api/job");

/** Presses a button that saves a file, opening the menu if it is there. */
export async function startSaving(page, label) {
  if (/^(Puzzle|Picture|Answer)/.test(label)) await page.locator(".menu summary").click();
  await press(page, label);
}

/** Saves a file into the bench's folder, and gives its text. */
export async function save(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), startSaving(page, label)]);
  const path = join(bench.folder, download.suggestedFilename());
  await download.saveAs(path);
  return readFileSync(path, "utf8");
}

/** A maze in its JSON form. */
export function asJson(text) {
  writeFileSync(join(bench.folder, "any.txt"), text);
  return JSON.parse(bench.run("show", "any.txt", "--json"));
}

/** What the footer's button copies. */
export async function copied(page) {
  await page.getByRole("button", { name: /^Copy/ }).click();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** The board as it is painted. */
export const painted = (page) => page.locator(".board").evaluate((canvas) => canvas.toDataURL());

/**
 * Whether a board that is `side` tiles wide has a colour of the style sheet's within `reach` of a
 * point. Both are in tiles, from the middle of the first.
 */
export const hasColour = (page, side, name, point, reach) =>
  page.locator(".board").evaluate(
    (canvas, [side, name, point, reach]) => {
      canvas.style.color = `var(--${name})`;
      const colour = getComputedStyle(canvas).color.match(/\d+/g).map(Number);
      const tile = canvas.width / side;
      const [left, top] = point.map((at) => (at + 0.5 - reach) * tile);
      const size = 2 * reach * tile;
      const { data } = canvas.getContext("2d").getImageData(left, top, size, size);
      return data.some(
        (_, at) => at % 4 === 0 && colour.every((it, part) => data[at + part] === it),
      );
    },
    [side, name, point, reach],
  );
