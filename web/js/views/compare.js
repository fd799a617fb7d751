// Running engines, solvers and encodings side by side.

import { PUZZLE, repeated, showCommand } from "../command.js";
import { box, button, card, checkbox, duration, element, fill, grouped } from "../dom.js";
import { note, table, tableRow } from "../dom.js";
import { Lane, describe, solveOrSayWhy } from "../jobs.js";
import { bench, remember, setup } from "../store.js";
import { RouteCard } from "./route.js";

const HEADINGS = [
  "method",
  "answer",
  "proved by",
  "strategy",
  "time",
  "variables",
  "clauses",
  "conflicts",
  "states",
  "memory",
];

/** @typedef {{engines: string[], solvers: string[], encodings: string[]}} Ticks */
/** @typedef {{engine: string, solver?: string, encoding?: string}} Method */
/** @typedef {{method: Method, report?: any}} Run It has no report until it has run. */

/**
 * @param {string} title
 * @param {string[]} names
 * @param {string[]} picked
 */
function options(title, names, picked) {
  const boxes = names.map((name) => checkbox(name, { checked: picked.includes(name) }));
  return {
    element: element(
      "div",
      { className: "row", role: "group", ariaLabel: title },
      note(title),
      ...boxes.map(({ label }) => label),
    ),
    picked: () => names.filter((_, index) => boxes[index].input.checked),
  };
}

/**
 * @param {Ticks} ticks
 * @returns {Method[]}
 */
function methodsOf({ engines, solvers, encodings }) {
  const bySat = encodings.flatMap((encoding) =>
    solvers.map((solver) => ({ engine: "sat", solver, encoding })),
  );
  return engines.flatMap((engine) => (engine === "sat" ? bySat : { engine }));
}

/**
 * The command takes a group without a flag to mean its default, so only the methods that run count.
 * @param {Method[]} methods
 */
function flagsOf(methods) {
  return /** @type {const} */ (["engine", "solver", "encoding"]).flatMap((key) =>
    repeated(`--${key}`, [...new Set(methods.flatMap((method) => method[key] ?? []))]),
  );
}

/**
 * @param {import("../store.js").Puzzle} puzzle
 * @returns {import("../main.js").Panel}
 */
export function compareView({ kind, cost_unit }) {
  const offered = setup.kinds.find(({ name }) => name === kind)?.encodings ?? [];
  const ticks = bench.methods[kind] ?? {
    engines: ["sat", "search"],
    solvers: ["varisat"],
    encodings: offered.includes("slices") ? ["whole", "slices"] : ["tuned"],
  };
  const engines = options("Engines", ["sat", "search"], ticks.engines);
  const solvers = options("Solvers", setup.solvers, ticks.solvers);
  const encodings = options("Encodings", offered, ticks.encodings);
  const picked = () => ({
    engines: engines.picked(),
    solvers: solvers.picked(),
    encodings: encodings.picked(),
  });
  const [lane, route] = [new Lane("Comparing"), new RouteCard("Solution")];
  const [rows, agreement] = [element("tbody"), element("p", { role: "status" })];
  const [advice, unrun] = [note(""), note("")];
  const results = card("Results", table(HEADINGS, rows), agreement, unrun, lane.problem);
  const start = button("Run", () => run(), { className: "primary" });

  const showMethods = () => {
    const methods = methodsOf(picked());
    const lacksSat = picked().engines.includes("sat") && !methods.some((it) => it.solver);
    start.disabled = methods.length === 0;
    advice.textContent = "Each runs alone, in a process of its own.";
    if (start.disabled) advice.textContent = "Tick an engine.";
    if (lacksSat) advice.textContent = "SAT runs only with a solver and an encoding ticked.";
    if (start.disabled) showCommand();
    else showCommand("compare", PUZZLE, ...flagsOf(methods));
  };

  const showResults = () => {
    const runs = bench.comparison ?? [];
    const done = runs.filter(({ report }) => report);
    results.hidden = runs.length === 0;
    fill(rows, ...done.map((run) => resultRow(run, cost_unit)));
    unrun.textContent = done.length < runs.length ? `${done.length} of ${runs.length} ran.` : "";
    const answers = done.map(({ report }) => report).filter(({ status }) => status !== "unknown");
    const agree = new Set(answers.map(({ status, cost }) => `${status} ${cost}`)).size === 1;
    const words = agree
      ? `✓ All ${answers.length} that finished agree.`
      : "✗ The answers disagree.";
    agreement.textContent = answers.length > 1 ? words : "";
    agreement.className = agree ? "good" : "problem";
    const solution = answers.find((report) => report.solution)?.solution;
    if (solution && route.element.hidden) route.show(solution);
    route.element.hidden = !solution;
  };

  const run = () =>
    lane.run(async (ask) => {
      /** @type {Run[]} */
      const comparison = methodsOf(picked()).map((method) => ({ method }));
      remember({ comparison });
      showResults();
      for (const each of comparison) {
        const omit_solution = comparison.some(({ report }) => report?.solution);
        // As in the command, each engine gets the entire puzzle.
        const setup = { ...each.method, no_settle: true };
        each.report = await solveOrSayWhy(ask({ solve: { omit_solution } }, setup));
        remember({ comparison });
        showResults();
      }
    });

  const controls = card(
    "Methods",
    box("row apart", engines.element, solvers.element, encodings.element),
    box("row", start, advice),
  );
  controls.onchange = () => {
    remember({ methods: { ...bench.methods, [kind]: picked() } });
    showMethods();
  };
  route.element.hidden = true;
  showMethods();
  showResults();
  return { element: box("stack", controls, results, route.element) };
}

/**
 * @param {Run} run
 * @param {string | null} unit
 */
function resultRow({ method: { engine, solver, encoding }, report }, unit) {
  const name = [engine, solver, encoding].filter(Boolean).join(", ");
  if (report.status === "unknown") {
    const properties = { className: "problem", colSpan: HEADINGS.length - 1 };
    const why = element("td", properties, describe(report.reason));
    return element("tr", {}, element("td", {}, name), why);
  }
  const { stats, cost, status } = report;
  const sizes = [stats.variables, stats.clauses, stats.conflicts, stats.states].map(grouped);
  const memory = stats.peak_bytes ? `${grouped(Math.round(stats.peak_bytes / 2 ** 20))} MiB` : "–";
  return tableRow(
    name,
    cost === undefined ? status : `${cost} ${unit}`,
    report.proved_by ?? "–",
    report.strategy ?? "–",
    duration(stats.seconds),
    ...sizes,
    memory,
  );
}
