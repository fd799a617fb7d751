// Asking the server for jobs. A lane runs one piece of work at a time: starting another cancels
// the one before, so a stale answer can never overwrite a newer one.

import { box, button, element, fill, note, part } from "./dom.js";
import { draft, setup } from "./store.js";

/** @typedef {{line: number, column: number, excerpt: string}} Place */
/** @typedef {{phase: string, lower_bound: number, solutions: string}} Progress */

/**
 * Runs one job on the present draft. `options` are further fields of the request. `pick` sees the
 * job's events, and the first thing that it gives back ends the job and is the answer.
 * @typedef {(job: object | string, options?: object, pick?: (event: any) => unknown) => Promise<any>} Ask
 */

const NEWLINE = 10;
const TOO_MANY_JOBS = 429;
const RETRIES = 5;

/** What the page calls the options that the library's messages name. */
const LABELS = new Map([
  ...[...setup.rules.map(({ name }) => name), "kind", "size", "seed", "bound", "engine"]
    .concat("solver", "encoding")
    .map((name) => /** @type {const} */ ([name, name.replaceAll("_", " ")])),
  ["where", "conditions"],
  ["moves", "your route"],
  ["difficulty", "solutions"],
  ["unique", "solutions: unique"],
  ["unsolvable", "solutions: unsolvable"],
  ["memory", "puzzlesat serve --memory"],
  ["timeout", "puzzlesat serve --timeout"],
]);

/** @type {Set<Lane>} */
const running = new Set();

export class JobError extends Error {
  /** @param {{message: string, location?: Place, isOffline?: boolean}} error */
  constructor({ message, location, isOffline = false }) {
    super(message);
    this.place = location;
    this.isOffline = isOffline;
  }
}

const offline = () =>
  new JobError({
    message: "the server does not answer; check that “puzzlesat serve” is running",
    isOffline: true,
  });

/**
 * For `catch`: a job's own failure becomes its outcome, and a cancelled job stays cancelled.
 * @param {unknown} error
 */
export const asOutcome = (error) => (error instanceof JobError ? error : Promise.reject(error));

/**
 * The report of a `solve` job, in which a failure is an unknown result with its reason.
 * @param {Promise<any>} job
 */
export async function solveOrSayWhy(job) {
  const report = await job.catch(asOutcome);
  if (!(report instanceof JobError)) return report;
  return { status: "unknown", reason: report.message, place: report.place };
}

export class Lane {
  /** Where this lane's failures are shown. */
  problem = element("div", { role: "alert" });
  #controller = new AbortController();
  #title;
  #onStop;
  #isLasting;

  /**
   * @param {string} title What the work is called while it runs.
   * @param {object} options
   * @param {(cause: unknown) => unknown} [options.onStop] Called if it fails, or the user cancels it.
   * @param {boolean} [options.isLasting] Whether it goes on when the draft or the view changes.
   */
  constructor(title, { onStop = () => {}, isLasting = false } = {}) {
    this.#title = title;
    this.#onStop = onStop;
    this.#isLasting = isLasting;
  }

  /**
   * @param {(ask: Ask) => Promise<unknown>} work
   * @param {number} pause Milliseconds to wait first, in which other work may take its place.
   */
  async run(work, pause = 0) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const { text, kind, rules } = draft();
    const status = this.#status(signal);
    if (!this.#isLasting) running.add(this);
    try {
      if (pause > 0) await sleep(pause);
      signal.throwIfAborted();
      await work(async (job, options = {}, pick) => {
        const answer = request({ text, kind, rules, ...options, job }, signal, (event) =>
          event.progress ? status.show(event.progress) : pick?.(event),
        );
        return answer.finally(() => signal.throwIfAborted());
      });
    } catch (error) {
      if (!signal.aborted) this.#stop(error, "problem");
    } finally {
      status.row.remove();
      if (!signal.aborted) running.delete(this);
    }
  }

  /**
   * @param {unknown} cause
   * @param {string} className
   */
  #stop(cause, className) {
    this.cancel();
    fill(this.problem, note(describe(cause), className));
    this.#onStop(cause);
  }

  cancel() {
    this.#controller.abort();
    running.delete(this);
    fill(this.problem);
  }

  /**
   * A line of progress, which appears only once the job has reported some.
   * @param {AbortSignal} signal
   */
  #status(signal) {
    const [started, words] = [performance.now(), element("span")];
    const cancel = button("Cancel", () => this.#stop("cancelled", "muted"));
    const row = box("row", element("progress", { ariaLabel: this.#title }), words, cancel);
    /** @param {Progress} progress */
    const show = ({ phase, lower_bound, solutions }) => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      const cost = lower_bound > 0 && `cost at least ${lower_bound}`;
      const found = solutions !== "0" && `${solutions} solutions so far`;
      const facts = [`${seconds} s`, phase, cost, found].filter(Boolean);
      words.textContent = `${this.#title}: ${facts.join(", ")}`;
      if (!row.isConnected && !signal.aborted) part("#jobs").append(row);
    };
    return { row, show };
  }
}

/** Whatever is running is about a draft or a view that is gone. */
export function cancelAll() {
  for (const lane of running) lane.cancel();
}

/** @param {string} message One of the library's, which names options in backticks. */
const withLabels = (message) =>
  message.replace(/`(\w+)(?:=([\w-]+))?`/g, (whole, name, value) =>
    LABELS.has(name) ? `“${LABELS.get(name)}${value ? `: ${value}` : ""}”` : whole,
  );

/**
 * An error or a message of the library's as a sentence.
 * @param {unknown} error
 */
export function describe(error) {
  let message = withLabels(error instanceof Error ? error.message : String(error));
  if (error instanceof JobError && error.place) {
    message = `line ${error.place.line}, column ${error.place.column}: ${message}`;
  }
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}${/[.?]$/.test(message) ? "" : "."}`;
}

/**
 * An error in a text, with a button that goes to its line.
 * @param {JobError} error
 * @param {HTMLTextAreaElement} text
 */
export function pointAt(error, text) {
  if (!error.place) return note(describe(error), "problem");
  const { line, excerpt } = error.place;
  const goThere = () => {
    const lines = text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
    text.focus();
    text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    text.scrollTop = (text.scrollHeight * (line - 0.5)) / lines.length - text.clientHeight / 2;
  };
  const there = button(`Go to line ${line}`, goThere);
  return box("problem", note(describe(error), ""), element("pre", {}, excerpt), there);
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * @param {object} job
 * @param {AbortSignal} signal
 */
async function post(job, signal) {
  const body = JSON.stringify(job);
  for (let attempt = 1; ; attempt++) {
    const response = await fetch("api/job", { method: "POST", body, signal }).catch(() => {
      throw offline();
    });
    // Jobs that have just been cancelled take a moment to free their places.
    if (response.status !== TOO_MANY_JOBS || attempt > RETRIES) return response;
    await sleep(40 * attempt);
  }
}

/**
 * Reads a job's messages up to its result. A job that writes a file gives that instead.
 * @param {object} job
 * @param {AbortSignal} signal
 * @param {(event: any) => unknown} pick
 */
async function request(job, signal, pick) {
  const reader = (await post(job, signal)).body?.getReader();
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const file = [];
  const decoder = new TextDecoder();
  let [line, bytesDue] = ["", 0];
  const next = async () => (await reader?.read().catch(() => null))?.value;
  for (let piece; (piece = await next());) {
    while (piece.length > 0) {
      if (bytesDue > 0) {
        const bytes = piece.subarray(0, bytesDue);
        file.push(bytes);
        [piece, bytesDue] = [piece.subarray(bytes.length), bytesDue - bytes.length];
        continue;
      }
      const end = piece.indexOf(NEWLINE) + 1 || piece.length;
      line += decoder.decode(piece.subarray(0, end), { stream: true });
      piece = piece.subarray(end);
      if (!line.endsWith("\n")) break;
      const message = JSON.parse(line.trim() || "{}");
      [line, bytesDue] = ["", message.bytes ?? 0];
      if (message.error) throw new JobError(message.error);
      if ("result" in message) return file.length > 0 ? new Blob(file) : message.result;
      const picked = pick(message);
      if (!picked) continue;
      reader?.cancel().catch(() => {});
      return picked;
    }
  }
  throw offline();
}
