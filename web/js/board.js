// A grid of tiles on the screen, for the mouse and the keyboard.

import { box, element } from "./dom.js";
import { LOOK, Painter } from "./painter.js";
import { DOWN, LEFT, RIGHT, SIDES, STEPS, UP, opposite, outwards } from "./tiles.js";

/** @typedef {import("./tiles.js").Grid} Grid */

/**
 * What to show on the tiles, by the numbers of their junctions.
 * @typedef {object} Scene
 * @property {number[]} [spins]
 * @property {import("./tiles.js").Exit[]} [wet]
 * @property {Set<number>} [locked]
 * @property {Set<number>} [forced]
 * @property {Set<number>} [marked]
 * @property {Set<import("./tiles.js").Edge | undefined>} [markedEdges]
 */

/**
 * @typedef {object} Controls
 * @property {(place: number, side: number, event: MouseEvent) => void} onClick `side` is the nearest.
 * @property {(place: number, side: number, continues: boolean) => void} [onDrag] For each side crossed.
 * @property {(place: number, event: KeyboardEvent) => boolean} onKey True if the key was used.
 */

/** @type {Record<string, number>} */
export const ARROWS = { ArrowUp: UP, ArrowRight: RIGHT, ArrowDown: DOWN, ArrowLeft: LEFT };
const SIDE_NAMES = ["up", "right", "down", "left"];
const [LEAST_TILE, MOST_TILE] = [10, 110];
/** The height of the page's header and footer and the board's caption. */
const FRAME_HEIGHT = 210;

const DARK = matchMedia("(prefers-color-scheme: dark)");

export class Board {
  #canvas = element("canvas", { className: "board", tabIndex: 0, role: "application" });
  #frame = box("scroll", this.#canvas);
  #caption = element("p", { className: "muted", ariaLive: "polite" });
  #painter = new Painter(this.#canvas);
  #place = 0;
  #hasKeyboard = false;
  #takesDrags = false;
  /** @type {Scene} */
  #scene = {};
  /** @type {import("./painter.js").Fittings[]} */
  #fittings = [];
  /** For each side of each place, the neighbour's facing exit as `4 * junction + exit`, or -1. */
  #facing = new Int32Array();
  #grid;
  element = box("card", this.#frame, this.#caption);

  /**
   * @param {Grid} grid
   * @param {string} label
   * @param {Controls} controls
   */
  constructor(grid, label, controls) {
    this.#grid = grid;
    this.#canvas.ariaLabel = label;
    this.#canvas.oncontextmenu = (event) => event.preventDefault();
    this.#canvas.onmousedown = (event) => {
      if (!this.#takesDrags) this.#click(event, controls);
    };
    this.#canvas.onpointerdown = (event) => {
      if (this.#takesDrags) this.#drag(event, controls);
    };
    this.#canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      this.#hasKeyboard = true;
      if (!controls.onKey(this.#place, event)) {
        if (!(event.key in ARROWS)) return;
        this.#place = this.#grid.neighbour(this.#place, ARROWS[event.key]) ?? this.#place;
      }
      event.preventDefault();
      this.show(this.#scene);
    };
    this.#canvas.onfocus = this.#canvas.onblur = () => {
      this.#hasKeyboard = this.#canvas.matches(":focus-visible");
      this.show(this.#scene);
    };
    // One board is on the page at a time, so each takes these over from the one before.
    window.onresize = DARK.onchange = () => this.#fit();
    this.lay(grid);
  }

  /** @param {boolean} isOn A finger then draws on the board, and no longer scrolls it. */
  set takesDrags(isOn) {
    this.#takesDrags = isOn;
    this.#canvas.classList.toggle("drawable", isOn);
  }

  /**
   * Where a pointer is, in tiles from the top left corner, or nothing if it is off the board.
   * @param {MouseEvent} event
   */
  #pointer({ clientX, clientY }) {
    const [frame, { width, height }] = [this.#canvas.getBoundingClientRect(), this.#grid];
    const [x, y] = [clientX - frame.left, clientY - frame.top].map(
      (pixels) => (pixels / frame.width) * width,
    );
    return x >= 0 && x < width && y >= 0 && y < height ? [x, y] : null;
  }

  /**
   * @param {MouseEvent} event
   * @param {Controls} controls
   */
  #click(event, { onClick }) {
    const [x, y] = this.#pointer(event) ?? [];
    if (x === undefined) return;
    const nearness = STEPS.map(([right, down]) => right * ((x % 1) - 0.5) + down * ((y % 1) - 0.5));
    [this.#place, this.#hasKeyboard] = [Math.floor(y) * this.#grid.width + Math.floor(x), false];
    onClick(this.#place, nearness.indexOf(Math.max(...nearness)), event);
  }

  /**
   * Follows a pointer from tile to tile. If it never leaves the first, that is a click.
   * @param {PointerEvent} press
   * @param {Controls} controls
   */
  #drag(press, controls) {
    let [x, y] = this.#pointer(press)?.map(Math.floor) ?? [];
    if (x === undefined || press.button !== 0) return;
    let hasMoved = false;
    this.#canvas.setPointerCapture(press.pointerId);
    this.#canvas.onpointermove = (event) => {
      const [toX, toY] = this.#pointer(event)?.map(Math.floor) ?? [x, y];
      // A quick pointer skips tiles.
      while (x !== toX || y !== toY) {
        const [across, along] = [toX > x ? RIGHT : LEFT, toY > y ? DOWN : UP];
        const side = Math.abs(toX - x) >= Math.abs(toY - y) ? across : along;
        controls.onDrag?.(y * this.#grid.width + x, side, hasMoved);
        [x, y, hasMoved] = [x + STEPS[side][0], y + STEPS[side][1], true];
      }
    };
    this.#canvas.onpointerup = this.#canvas.onpointercancel = ({ type }) => {
      this.#canvas.onpointermove = this.#canvas.onpointerup = null;
      if (type === "pointerup" && !hasMoved) this.#click(press, controls);
    };
  }

  /** @param {Grid} grid */
  lay(grid) {
    this.#grid = grid;
    this.#place = Math.min(this.#place, grid.tiles.length - 1);
    this.#fittings = grid.tiles.map(({ channels, mustBeWet }, place) => ({
      channels,
      isSource: this.#isSource(place),
      fedSide: this.#isSource(place) ? grid.source.side : undefined,
      mustBeWet: mustBeWet && channels.length > 0,
      edges: SIDES.map((side) => {
        const flow = grid.edge(place, side)?.flow ?? "wall";
        return flow === "wall"
          ? flow
          : flow === "both"
            ? "open"
            : flow === outwards(side)
              ? "out"
              : "in";
      }),
      sprinklers: SIDES.map((side) => grid.edge(place, side)?.sprinkler ?? false),
    }));
    this.#facing = Int32Array.from({ length: 4 * grid.tiles.length }, (_, index) => {
      const junction = grid.tiles[grid.neighbour(index >> 2, index % 4) ?? -1]?.junction;
      return junction === undefined ? -1 : 4 * junction + opposite(index % 4);
    });
    this.#scene = {};
    this.#fit();
    // Off the page it has neither size nor colours, and it is about to be put there.
    if (!this.#canvas.isConnected) queueMicrotask(() => this.#fit());
  }

  /** @param {number} place */
  #isSource(place) {
    // Where every arm must only meet another, the source plays no part.
    return place === this.#grid.source.place && this.#grid.goal !== "loop";
  }

  /** Makes the tiles as large as the window allows, in whole pixels. */
  #fit() {
    const { width, height } = this.#grid;
    const room = Math.min(this.#frame.clientWidth / width, (innerHeight - FRAME_HEIGHT) / height);
    const pixels = Math.floor(Math.min(Math.max(room, LEAST_TILE), MOST_TILE) * devicePixelRatio);
    this.#canvas.style.width = `${(width * pixels) / devicePixelRatio}px`;
    this.#painter.lay(this.#fittings, width, pixels);
    this.show(this.#scene);
  }

  /** @param {Scene} scene */
  show(scene) {
    const { spins = [], wet = [], locked, forced, marked, markedEdges } = (this.#scene = scene);
    const isWet = new Uint8Array(this.#facing.length);
    for (const [junction, exit] of wet) isWet[4 * junction + exit] = 1;
    const looks = Int32Array.from(this.#grid.tiles, ({ channels, fixed, junction = -1 }, place) => {
      const [spin, { edges, sprinklers }] = [spins[junction] ?? 0, this.#fittings[place]];
      let look = spin;
      for (const side of SIDES) {
        if (markedEdges?.has(this.#grid.edge(place, side))) look |= LOOK.markedEdge << side;
        const [leaves, faces] = [isWet[4 * junction + side], isWet[this.#facing[4 * place + side]]];
        if (!leaves && !faces) continue;
        if (sprinklers[side]) look |= LOOK.hit << side;
        const channel = channels.findIndex((ports) => ports.includes((side + spin) % 4));
        if (channel >= 0 && (leaves || edges[side] === "open" || edges[side] === "in"))
          look |= LOOK.water << channel;
      }
      look |= fixed
        ? LOOK.fixed
        : locked?.has(junction)
          ? LOOK.locked
          : forced?.has(junction)
            ? LOOK.forced
            : 0;
      return look | (marked?.has(junction) ? LOOK.marked : 0);
    });
    if (this.#hasKeyboard) looks[this.#place] |= LOOK.cursor;
    this.#painter.paint(looks);
    const caption = this.#describe(looks[this.#place]);
    if (caption !== this.#caption.textContent) this.#caption.textContent = caption;
  }

  /** @param {number} look That of the tile at the cursor. */
  #describe(look) {
    const [column, row] = this.#grid.position(this.#place);
    const { channels, junction, original } = this.#grid.tiles[this.#place];
    const { isSource, fedSide, mustBeWet } = this.#fittings[this.#place];
    const arms = channels
      .flat()
      .map((port) => (port + 3 * look) % 4)
      .sort();
    const facts = [
      junction !== undefined && `valve ${original?.name ?? junction}`,
      arms.map((side) => SIDE_NAMES[side]).join(" and ") || "empty",
      isSource && "the source",
      fedSide !== undefined && `feeds ${SIDE_NAMES[fedSide]}`,
      look & (15 * LOOK.water) && "wet",
      .../** @type {const} */ (["fixed", "locked", "forced", "marked"]).filter(
        (name) => look & LOOK[name],
      ),
      mustBeWet && "needs water",
    ];
    return `Row ${row}, column ${column}: ${facts.filter(Boolean).join(", ")}`;
  }
}
