// The explanation of a result: the rules that were tried, and the values that were computed.
import { type Child, button, count, h } from "../dom";
import type { Step } from "../protocol";
import { placeLink } from "../status";

const shownAtOnce = 40;
const words = { fired: "fired", no: "no", error: "failed", value: "" };

export function ruleName({ kind, name }: Step) {
  return kind === "otherwise" ? "otherwise" : name;
}

function item(step: Step) {
  const values = (step.values ?? []).map(({ name, text }) => `${name} is ${text}`).join(", ");
  const title = [h("b", {}, ruleName(step)), step.outcome === "value" && h("code", {}, ` = ${step.text ?? ""}`), " ", placeLink(step.at)];
  const why = step.clause && h("div", { class: "quiet" }, step.outcome === "no" ? "needs " : "in ", h("code", {}, step.clause), values && `, but ${values}`);
  const badge = h("span", { class: `badge ${step.outcome}` }, words[step.outcome] || step.kind);
  return h("li", {}, badge, h("div", {}, title, why, step.steps && stepList(step.steps)));
}

/**
 * Returns a list of steps. After the first `shownAtOnce` rules that did not fire, each further run of such rules is collapsed into a
 * button.
 */
export function stepList(steps: Step[]): HTMLElement {
  const items: Child[] = [];
  for (let i = 0, misses = 0; i < steps.length; ) {
    let end = i;
    while (misses >= shownAtOnce && steps[end]?.outcome === "no") end++;
    const [step, folded] = [steps[i], steps.slice(i, end)];
    if (folded.length > 0) {
      const more: HTMLElement = h("li", {}, button(`${count(folded.length, "more rule")} did not hold`, () => more.replaceWith(...stepList(folded).children)));
      items.push(more);
    } else if (step) {
      items.push(item(step));
      misses += Number(step.outcome === "no");
    }
    i = Math.max(end, i + 1);
  }
  return h("ul", { class: "steps" }, items);
}

/** Returns the steps that are rules, including those nested in calls, and leaves out computed values. */
export function rulesIn(steps: Step[]): Step[] {
  return steps.flatMap((step) => [...(step.outcome === "value" ? [] : [step]), ...rulesIn(step.steps ?? [])]);
}
