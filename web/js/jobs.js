// Asking the server for jobs. A lane runs one piece of work at a time: starting another cancels
// the one before, so a stale answer can never overwrite a newer one.

import { box, button, element, fill, note } from "./dom.js";
import { draft } from "./store.js";

/** @typedef {{line: number, column: number, excerpt: string}} Place */
/** @typedef {{phase: string, lower_bound: number, solutions: string}} Progress */

/**
 * Runs one job on the present draft. `options` are further fields of the request.
 * @typedef {(job: object | string, options?: object) => Promise<any>} Ask
 */

const NEWLINE = 10;
const TOO_MANY_JOBS = 429;
const RETRIES = 5;

/** @type {Set<Lane>} */
const running = new Set();

export class JobError extends Error {
  /** @param {{message: string, location?: Place}} error */
  constructor({ message, location }) {
    super(message);
    this.place = location;
  }
}

/**
 * For `catch`: a job's own failure becomes its outcome, and a cancelled job stays cancelled.
 * @param {unknown} error
 */
export const asOutcome = (error) => (error instanceof JobError ? error : Promise.reject(error));

export class Lane {
  /** Where this lane's failures are shown. */
  problem = element("div", { role: "alert" });
  #controller = new AbortController();
  #title;

  /** @param {string} title What the work is called while it runs. */
  constructor(title) {
    this.#title = title;
  }

  /** @param {(ask: Ask) => Promise<unknown>} work */
  async run(work) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const { text, kind, rules } = draft();
    const status = this.#status(signal);
    running.add(this);
    try {
      await work(async (job, options = {}) => {
        const result = await request({ text, kind, rules, ...options, job }, signal, status.show);
        signal.throwIfAborted();
        return result;
      });
    } catch (error) {
      if (!signal.aborted) fill(this.problem, note(describe(error), "problem"));
    } finally {
      status.row.remove();
      if (!signal.aborted) running.delete(this);
    }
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
    const cancel = button("Cancel", () => {
      this.cancel();
      fill(this.problem, note("Cancelled."));
    });
    const row = box("row", element("progress", { ariaLabel: this.#title }), words, cancel);
    /** @param {Progress} progress */
    const show = ({ phase, lower_bound, solutions }) => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      const cost = lower_bound > 0 && `cost at least ${lower_bound}`;
      const found = solutions !== "0" && `${solutions} solutions so far`;
      const facts = [`${seconds} s`, phase, cost, found].filter(Boolean);
      words.textContent = `${this.#title}: ${facts.join(", ")}`;
      if (!row.isConnected && !signal.aborted) document.querySelector("#jobs")?.append(row);
    };
    return { row, show };
  }
}

/** Whatever is running is about a draft or a view that is gone. */
export function cancelAll() {
  for (const lane of running) lane.cancel();
}

/** @param {unknown} error */
export function describe(error) {
  const message = error instanceof Error ? error.message : String(error);
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/**
 * @param {object} job
 * @param {AbortSignal} signal
 */
async function post(job, signal) {
  const body = JSON.stringify(job);
  for (let attempt = 1; ; attempt++) {
    const response = await fetch("api/job", { method: "POST", body, signal }).catch(() => {
      throw new JobError({ message: "the server does not answer; is `puzzlesat serve` running" });
    });
    // Jobs that have just been cancelled take a moment to free their places.
    if (response.status !== TOO_MANY_JOBS || attempt > RETRIES) return response;
    await new Promise((resume) => setTimeout(resume, 40 * attempt));
  }
}

/**
 * Reads a job's messages up to its result. A job that writes a file gives that instead.
 * @param {object} job
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 */
async function request(job, signal, onProgress) {
  const reader = (await post(job, signal)).body?.getReader();
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const file = [];
  const decoder = new TextDecoder();
  let [line, bytesDue] = ["", 0];
  for (let piece; (piece = (await reader?.read())?.value);) {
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
      if (message.progress) onProgress(message.progress);
      if ("result" in message) return file.length > 0 ? new Blob(file) : message.result;
    }
  }
  throw new JobError({ message: "the answer was cut short" });
}
