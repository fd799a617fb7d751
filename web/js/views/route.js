// A solution on its picture, with a slider that steps through a route or a plan.

import { box, button, card, element } from "../dom.js";
import { Lane } from "../jobs.js";
import { seek, showDrawing } from "../picture.js";

/**
 * @param {any} solution
 * @param {number} step
 */
function narrate({ path, steps }, step) {
  if (path) return `row ${path[step][0]}, column ${path[step][1]}`;
  return step === 0
    ? "the start"
    : `to floor ${steps[step - 1].to} with the ${steps[step - 1].carry.join(" and the ")}`;
}

export class RouteCard {
  headline = element("p", { className: "headline", role: "status" });
  picture = box("picture");
  #lane = new Lane("Drawing");
  #slider = element("input", { type: "range", min: "0", ariaLabel: "Step" });
  #caption = element("p", { className: "muted", role: "status" });
  #controls = box(
    "row",
    button("‹", () => this.#nudge(-1), { ariaLabel: "Step back" }),
    this.#slider,
    button("›", () => this.#nudge(1), { ariaLabel: "Step on" }),
  );
  /** @type {any} */
  #solution = null;
  #onDraw;

  /**
   * @param {string} title
   * @param {() => void} onDraw Called for each new drawing, which has no marks yet.
   */
  constructor(title, onDraw = () => {}) {
    const parts = [this.headline, this.picture, this.#controls, this.#caption, this.#lane.problem];
    this.element = card(title, ...parts);
    this.element.classList.add("route");
    this.#onDraw = onDraw;
    this.#controls.hidden = true;
    this.#slider.oninput = () => this.#step();
  }

  /** What is drawn is no longer the answer. */
  outdate() {
    this.#lane.cancel();
    this.picture.classList.add("dimmed");
    this.#controls.inert = true;
  }

  /** @param {any} solution Without one, the puzzle is drawn alone. */
  show(solution) {
    this.outdate();
    this.#solution = solution;
    this.#draw(solution, () => {
      const steps = solution?.steps?.length ?? solution?.path?.length - 1;
      this.picture.classList.remove("dimmed");
      Object.assign(this.#controls, { inert: false, hidden: !(steps > 0) });
      this.#caption.textContent = "";
      if (!(steps > 0)) return;
      Object.assign(this.#slider, { max: steps, value: steps });
      this.#tell();
      seek(this.picture, steps);
    });
  }

  /** @param {any} solution */
  #draw(solution, then = () => {}) {
    this.#lane.run(async (ask) => {
      showDrawing(this.picture, await ask({ show: { solution } }));
      this.#onDraw();
      then();
    });
  }

  /** @param {number} by */
  #nudge(by) {
    this.#slider.stepUp(by);
    this.#step();
  }

  #tell() {
    const { valueAsNumber: step, max } = this.#slider;
    this.#caption.textContent = `Step ${step} of ${max}: ${narrate(this.#solution, step)}`;
  }

  #step() {
    const [step, { path, steps }] = [this.#slider.valueAsNumber, this.#solution];
    this.element.scrollIntoView({ block: "nearest" });
    this.#tell();
    if (seek(this.picture, step)) return;
    this.#draw(path ? { path: path.slice(0, step + 1) } : { steps: steps.slice(0, step) });
  }
}
