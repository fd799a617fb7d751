// Keeping work in the browser. Each tab writes to a key of its own, which it holds a lock on, so no
// tab can overwrite another's work.

/** @typedef {import("./store.js").Bench} Bench */

/** Format 1 had this one key for all tabs. Now it starts every key. */
const PREFIX = "puzzlesat";
const FORMAT = 2;

const newKey = () => `${PREFIX} ${crypto.randomUUID()}`;
let ownKey = "";

/**
 * Takes a key until the tab closes, unless another tab has it.
 * @param {string} key
 * @returns {Promise<boolean>}
 */
const lock = (key) =>
  new Promise((resolve) =>
    navigator.locks
      .request(key, { ifAvailable: true }, (held) => {
        resolve(held !== null);
        return held && new Promise(() => {});
      })
      .catch(() => resolve(false)),
  );

/** @param {import("./store.js").Draft} draft */
function isBoxGrid({ text, kind }) {
  const lines = text.split("\n").filter((line) => /[^\s`]/.test(line));
  const rows = lines.filter((line) => /^[\s.─-╿]+$/.test(line));
  // One line may be a title.
  const fits = rows.length >= lines.length - 1 && /[─-╿]/.test(rows.join(""));
  return fits && (kind ?? "valves") === "valves";
}

/**
 * @param {string} key
 * @returns {Bench}
 */
function read(key) {
  const bench = JSON.parse(localStorage.getItem(key) ?? "");
  // In format 1, box characters were always a game of Net.
  if (!bench.format && isBoxGrid(bench.draft)) {
    bench.draft.rules = { goal: "net", ...bench.draft.rules };
  }
  return { conditions: "", moves: "", comparison: null, methods: {}, edited: 0, ...bench };
}

/** The work of all other tabs, open or closed. The puzzle that was edited last comes first. */
export function otherBenches() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys
      .filter((key) => key !== ownKey)
      .map((key) => ({ key, bench: read(key) }))
      .sort(({ bench: a }, { bench: b }) => b.edited - a.edited || (b.kept ?? 0) - (a.kept ?? 0));
  } catch {
    // The browser may forbid storage. `keep` then reports it.
    return [];
  }
}

/**
 * Finds the work that this tab had before a reload, or else the latest. If another tab is at that
 * work, this one goes on with a copy.
 * @param {(bench: Bench) => boolean} isWanted
 */
export async function recall(isWanted) {
  const wanted = otherBenches().filter(({ bench }) => isWanted(bench));
  const found = wanted.find(({ key }) => key === sessionStorage.getItem(PREFIX)) ?? wanted.at(0);
  if (found && (await lock(found.key))) {
    ownKey = found.key;
    sessionStorage.setItem(PREFIX, ownKey);
  } else {
    await lock((ownKey = newKey()));
  }
  return found?.bench;
}

/**
 * @param {Bench} bench
 * @returns {boolean} Whether the browser took it.
 */
export function keep(bench) {
  try {
    localStorage.setItem(ownKey, JSON.stringify({ ...bench, format: FORMAT, kept: Date.now() }));
    sessionStorage.setItem(PREFIX, ownKey);
    return true;
  } catch {
    return false;
  }
}

/**
 * Deletes the work of a closed tab.
 * @param {string} key
 * @returns {Promise<boolean>} False if its tab is open.
 */
export const discard = (key) =>
  navigator.locks.request(key, { ifAvailable: true }, (held) => {
    if (held) localStorage.removeItem(key);
    return held !== null;
  });
