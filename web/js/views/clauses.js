// The formula, rule by rule, and everything that can be taken away as a file.

import { input, showCommand } from "../command.js";
import {
  box,
  button,
  card,
  download,
  element,
  field,
  fill,
  grouped,
  note,
  select,
  table,
  tableRow,
} from "../dom.js";
import { Lane } from "../jobs.js";
import { draft, setup } from "../store.js";

const CLAUSES_SHOWN = 200;

/**
 * @typedef {object} Outline
 * @property {number | null} bound
 * @property {{signature: string, meaning: string, variables: number}[]} families
 * @property {{rule: string, clauses: number, first: string[]}[]} groups
 */

/** @param {import("../store.js").Puzzle} puzzle */
export function clausesView({ kind, cost_unit, choices }) {
  const [reading, fetching] = [new Lane("Encoding"), new Lane("Preparing the file")];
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
  const givenBound = () => (bound.value ? Number(bound.value) : null);
  const flags = () => [
    ...input(),
    "--encoding",
    encoding.value,
    bound.value && "--bound",
    bound.value,
  ];

  const read = () =>
    reading.run(async (ask) => {
      showCommand("export", ...flags(), "--readable");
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

  /**
   * @param {string} label
   * @param {() => import("../command.js").Word[]} command
   * @param {(ask: import("../jobs.js").Ask) => Promise<{file: string, content: BlobPart}>} make
   */
  const offer = (label, command, make) =>
    button(label, () =>
      fetching.run(async (ask) => {
        showCommand(...command());
        const { file, content } = await make(ask);
        download(file, content);
      }),
    );
  /** @type {(ask: import("../jobs.js").Ask, format: string) => Promise<{file: string, content: Blob}>} */
  const formulaFile = async (ask, format) => ({
    file: `puzzle.${format}`,
    content: await ask({ export: { format, bound: givenBound() } }, method()),
  });
  const files = [
    offer(
      "Puzzle",
      () => ["show", ...input()],
      async () => ({ file: draft().name.replace(/.*[/\\]/, ""), content: draft().text }),
    ),
    offer(
      "CNF",
      () => ["export", ...flags(), "-o", "puzzle.cnf"],
      (ask) => formulaFile(ask, "cnf"),
    ),
    cost_unit &&
      offer(
        "WCNF",
        () => ["export", ...flags(), "--format", "wcnf", "-o", "puzzle.wcnf"],
        (ask) => formulaFile(ask, "wcnf"),
      ),
    offer(
      "Picture",
      () => ["solve", ...input(), "--svg", "solution.svg"],
      async (ask) => {
        const { solution } = await ask("solve");
        return { file: "solution.svg", content: await ask({ show: { solution } }) };
      },
    ),
    offer(
      "Result",
      () => ["solve", ...input(), "--json"],
      async (ask) => ({ file: "result.json", content: `${JSON.stringify(await ask("solve"))}\n` }),
    ),
    offer(
      "Certificate",
      () => [choices ? "count" : "solve", ...input(), "--json", "--proof", "proof"],
      async (ask) => ({ file: "certificate.tar.gz", content: await ask("archive") }),
    ),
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
  return box(
    "split",
    box(
      "stack",
      formula,
      card("Variables", table(["family", "variables", "true when"], families)),
      card("Clauses, by rule", groups),
    ),
    card("Download", box("row", ...files), help, fetching.problem),
  );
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
