// Renews the picture of the workbench in the README.

import { clickCell, openBench } from "./workbench.js";

const bench = await openBench();
const city = bench.run("generate", "crucible", "--size", "11x11", "--seed", "2");
const page = await bench.visit("What if", city, { viewport: { width: 1280, height: 720 } });
await clickCell(page, [8, 1]);
await clickCell(page, [2, 8]);
await clickCell(page, [5, 0], { button: "right" });
await page.locator(".efforts tbody tr").nth(3).waitFor();
await page.locator(".picture:not(.dimmed) .forbidden").nth(1).waitFor();
await page.screenshot({ path: "../docs/pictures/workbench.png", animations: "disabled" });
await bench.close();
