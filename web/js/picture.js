// Showing the library's SVG pictures, and marking places on them.
//
// A picture says where things are in an attribute of the group that they are drawn in.
// `data-choices` has the centre and radius of each valve, dial or slot. `data-cells` has the width
// and height of a map, in which a cell is one unit with its centre at its coordinates.

import { element, fill } from "./dom.js";

/** @typedef {[row: number, column: number]} Cell */

const WIDE_COLUMNS = 30;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * As an image, which is quick at any size, and moves by itself.
 * @param {HTMLElement} frame
 * @param {string} svg
 * @param {string} alt
 */
export function showImage(frame, svg, alt) {
  const shown = frame.querySelector("img") ?? element("img");
  URL.revokeObjectURL(shown.src);
  Object.assign(shown, {
    alt,
    src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })),
  });
  if (!shown.parentNode) fill(frame, shown);
}

/**
 * As part of the page, where it can be clicked and marked. It stands still.
 * @param {HTMLElement} frame
 * @param {string} svg
 */
export function showDrawing(frame, svg) {
  fill(frame, new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  const [width, height] = sizeOf(mapIn(frame));
  frame.classList.toggle("wide", width > Math.max(WIDE_COLUMNS, 2 * height));
  seek(frame, 0);
}

/**
 * Moves an animated drawing to a step.
 * @param {HTMLElement} frame
 * @param {number} step
 * @returns {boolean} Whether it has steps.
 */
export function seek(frame, step) {
  const { steps = 0, stepSeconds = 0 } = frame.querySelector("svg")?.dataset ?? {};
  // In Chromium a nested <svg> has a clock of its own.
  for (const clock of frame.querySelectorAll("svg")) {
    clock.pauseAnimations();
    clock.setCurrentTime(Math.min(step, Number(steps)) * Number(stepSeconds));
  }
  return Number(steps) > 0;
}

/**
 * Lays a circle over each choice of a drawing, with its number as `data-choice`.
 * @param {HTMLElement} frame
 */
export function circleChoices(frame) {
  const group = frame.querySelector("[data-choices]");
  const places = group?.getAttribute("data-choices")?.match(/[^;]+/g) ?? [];
  const circles = places.map((place, choice) => {
    const [cx, cy, r] = place.split(" ");
    return shape("circle", { cx, cy, r, "data-choice": choice });
  });
  group?.append(...circles);
  return circles;
}

/** @param {HTMLElement} frame */
const mapIn = (frame) => /** @type {SVGGElement | null} */ (frame.querySelector("[data-cells]"));

/** @param {SVGGElement | null} map */
const sizeOf = (map) => map?.dataset.cells?.split(" ").map(Number) ?? [0, 0];

/**
 * @param {HTMLElement} frame
 * @param {MouseEvent} event
 * @returns {Cell | null}
 */
export function cellAt(frame, { clientX, clientY }) {
  const map = mapIn(frame);
  if (!map) return null;
  const [width, height] = sizeOf(map);
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM()?.inverse());
  const [row, column] = [Math.round(y), Math.round(x)];
  return row >= 0 && row < height && column >= 0 && column < width ? [row, column] : null;
}

/** What each kind of mark draws, from the centre of its cell. */
const MARKS = {
  best: "m-.46-.46h.92v.92h-.92z",
  required: "m-.5 0a.5 .5 0 0 0 1 0a.5 .5 0 0 0-1 0",
  forbidden: "m-.4-.4l.8 .8m0-.8l-.8 .8",
};

/**
 * Puts one kind of mark on these cells, and takes it off all others.
 * @param {HTMLElement} frame
 * @param {keyof typeof MARKS} mark
 * @param {Cell[]} cells
 */
export function markCells(frame, mark, cells) {
  frame.querySelector(`.mark.${mark}`)?.remove();
  const d = cells.map(([row, column]) => `M${column} ${row}${MARKS[mark]}`).join("");
  if (d) mapIn(frame)?.append(shape("path", { class: `mark ${mark}`, d }));
}
