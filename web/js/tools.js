// What the designer's tools do to a grid.

import { DOWN, LEFT, RIGHT, SIDES, UP, opposite, outwards, shapeKey, turned } from "./tiles.js";

/** @typedef {import("./tiles.js").Grid} Grid */

/**
 * @typedef {object} Tool
 * @property {string} label
 * @property {string} help
 * @property {(grid: Grid, place: number, side: number) => void} apply
 * @property {boolean} [isForEdges]
 * @property {boolean} [dependsOnSpin] Whether it matters how the tile is turned.
 */

/**
 * @param {import("./tiles.js").Tile} tile
 * @param {number} notches Counterclockwise, as spins are.
 */
export function turn(tile, notches) {
  tile.channels = turned(tile.channels, notches);
  if (!tile.original) return;
  const { connections } = tile.original;
  const rotated = SIDES.map((side) => connections[(side + notches) % 4]);
  tile.original = { ...tile.original, connections: rotated };
}

/**
 * @param {Grid} grid
 * @param {number} place
 * @param {number[][]} channels
 */
function reshape(grid, place, channels) {
  const mustBeWet = grid.tiles[place].mustBeWet || grid.watersEveryTile;
  Object.assign(grid.tiles[place], { channels, mustBeWet });
}

/**
 * Gives two neighbours an arm towards each other, or takes both away.
 * @param {Grid} grid
 * @param {number} place
 * @param {number} side
 * @param {boolean} isJoined
 */
export function join(grid, place, side, isJoined) {
  const neighbour = grid.neighbour(place, side);
  if (neighbour === undefined) return;
  const ends = [
    [place, side],
    [neighbour, opposite(side)],
  ];
  for (const [at, arm] of ends) {
    const arms = grid.tiles[at].channels.flat().filter((other) => other !== arm);
    if (isJoined) arms.push(arm);
    reshape(grid, at, arms.length ? [arms] : []);
  }
}

/**
 * @param {string} label
 * @param {number[][]} channels
 * @returns {Tool}
 */
function stamp(label, channels) {
  const turns = SIDES.map((notches) => shapeKey(turned(channels, notches)));
  return {
    label,
    help: "Click a place to put the tile there, and again to turn it.",
    dependsOnSpin: true,
    apply(grid, place) {
      const present = grid.tiles[place].channels;
      reshape(grid, place, turns.includes(shapeKey(present)) ? turned(present, 1) : channels);
    },
  };
}

/**
 * @param {string} label
 * @param {string} help
 * @param {(edge: import("./tiles.js").Edge, side: number) => Partial<import("./tiles.js").Edge>} changes
 * @returns {Tool}
 */
function edgeTool(label, help, changes) {
  return {
    label,
    help,
    isForEdges: true,
    apply(grid, place, side) {
      const edge = grid.edge(place, side);
      if (edge) Object.assign(edge, changes(edge, side));
    },
  };
}

/** @type {Tool} */
export const PIPE = {
  label: "Pipe",
  help: "Drag to draw a pipe. Click between two tiles to join them, or to part them.",
  isForEdges: true,
  apply: (grid, place, side) =>
    join(grid, place, side, !grid.tiles[place].channels.flat().includes(side)),
};

/** @type {Tool[]} */
export const TOOLS = [
  PIPE,
  stamp("╹ End", [[UP]]),
  stamp("┃ Straight", [[UP, DOWN]]),
  stamp("┗ Elbow", [[UP, RIGHT]]),
  stamp("┣ Tee", [[UP, RIGHT, DOWN]]),
  stamp("╋ Cross", [[UP, RIGHT, DOWN, LEFT]]),
  { ...stamp("Empty", []), help: "Click a tile to take it away." },
  {
    label: "Source",
    help: "Click the tile where the water starts.",
    apply: ({ source }, place) => (source.place = place),
  },
  {
    label: "Feed",
    help: "Click just inside the one side that the source feeds, and again for it to feed all.",
    isForEdges: true,
    apply(grid, place, side) {
      const isSo = grid.source.place === place && grid.source.side === side;
      grid.source = isSo ? { place } : { place, side };
    },
  },
  {
    label: "Needs water",
    help: "Click a tile that water must get to, or need not. Such a tile shows a drop.",
    apply: ({ tiles }, place) => (tiles[place].mustBeWet = !tiles[place].mustBeWet),
  },
  {
    label: "Fix",
    help: "Click a tile to stop it turning as it is shown, or to free it.",
    dependsOnSpin: true,
    apply: ({ tiles }, place) => (tiles[place].fixed = !tiles[place].fixed),
  },
  edgeTool(
    "Sprinkler",
    "Click between two tiles. Water must get to every sprinkler.",
    ({ flow, sprinkler }) => ({
      sprinkler: !sprinkler,
      flow: flow === "wall" ? "both" : flow,
    }),
  ),
  edgeTool("Wall", "Click between two tiles.", ({ flow }) => ({
    flow: flow === "wall" ? "both" : "wall",
    sprinkler: false,
  })),
  edgeTool("One-way", "Click just inside the side that the water leaves by.", ({ flow }, side) => ({
    flow: flow === outwards(side) ? "both" : outwards(side),
  })),
];

/**
 * Turns every tile that can turn, so that the drawing no longer gives the answer away.
 * @param {Grid} grid
 */
export function scramble(grid) {
  for (const tile of grid.tiles.filter((tile) => !tile.fixed)) {
    turn(tile, Math.floor(4 * Math.random()));
  }
}
