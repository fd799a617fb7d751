// Painting tiles on a canvas. Each look is drawn once and then copied, and only a tile whose look
// has changed is painted again, so a turn on a large board takes a few milliseconds.

import { RIGHT, SIDES, STEPS } from "./tiles.js";

/**
 * What never changes about a place. Each list has an entry for each side.
 * @typedef {object} Fittings
 * @property {number[][]} channels
 * @property {boolean} isSource
 * @property {number} [fedSide] The one side that a source feeds, however its valve is turned.
 * @property {boolean} mustBeWet
 * @property {("open" | "wall" | "out" | "in")[]} edges
 * @property {boolean[]} sprinklers
 */

/** The bits of a look, after two for the spin. Water takes four by channel; hits and marked edges four by side. */
export const LOOK = {
  water: 4,
  hit: 64,
  fixed: 1024,
  locked: 2048,
  forced: 4096,
  marked: 8192,
  cursor: 16384,
  markedEdge: 32768,
};

const COLOURS = ["card", "tile", "line", "ink", "muted", "water", "goal", "good", "mark"];
const TURN_MILLISECONDS = 110;
const MOST_TURNING = 150;
const BADGES = {
  fixed: new Path2D("M-.41-.41l.13.13m0-.13l-.13.13"),
  locked: new Path2D("M-.42-.34h.15v.11h-.15zM-.39-.34v-.04a.045.045 0 0 1 .09 0v.04"),
  forced: new Path2D("M-.42-.33l.06.06l.11-.14"),
};
const DROP = new Path2D("M.33-.43l.055.095a.063.063 0 1 1-.11 0z");
// These lie on the right side of a tile, and reach into the next.
const WALL = new Path2D("M.5-.5V.5");
const ARROWS = {
  out: new Path2D("M.43-.36l.14.08l-.14.08M.43.2l.14.08l-.14.08"),
  in: new Path2D("M.57-.36l-.14.08l.14.08M.57.2l-.14.08l.14.08"),
};
const FEED = new Path2D("M0-.06H.25V-.17L.46 0L.25 .17V.06H0z");
const EDGE_FRAME = new Path2D("M.27-.3h.46v.6h-.46z");
const SPRAY = new Path2D("M.5-.1V.1M.413-.05L.587.05M.413.05L.587-.05");

/** @type {(x: number, radius: number) => Path2D} */
const disc = (x, radius) =>
  new Path2D(
    `M${x + radius} 0A${radius} ${radius} 0 1 1 ${x - radius} 0A${radius} ${radius} 0 1 1 ${x + radius} 0`,
  );

/** @param {number} half */
function square(half) {
  const path = new Path2D();
  path.roundRect(-half, -half, 2 * half, 2 * half, 0.07);
  return path;
}

/**
 * @param {number[]} sides
 * @param {boolean} isSource Its channels all pass through the middle, where the source is drawn.
 */
function channel(sides, isSource) {
  const ends = sides.map((side) => STEPS[side].map((step) => step * 0.51).join(" "));
  if (ends.length === 2 && !isSource) return new Path2D(`M${ends[0]}Q0 0 ${ends[1]}`);
  const knob = ends.length === 1 ? "M-.055-.055h.11v.11h-.11z" : "";
  return new Path2D(ends.map((end) => `M${end}L0 0`).join("") + knob);
}

export class Painter {
  /** @type {Fittings[]} */
  #places = [];
  /** @type {Map<number, HTMLCanvasElement>[]} For each place; those with the same fittings share one. */
  #sprites = [];
  #looks = new Int32Array();
  /** @type {Map<number, {from: number, since: number}>} */
  #turning = new Map();
  /** @type {Record<string, string>} */
  #colours = {};
  #width = 1;
  #pixels = 1;
  #canvas;
  #context;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Starts afresh, in the page's present colours.
   * @param {Fittings[]} places
   * @param {number} width
   * @param {number} pixels The side of a tile.
   */
  lay(places, width, pixels) {
    [this.#places, this.#width, this.#pixels] = [places, width, pixels];
    Object.assign(this.#canvas, {
      width: width * pixels,
      height: (places.length / width) * pixels,
    });
    for (const name of COLOURS) {
      this.#canvas.style.color = `var(--${name})`;
      this.#colours[name] = getComputedStyle(this.#canvas).color;
    }
    const shared = new Map(places.map((place) => [JSON.stringify(place), new Map()]));
    this.#sprites = places.map((place) => shared.get(JSON.stringify(place)) ?? new Map());
    this.#looks = new Int32Array(places.length).fill(-1);
    this.#turning.clear();
  }

  /** @param {Int32Array} looks */
  paint(looks) {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const wasTurning = this.#turning.size > 0;
    looks.forEach((look, place) => {
      const before = this.#looks[place];
      if (look === before) return;
      this.#looks[place] = look;
      if (before >= 0 && before % 4 !== look % 4 && !isStill && this.#turning.size < MOST_TURNING) {
        this.#turning.set(place, { from: before % 4, since: performance.now() });
      }
      this.#copy(place, this.#sprite(place));
    });
    if (!wasTurning) this.#animate();
  }

  #animate() {
    for (const [place, { from, since }] of this.#turning) {
      const left = Math.max(0, 1 - (performance.now() - since) / TURN_MILLISECONDS);
      // The short way round.
      const notches = ((this.#looks[place] - from + 5) % 4) - 1;
      this.#copy(place, left > 0 ? this.#draw(place, notches * left * left) : this.#sprite(place));
      if (left === 0) this.#turning.delete(place);
    }
    if (this.#turning.size > 0) requestAnimationFrame(() => this.#animate());
  }

  /**
   * @param {number} place
   * @param {HTMLCanvasElement} picture
   */
  #copy(place, picture) {
    const [x, y] = [place % this.#width, Math.floor(place / this.#width)];
    this.#context.drawImage(picture, x * this.#pixels, y * this.#pixels);
  }

  /** @param {number} place */
  #sprite(place) {
    const [sprites, look] = [this.#sprites[place], this.#looks[place]];
    const sprite = sprites.get(look) ?? this.#draw(place, 0);
    sprites.set(look, sprite);
    return sprite;
  }

  /**
   * @param {number} place
   * @param {number} lag How many notches it has yet to turn.
   */
  #draw(place, lag) {
    const { channels, isSource, fedSide, mustBeWet, edges, sprinklers } = this.#places[place];
    const look = this.#looks[place];
    const picture = Object.assign(document.createElement("canvas"), {
      width: this.#pixels,
      height: this.#pixels,
    });
    const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
    /** @param {number} quarters Clockwise. From here on the tile is one unit wide. */
    const face = (quarters) => {
      pen.setTransform(this.#pixels, 0, 0, this.#pixels, this.#pixels / 2, this.#pixels / 2);
      pen.rotate((quarters * Math.PI) / 2);
    };
    /** @type {(path: Path2D, colour: string, lineWidth: number) => void} */
    const stroke = (path, colour, lineWidth) =>
      Object.assign(pen, {
        strokeStyle: this.#colours[colour],
        lineWidth,
        lineJoin: "round",
      }).stroke(path);
    /** @type {(path: Path2D, colour: string) => void} */
    const fill = (path, colour) =>
      Object.assign(pen, { fillStyle: this.#colours[colour] }).fill(path);

    face(0);
    fill(square(0.6), "card");
    fill(square(0.48), look & (LOOK.fixed | LOOK.locked) ? "line" : "tile");
    face(lag - (look % 4));
    channels.forEach((sides, index) => {
      // A dry pipe is hollow and a wet one full, so the two differ without colour too.
      const [path, isWet] = [channel(sides, isSource), look & (LOOK.water << index)];
      stroke(path, isWet ? "water" : "muted", 0.2);
      if (!isWet) stroke(path, "card", 0.11);
    });
    for (const side of SIDES) {
      face(side - RIGHT);
      const [edge, isHit] = [edges[side], look & (LOOK.hit << side)];
      if (edge === "wall") stroke(WALL, "ink", 0.11);
      else if (edge !== "open") stroke(ARROWS[edge], "ink", 0.04);
      if (side === fedSide) fill(FEED, "water");
      if (side === fedSide) stroke(FEED, "ink", 0.04);
      if (!sprinklers[side]) continue;
      fill(disc(0.5, 0.16), isHit ? "goal" : "card");
      stroke(disc(0.5, 0.16), "goal", 0.04);
      stroke(SPRAY, isHit ? "card" : "goal", 0.035);
    }
    face(0);
    if (mustBeWet) fill(DROP, "water");
    if (isSource) fill(disc(0, 0.18), "water");
    if (isSource) stroke(disc(0, 0.18), "ink", 0.06);
    for (const name of /** @type {const} */ (["fixed", "locked", "forced"])) {
      if (look & LOOK[name]) stroke(BADGES[name], name === "forced" ? "good" : "ink", 0.04);
    }
    if (look & LOOK.cursor) stroke(square(0.45), "goal", 0.08);
    pen.setLineDash([0.12, 0.08]);
    if (look & LOOK.marked) stroke(square(0.42), "mark", 0.06);
    for (const side of SIDES.filter((side) => look & (LOOK.markedEdge << side))) {
      face(side - RIGHT);
      stroke(EDGE_FRAME, "mark", 0.06);
    }
    return picture;
  }
}
