// Building elements. A string always becomes a text node, so users' text stays text.

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

/** Replaces what an element holds. */
export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...nodes(children));
  return element;
}

function dress<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) {
  return dress(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: Child, act: () => unknown, attributes: Attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.onclick = act;
  return element;
}

export function form(submit: () => unknown, attributes: Attributes, ...children: Child[]) {
  const element = h("form", attributes, children);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

export function checkbox(label: string, checked: boolean, changed: () => unknown) {
  const input = h("input", { type: "checkbox", checked });
  input.onchange = changed;
  return { input, element: h("label", { class: "check" }, input, label) };
}

/** Buttons of which one is pressed. */
export function switcher<Name extends string>(names: readonly Name[], chosen: Name, choose: (name: Name) => void) {
  const buttons = names.map((name) => button(name, () => choose(name), { "aria-pressed": String(name === chosen) }));
  const element = h("div", { class: "switcher", role: "group" }, buttons);
  element.onclick = ({ target }) => {
    if (target !== element) buttons.forEach((b) => b.setAttribute("aria-pressed", String(b === target)));
  };
  return element;
}

export function empty(title: string, ...advice: Child[]) {
  return h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, advice));
}

export function count(n: number, noun: string) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function baseName(path: string) {
  return path.slice(path.lastIndexOf("/") + 1);
}
