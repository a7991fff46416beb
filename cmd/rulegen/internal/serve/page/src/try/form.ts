// The input for a case's facts: either a form that is generated from their type, or a box for JSON.
import { messageOf } from "../api";
import { type Child, button, fill, h, switcher } from "../dom";
import { recall, remember } from "../storage";
import type { Field } from "../protocol";
import { type Value, asParameter, carryOver, entriesOf, fromJSON, toJSON, unknownFields } from "./facts";

const examples: Partial<Record<Field["kind"], string>> = {
  whole: "whole number", number: "number", duration: "such as 1h30m", date: "2026-01-31", time: "2026-01-31T09:00:00Z", json: "JSON",
};
let lists = 0;

function box(field: Field, label: string, value: Value, set: (value: Value) => void): Child {
  const text = typeof value === "string" ? value : "";
  const options = (choices: string[]) => choices.map((choice) => h("option", { value: choice, selected: choice === text }, choice));
  const labelled = (...controls: Child[]) => h("label", { class: "field" }, h("span", {}, label), controls);
  if (field.kind === "bool" && !field.optional) {
    const input = h("input", { type: "checkbox", checked: text === "true" });
    input.onchange = () => set(String(input.checked));
    return labelled(input);
  }
  if (field.kind === "bool" || field.kind === "choice") {
    const choices = field.kind === "bool" ? ["true", "false"] : field.choices;
    const blank = h("option", { value: "" }, field.optional ? "not given" : "choose…");
    const select = h("select", { "aria-label": label }, blank, options(text && !choices.includes(text) ? [...choices, text] : choices));
    select.onchange = () => set(select.value);
    return labelled(select);
  }
  const list = field.choices.length > 0 && `suggestions-${++lists}`;
  const placeholder = [examples[field.kind], field.optional && "optional"].filter(Boolean).join(", ");
  const isEmptyText = field.kind === "text" && field.optional && value === ""; // Only JSON can give this. An emptied box is a missing fact.
  const attributes = { placeholder: isEmptyText ? "empty text" : placeholder, autocomplete: "off", spellcheck: "false", "aria-label": label };
  // An input drops line breaks. A date is typed as text too, because a date input reports 30 February as an empty box.
  const input = text.includes("\n") ? h("textarea", { rows: 3, ...attributes }, text) : h("input", { type: "text", value: text, list, ...attributes });
  input.oninput = () => {
    input.placeholder = placeholder;
    set(input.value || undefined);
  };
  return labelled(input, list && h("datalist", { id: list }, options(field.choices)));
}

function members(field: Field, value: Value, set: (value: Value) => void): Child {
  const entries = entriesOf(value);
  const controlFor = (inner: Field) => control(inner, inner.name, entries[inner.key], (changed) => set(Object.assign(entries, { [inner.key]: changed })));
  const unknown = (inner: Field) => {
    const remove = () => {
      Reflect.deleteProperty(entries, inner.key);
      set(entries);
      item.closest("form")?.querySelector<HTMLElement>("input, select, button")?.focus();
      item.remove();
    };
    const remark = h("small", {}, "The rules do not know this name");
    const item = h("div", { class: "item unknown" }, h("div", {}, controlFor(inner), remark), button("×", remove, { class: "remove", "aria-label": `Remove ${inner.name}` }));
    return item;
  };
  return [field.fields.map(controlFor), unknownFields(field, value).map(unknown)];
}

function control(field: Field, label: string, value: Value, set: (value: Value) => void): Child {
  const element = field.fields[0];
  if (field.kind !== "record" && field.kind !== "list") return box(field, label, value, set);
  const group = h("fieldset");
  const keep = (changed: Value) => set((value = changed));
  const reshape = (changed: Value, focus: string) => {
    keep(changed);
    draw();
    (group.querySelector<HTMLElement>(focus) ?? group.querySelector("button"))?.focus();
  };
  const draw = () => {
    const legend = (action: Child) => h("legend", {}, label, action);
    if (field.kind === "list" && element) {
      const items = Array.isArray(value) ? value : [];
      const add = () => reshape([...items, element.kind === "record" ? {} : element.kind === "list" ? [] : undefined], ":scope > .item:last-child :is(input, select)");
      // A record in a list is rarely meant to be nil, so it is shown as optional only where it is.
      const isOptional = (inner: Value) => element.optional && (element.kind !== "record" || inner === undefined);
      const item = (inner: Value, i: number) => [
        control({ ...element, optional: isOptional(inner) }, `${label} ${i + 1}`, inner, (changed) => keep(Object.assign(items, { [i]: changed }))),
        button("×", () => reshape(items.toSpliced(i, 1), "button"), { class: "remove", "aria-label": `Remove ${label} ${i + 1}` }),
      ];
      fill(group, legend(button("Add", add, { "aria-label": `Add to ${label}` })), items.map((inner, i) => h("div", { class: "item" }, item(inner, i))));
    } else if (field.optional && value === undefined) {
      fill(group, legend([h("span", { class: "quiet" }, "not given"), button("Fill in", () => reshape({}, "input, select"), { "aria-label": `Fill in ${label}` })]));
    } else {
      fill(group, legend(field.optional && button("Leave out", () => reshape(undefined, "button"), { "aria-label": `Leave out ${label}` })), members(field, value, keep));
    }
  };
  draw();
  return group;
}

/** The form and the JSON box, with a switch between them. Both read and write the one string `json`, so they always agree. */
export class FactsForm {
  readonly element = h("div", { class: "facts" });
  json = "";
  private shown = "";

  constructor(private changed: () => void, private title = "Facts") {}

  /** Builds the input for a declaration's facts, filled with what was last typed for that declaration. */
  show(name: string, whole: Field) {
    const field = asParameter(whole);
    if (this.shown === name + JSON.stringify(field)) return;
    this.shown = name + JSON.stringify(field);
    const set = (json: string) => {
      remember(`facts ${name}`, (this.json = json));
      remember(`type ${name}`, JSON.stringify(field));
    };
    const typed = (json: string) => {
      set(json);
      this.changed();
    };
    const area = h("div");
    const drawText = () => {
      const text = h("textarea", { rows: 8, class: "code", spellcheck: "false", "aria-label": `${this.title} as JSON` }, this.json);
      text.oninput = () => typed(text.value);
      fill(area, text);
    };
    const drawForm = () => {
      let value: Value;
      try {
        const typedFor = (JSON.parse(recall(`type ${name}`) || "null") as Field | null) ?? field;
        value = carryOver(typedFor, field, fromJSON(typedFor, this.json || "null"));
      } catch (error) {
        const afresh = () => {
          typed("");
          drawForm();
        };
        const cause = error instanceof SyntaxError ? "The JSON is not valid" : messageOf(error);
        fill(area, h("p", { class: "quiet" }, `${cause}, so it cannot be shown as a form. Fix the JSON, or `, button("start afresh", afresh)));
        return;
      }
      const keep = (changed: Value) => typed(toJSON(field, changed) ?? "null");
      set(toJSON(field, value) ?? "null");
      fill(area, field.kind === "record" ? members(field, value, keep) : control(field, field.name, value, keep));
    };
    const asksNothing = field.kind === "record" && field.fields.length === 0;
    this.json = asksNothing ? "{}" : recall(`facts ${name}`);
    const draw = (mode: string) => {
      const before = this.json;
      remember(`mode ${name}`, mode);
      if (mode === "Form") drawForm();
      else drawText();
      if (this.json !== before) this.changed(); // Drawing the form rewrites the JSON, with a value for each required box.
    };
    const mode = recall(`mode ${name}`) || "Form";
    draw(mode);
    const modes = switcher(["Form", "JSON"], mode, draw);
    fill(this.element, !asksNothing && [h("div", { class: "row" }, h("h3", { class: "grow" }, this.title), modes), area]);
  }
}
