// Helpers that build DOM elements. A string child always becomes a text node, so a user's text is never parsed as HTML.

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

/** Replaces the children of an element. Nested arrays are flattened, and false, undefined and "" are left out. */
export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...nodes(children));
  return element;
}

function configure<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, children);
}

/** Creates an HTML element. An attribute that is undefined or false is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) {
  return configure(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) {
  return configure(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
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

/** Returns a row of buttons, one for each name, of which exactly one is shown as pressed. */
export function switcher<Name extends string>(names: readonly Name[], chosen: Name, choose: (name: Name) => void) {
  const buttons = names.map((name) => button(name, () => choose(name), { "aria-pressed": String(name === chosen) }));
  const element = h("div", { class: "switcher", role: "group" }, buttons);
  element.onclick = ({ target }) => {
    if (target !== element) buttons.forEach((b) => b.setAttribute("aria-pressed", String(b === target)));
  };
  return element;
}

/** Returns the placeholder for a view that has nothing to show. */
export function empty(title: string, ...advice: Child[]) {
  return h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, advice));
}

export function count(n: number, noun: string) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function baseName(path: string) {
  return path.slice(path.lastIndexOf("/") + 1);
}
