// A maze's JSON form as a grid of square tiles, and back. Where the water runs is the library's
// business; this knows only what lies where.

/** @typedef {[junction: number, exit: number]} Exit */

/**
 * @typedef {object} Maze
 * @property {{connections: number[][], max_spin?: number, name?: string, at?: number[]}[]} junctions
 * @property {[Exit, Exit][]} pipes
 * @property {[Exit, Exit][]} [one_way]
 * @property {[Exit, Exit][]} sprinklers
 * @property {number[]} [reach]
 * @property {Exit | {junction: number}} source
 * @property {string} [goal]
 */

/**
 * @typedef {object} Tile
 * @property {number[][]} channels The sides that are joined to each other, at spin 0.
 * @property {boolean} fixed
 * @property {boolean} mustBeWet
 * @property {number} [junction] Its number in the maze that it came from.
 * @property {Maze["junctions"][number]} [original] Its valve there, until it is edited.
 */

/**
 * What lies between a tile and the one to its right or below it.
 * @typedef {{flow: "both" | "wall" | "forth" | "back", sprinkler: boolean}} Edge
 */

export const [UP, RIGHT, DOWN, LEFT] = [0, 1, 2, 3];
export const SIDES = [UP, RIGHT, DOWN, LEFT];
export const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const MOST_PLACES = 10_000;

/** @param {number} side */
export const opposite = (side) => (side + 2) % 4;

/**
 * @param {number[][]} channels
 * @param {number} notches Counterclockwise.
 */
export const turned = (channels, notches) =>
  channels.map((sides) => sides.map((side) => (side + 3 * notches) % 4));

/** @param {number[][]} channels */
export const shapeKey = (channels) =>
  channels
    .map((sides) => sides.toSorted().join(""))
    .sort()
    .join();

export class Grid {
  /**
   * An open grid of empty places.
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height, wraps = false) {
    this.width = width;
    this.height = height;
    this.wraps = wraps;
    /** @type {Tile[]} */
    this.tiles = Array.from({ length: width * height }, () => ({
      channels: [],
      fixed: false,
      mustBeWet: false,
    }));
    /** @type {Edge[]} */
    this.edges = Array.from({ length: 2 * width * height }, () => ({
      flow: "both",
      sprinkler: false,
    }));
    /** @type {{place: number, side?: number}} */
    this.source = { place: Math.floor(height / 2) * width + Math.floor(width / 2) };
    /** Whether the maze is played as Net is. A new tile then must get water too. */
    this.watersEveryTile = true;
    /** @type {string | undefined} */
    this.goal = undefined;
  }

  /** @param {boolean} isWanted */
  waterEveryTile(isWanted) {
    this.watersEveryTile = isWanted;
    for (const tile of this.tiles) tile.mustBeWet = isWanted;
  }

  /** @param {number} place */
  nameOf(place) {
    const [column, row] = this.position(place);
    return `row ${row}, column ${column}`;
  }

  /**
   * Its tiles and edges that differ from those of an earlier grid of the same size.
   * @param {Grid} earlier
   */
  changesSince(earlier) {
    const tileKey = (/** @type {Tile} */ tile) => [shapeKey(tile.channels), valve(tile).max_spin];
    const edgeKey = (/** @type {Edge} */ edge) => [edge.flow, edge.sprinkler];
    return {
      tiles: this.tiles.filter((it, at) => `${tileKey(it)}` !== `${tileKey(earlier.tiles[at])}`),
      edges: this.edges.filter((it, at) => `${edgeKey(it)}` !== `${edgeKey(earlier.edges[at])}`),
    };
  }

  /** @param {number} place */
  position(place) {
    return [place % this.width, Math.floor(place / this.width)];
  }

  /**
   * @param {number} place
   * @param {number} side
   */
  neighbour(place, side) {
    const [x, y] = this.position(place).map((at, axis) => at + STEPS[side][axis]);
    const inside = x >= 0 && x < this.width && y >= 0 && y < this.height;
    if (!inside && !this.wraps) return undefined;
    return ((y + this.height) % this.height) * this.width + ((x + this.width) % this.width);
  }

  /**
   * @param {number} place
   * @param {number} side
   * @returns {Edge | undefined} Nothing at the border.
   */
  edge(place, side) {
    const neighbour = this.neighbour(place, side);
    if (neighbour === undefined) return undefined;
    return this.edges[2 * (side === RIGHT || side === DOWN ? place : neighbour) + (side % 2)];
  }

  /** @returns {Maze & {puzzle: string}} */
  toMaze() {
    const { place, side } = this.source;
    /** @type {Required<Omit<Maze, "goal">>} */
    const maze = {
      junctions: this.tiles.map((tile, place) => ({ ...valve(tile), at: this.position(place) })),
      pipes: [],
      one_way: [],
      sprinklers: [],
      reach: this.tiles.flatMap((tile, place) =>
        tile.mustBeWet && tile.channels.length ? place : [],
      ),
      source: side === undefined ? { junction: place } : [place, side],
    };
    for (const place of this.tiles.keys()) {
      for (const side of [RIGHT, DOWN]) {
        const [edge, neighbour] = [this.edge(place, side), this.neighbour(place, side)];
        if (!edge || neighbour === undefined || edge.flow === "wall") continue;
        /** @type {[Exit, Exit]} */
        const ends = [
          [place, side],
          [neighbour, opposite(side)],
        ];
        if (edge.flow === "back") ends.reverse();
        (edge.flow === "both" ? maze.pipes : maze.one_way).push(ends);
        if (edge.sprinkler) maze.sprinklers.push(ends);
      }
    }
    return { puzzle: "valves", ...maze, goal: this.goal };
  }

  /**
   * @param {Maze | null} maze
   * @param {boolean} watersEveryTile What holds if it has no tile yet.
   * @returns {Grid | null} Nothing unless it is made of square tiles that lie side by side.
   */
  static of(maze, watersEveryTile = true) {
    const positions = maze?.junctions.map((junction) => junction.at ?? [NaN, NaN]) ?? [];
    if (!maze || !positions.length || !positions.flat().every(Number.isInteger)) return null;
    const [left, top] = [0, 1].map((axis) => Math.min(...positions.map((at) => at[axis])));
    const [width, height] = [left, top].map(
      (least, axis) => Math.max(...positions.map((at) => at[axis])) - least + 1,
    );
    const places = positions.map(([x, y]) => (y - top) * width + x - left);
    if (width * height > MOST_PLACES || new Set(places).size < places.length) return null;
    const grids = [false, true].map((wraps) => new Grid(width, height, wraps));
    const grid = grids.find((grid) => grid.#lay(maze, places));
    if (!grid) return null;
    const tiles = grid.tiles.filter((tile) => tile.channels.length > 0);
    grid.watersEveryTile = tiles.length ? tiles.every((tile) => tile.mustBeWet) : watersEveryTile;
    grid.goal = maze.goal;
    return grid;
  }

  /**
   * @param {Maze} maze
   * @param {number[]} places Where each junction goes.
   */
  #lay(maze, places) {
    const reach = new Set(maze.reach);
    for (const [junction, original] of maze.junctions.entries()) {
      const channels = channelsOf(original.connections);
      if (!channels) return false;
      const fixed = original.max_spin === 1 && distinctSpins(channels) > 1;
      this.tiles[places[junction]] = {
        channels,
        fixed,
        mustBeWet: reach.has(junction),
        junction,
        original,
      };
    }
    /** @param {[Exit, Exit]} ends */
    const between = ([[from, side], [to, facing]]) =>
      this.neighbour(places[from], side) === places[to] && facing === opposite(side)
        ? this.edge(places[from], side)
        : undefined;
    if (![...maze.pipes, ...(maze.one_way ?? [])].every(between)) return false;
    for (const edge of this.edges) edge.flow = "wall";
    for (const ends of maze.pipes) Object.assign(between(ends) ?? {}, { flow: "both" });
    for (const ends of maze.one_way ?? [])
      Object.assign(between(ends) ?? {}, { flow: outwards(ends[0][1]) });
    for (const ends of maze.sprinklers) Object.assign(between(ends) ?? {}, { sprinkler: true });
    const [junction, side] = Array.isArray(maze.source) ? maze.source : [maze.source.junction];
    this.source = { place: places[junction], side };
    return true;
  }
}

/**
 * The flow of an edge that lets water only out of a tile by this side.
 * @param {number} side
 */
export const outwards = (side) => (side === RIGHT || side === DOWN ? "forth" : "back");

/** @param {number[][]} channels */
const distinctSpins = (channels) =>
  new Set(SIDES.map((notches) => shapeKey(turned(channels, notches)))).size;

/**
 * @param {number[][]} connections
 * @returns {number[][] | null} Nothing for a valve that a drawing of channels would misrepresent.
 */
function channelsOf(connections) {
  if (connections.length !== SIDES.length) return null;
  const joined = SIDES.map((side) =>
    SIDES.filter((other) =>
      connections[side].some((by) => other === side || (side + by - other) % 4 === 0),
    ),
  );
  const isMutual = joined.every((sides) =>
    sides.every((other) => joined[other].join() === sides.join()),
  );
  return isMutual ? joined.filter((sides, side) => sides[0] === side) : null;
}

/** @param {Tile} tile */
function valve({ channels, fixed, original }) {
  const offsets = SIDES.map((side) => {
    const sides = channels.find((sides) => sides.includes(side)) ?? [];
    return sides.map((other) => (other - side + 4) % 4).sort();
  });
  const isAsItWas =
    original && shapeKey(channelsOf(original.connections) ?? []) === shapeKey(channels);
  const kept =
    isAsItWas && original.max_spin !== 1 ? (original.max_spin ?? 4) : distinctSpins(channels);
  return {
    name: original?.name,
    connections: isAsItWas ? original.connections : offsets,
    max_spin: fixed ? 1 : kept,
  };
}
