// Asking for the best solution, with or without conditions. Both engines answer at once, and the
// first answer is drawn.

import { duration, element, fill, grouped, note, roughly, tableRow } from "../dom.js";
import { JobError, Lane, describe, pointAt, solveOrSayWhy } from "../jobs.js";
import { markCells } from "../picture.js";
import { RouteCard } from "./route.js";

const ENGINES = ["search", "sat"];

/**
 * The time and the work that an engine took.
 * @param {any} report
 */
function effort({ status, reason, stats }) {
  if (status === "unknown") return ["–", describe(reason)];
  const work = ["states", "clauses"].find((name) => stats[name] !== undefined);
  return [duration(stats.seconds), work ? `${grouped(stats[work])} ${work}` : "–"];
}

export class Question {
  /** A row for each engine that has answered. */
  efforts = element("tbody");
  /** An error, or which conditions conflict. */
  remarks = element("div", { role: "alert" });
  solving = new Lane("Solving", { onStop: () => this.#isOpen && this.#say("Not solved") });
  #counting = new Lane("Counting");
  #count = note("");
  /** @type {import("../picture.js").Cell[]} */
  #bestCells = [];
  /** @type {object | null} The request's fields for the conditions. Null while nothing is asked. */
  #setup = null;
  #isOpen = false;
  #unit;

  /**
   * @param {string} title
   * @param {string | null} unit That of a cost.
   * @param {() => void} onDraw
   */
  constructor(title, unit, onDraw) {
    this.route = new RouteCard(title, () => {
      markCells(this.route.picture, "best", this.#bestCells);
      onDraw();
    });
    this.route.element.append(this.#count, this.#counting.problem);
    this.#unit = unit;
  }

  /** @param {string} words */
  #say(words) {
    this.#isOpen = false;
    this.route.headline.textContent = words;
    this.route.headline.classList.remove("stale");
  }

  /** @param {object | null} setup */
  #begin(setup) {
    this.solving.cancel();
    this.countRoutes(false);
    this.#setup = setup;
    fill(this.efforts);
    fill(this.remarks);
  }

  /** @param {string} words Why there is no answer to show. */
  leave(words) {
    this.#begin(null);
    this.#say(words);
    this.route.show(null);
  }

  /** @param {HTMLTextAreaElement | null} conditions */
  solve(conditions, pause = 0) {
    const setup = { where_files: conditions ? [["the conditions", conditions.value]] : [] };
    this.#begin(setup);
    this.#isOpen = true;
    this.route.headline.classList.add("stale");
    this.route.outdate();
    this.solving.run(async (ask) => {
      const reports = ENGINES.map(async (engine) => {
        const report = await solveOrSayWhy(ask("solve", { ...setup, engine }));
        const row = tableRow(conditions ? "with" : "without", engine, ...effort(report));
        this.efforts[engine === ENGINES[0] ? "prepend" : "append"](row);
        if (!this.#isOpen || report.status === "unknown") return report;
        this.#show(report);
        const explanation = conditions && !report.solution && (await ask("explain", setup));
        fill(this.remarks, explanation && note(explanation.text, "problem"));
        return report;
      });
      const [{ reason, place }] = await Promise.all(reports);
      if (!this.#isOpen) return;
      this.leave("Not solved");
      const error = new JobError({ message: reason, location: place });
      const problem = conditions ? pointAt(error, conditions) : note(describe(error), "problem");
      fill(this.remarks, problem);
    }, pause);
  }

  /** @param {any} report */
  #show({ solution, cost }) {
    const found = cost === undefined ? "✓ A solution" : `${grouped(cost)} ${this.#unit}`;
    this.#say(solution ? found : "✗ No solution");
    this.route.show(solution ?? null);
  }

  /** @param {boolean} isWanted Whether to count the best routes, and mark the cells on them. */
  countRoutes(isWanted, pause = 0) {
    /** @type {(words: string, cells?: import("../picture.js").Cell[]) => void} */
    const show = (words, cells = []) => {
      this.#count.textContent = words;
      markCells(this.route.picture, "best", (this.#bestCells = cells));
    };
    const setup = this.#setup;
    this.#counting.cancel();
    show("");
    if (!isWanted || !setup) return;
    this.#counting.run(async (ask) => {
      const { count, cells, endless, reason } = await ask("count", setup);
      if (reason && !endless) throw new Error(reason);
      const routes = count === "1" ? "1 best route" : `${roughly(count)} best routes`;
      const where = cells ? `, over the ${grouped(cells.length)} shaded cells` : "";
      show(`${endless ? "Endlessly many best routes" : routes}${where}.`, cells);
    }, pause);
  }
}
