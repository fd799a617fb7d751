// A solution on its picture, with a slider that steps through a route or a plan.

import { box, button, card, element } from "../dom.js";
import { Lane } from "../jobs.js";
import { showAnimation, showPicture } from "../picture.js";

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

/** @param {import("../store.js").Puzzle} puzzle */
export function routeCard({ kind }) {
  const [lane, picture] = [new Lane("Drawing"), box("picture")];
  const slider = element("input", { type: "range", min: "0", ariaLabel: "Step" });
  const caption = element("p", { role: "status" });
  /** @param {number} by */
  const nudge = (by) => () => {
    slider.stepUp(by);
    slider.dispatchEvent(new Event("input"));
  };
  const controls = box(
    "row",
    button("‹", nudge(-1), { ariaLabel: "Step back" }),
    slider,
    button("›", nudge(1), { ariaLabel: "Step on" }),
  );
  const whole = card("Solution", controls, caption, picture, lane.problem);
  whole.hidden = true;
  whole.classList.add("route");

  /** @param {any} solution */
  const show = (solution) =>
    lane.run(async (ask) => {
      whole.hidden = !solution;
      if (!solution) return;
      const [svg, alt] = [await ask({ show: { solution } }), `The solution of the ${kind} puzzle`];
      const steps = solution.steps?.length ?? solution.path?.length - 1;
      const moveTo = showAnimation(picture, svg);
      if (!moveTo) showPicture(picture, svg, alt);
      controls.hidden = !(steps > 0);
      if (controls.hidden) return;
      const tell = (/** @type {number} */ step) =>
        (caption.textContent = `Step ${step} of ${steps}: ${narrate(solution, step)}`);
      slider.max = String(steps);
      slider.oninput = () => {
        const step = slider.valueAsNumber;
        whole.scrollIntoView({ block: "nearest" });
        tell(step);
        if (moveTo) return moveTo(step);
        const soFar = solution.path
          ? { path: solution.path.slice(0, step + 1) }
          : { steps: solution.steps.slice(0, step) };
        lane.run(async (ask) =>
          showPicture(picture, await ask({ show: { solution: soFar } }), alt),
        );
      };
      slider.valueAsNumber = steps;
      tell(steps);
      moveTo?.(steps);
    });
  return { element: whole, show };
}
