// The formula, rule by rule, and the files for other programs.

import { PUZZLE, showCommand } from "../command.js";
import { box, button, card, element, field, fill, grouped, note, notify } from "../dom.js";
import { select, table, tableRow, wholeNumber } from "../dom.js";
import { Lane } from "../jobs.js";
import { save } from "../save.js";
import { setup } from "../store.js";

const CLAUSES_SHOWN = 200;

/**
 * @typedef {object} Outline
 * @property {number | null} bound
 * @property {{signature: string, meaning: string, variables: number}[]} families
 * @property {{rule: string, clauses: number, first: string[]}[]} groups
 */

/**
 * @param {import("../store.js").Puzzle} puzzle
 * @returns {import("../main.js").Panel}
 */
export function clausesView({ kind, cost_unit, choices }) {
  const reading = new Lane("Encoding");
  const [families, groups, summary] = [
    element("tbody"),
    element("div"),
    element("p", { role: "status" }),
  ];
  const offered = setup.kinds.find(({ name }) => name === kind)?.encodings ?? [];
  const encoding = select(
    offered.filter((name) => name === "tuned" || name === "textbook"),
    { onchange: () => read() },
  );
  const bound = element("input", {
    type: "number",
    min: "0",
    placeholder: "optimum",
    onchange: () => read(),
  });
  const method = () => ({ encoding: encoding.value });
  const givenBound = () => wholeNumber(bound, "bound");
  const flags = () => ["--encoding", encoding.value, bound.value && "--bound", bound.value];

  const read = () =>
    reading.run(async (ask) => {
      showCommand("export", PUZZLE, ...flags(), "--readable");
      for (const part of [summary, families, groups]) fill(part);
      /** @type {Outline} */
      const outline = await ask(
        { outline: { bound: givenBound(), most_per_group: CLAUSES_SHOWN } },
        method(),
      );
      const variables = outline.families.reduce((sum, family) => sum + family.variables, 0);
      const clauses = outline.groups.reduce((sum, group) => sum + group.clauses, 0);
      const within = outline.bound === null ? "" : ` within ${outline.bound} ${cost_unit}`;
      summary.textContent = `${grouped(variables)} variables and ${grouped(clauses)} clauses, satisfiable exactly when there is a solution${within}.`;
      fill(
        families,
        ...outline.families.map((it) =>
          tableRow(element("code", {}, it.signature), grouped(it.variables), it.meaning),
        ),
      );
      fill(groups, ...outline.groups.map(groupOfClauses));
    });

  /** @param {string} format */
  const saveFormula = (format) => {
    showCommand("export", PUZZLE, ...flags(), "--format", format, "-o", `puzzle.${format}`);
    save(`puzzle.${format}`, (ask) => ask({ export: { format, bound: givenBound() } }, method()));
  };
  const saveResult = () => {
    showCommand("solve", PUZZLE, "--json");
    save("result.json", async (ask) => {
      const report = await ask("solve");
      if (report.status === "unknown") throw new Error(report.reason);
      if (!report.solution) notify("result.json says that there is no solution.");
      return `${JSON.stringify(report)}\n`;
    });
  };
  const saveCertificate = () => {
    showCommand(choices ? "count" : "solve", PUZZLE, "--json", "--proof", "proof");
    save("certificate.tar.gz", (ask) => ask("archive"));
  };
  const files = [
    button("CNF", () => saveFormula("cnf")),
    cost_unit && button("WCNF", () => saveFormula("wcnf")),
    button("Result", saveResult),
    button("Certificate", saveCertificate),
  ];
  const claim = choices ? "number of solutions" : "optimum";
  const help = note(
    `The certificate proves the ${claim}. Unpack it, and run:\npuzzlesat verify puzzle.txt result.json --proof proof`,
  );

  read();
  const formula = card(
    "Formula",
    box("row", field("encoding", encoding), cost_unit && field("bound", bound)),
    summary,
    reading.problem,
  );
  const whole = box(
    "split",
    box(
      "stack",
      formula,
      card("Variables", table(["family", "variables", "true when"], families)),
      card("Clauses, by rule", groups),
    ),
    card("Download", box("row", ...files), help),
  );
  return { element: whole };
}

/**
 * @param {Outline["groups"][number]} group
 * @param {number} index
 */
function groupOfClauses({ rule, clauses, first }, index) {
  const more = clauses > first.length ? [`… and ${grouped(clauses - first.length)} more`] : [];
  const heading = element(
    "summary",
    {},
    rule,
    element("span", { className: "muted" }, ` · ${grouped(clauses)}`),
  );
  return element(
    "details",
    { open: index === 0 },
    heading,
    element("pre", { tabIndex: 0 }, [...first, ...more].join("\n")),
  );
}
