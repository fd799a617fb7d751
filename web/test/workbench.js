// A running workbench, and Chromium to use it with. PUZZLESAT names the program.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const program = resolve(process.env.PUZZLESAT ?? "../target/release/puzzlesat");

/** Every wait is for something to happen, so only a failing test lasts this long. */
export const PATIENCE = 120_000;
const OFFLINE = ["quic", "background-networking", "component-update", "sync"];

export async function openBench() {
  const folder = mkdtempSync(join(tmpdir(), "workbench-"));
  const servers = [];
  /** Starts a server, and gives its address. */
  const serve = async (...words) => {
    const options = { cwd: folder, stdio: ["ignore", "pipe", "inherit"] };
    servers.push(spawn(program, ["serve", "--port", "0", ...words], options));
    return (await once(createInterface(servers.at(-1).stdout), "line"))[0];
  };
  const address = await serve();
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--no-first-run", ...OFFLINE.map((name) => `--disable-${name}`)],
  });
  const inFolder = { cwd: folder, encoding: "utf8" };
  return {
    folder,
    serve,
    run: (...words) => execFileSync(program, words, inFolder),
    /** Runs a command as the page shows it. */
    shell: (line) =>
      execFileSync("sh", ["-c", `puzzlesat() { "$0" "$@"; }\n${line}`, program], inFolder),
    /** A page that has only `stored` in its storage, and `text` on the bench if that is given. */
    async visit(view, text, { stored = {}, ...options } = {}) {
      const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
      const context = await browser.newContext({
        viewport: { width: 1280, height: 800 },
        permissions: ["clipboard-read", "clipboard-write"],
        storageState: { cookies: [], origins: [{ origin: new URL(address).origin, localStorage }] },
        ...options,
      });
      context.setDefaultTimeout(PATIENCE);
      const complaints = [];
      context.on("weberror", (failure) => complaints.push(failure.error().message));
      context.on("console", (line) => line.type() === "error" && complaints.push(line.text()));
      const page = Object.assign(await context.newPage(), { complaints });
      await page.goto(address);
      await page.getByText("Read as").waitFor();
      if (text) await page.getByLabel("The puzzle's text").fill(text);
      await open(page, view);
      return page;
    },
    async close() {
      await browser.close();
      for (const server of servers) {
        server.kill("SIGINT");
        await once(server, "exit");
      }
      rmSync(folder, { recursive: true });
    },
  };
}

export async function open(page, view) {
  await page.getByRole("link", { name: view, exact: true }).click();
  await page.locator("nav [aria-current]", { hasText: view }).waitFor();
}

/** A point of a board that is `side` tiles wide, counted in tiles from the middle of the first. */
export async function onBoard(page, side, [x, y]) {
  await page.locator(".board").waitFor();
  const board = await page.locator(".board").boundingBox();
  const tile = board.width / side;
  return [board.x + (x + 0.5) * tile, board.y + (y + 0.5) * tile];
}

export async function clickBoard(page, side, point, options) {
  await page.mouse.click(...(await onBoard(page, side, point)), options);
}

/** Clicks a cell of the first map on the page. */
export async function clickCell(page, [row, column], options) {
  const map = page.locator(".route:first-child .picture:not(.dimmed) [data-cells]");
  const point = await map.evaluate(
    (map, cell) => {
      const { x, y } = new DOMPoint(...cell).matrixTransform(map.getScreenCTM());
      return [x, y];
    },
    [column, row],
  );
  await page.mouse.click(...point, options);
}
