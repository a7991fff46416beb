// Converts between the values of a form and JSON. Numbers are kept as the text that was typed, because a JavaScript number could
// lose digits.
import type { Field } from "../protocol";

/**
 * The content of part of a form: the text of one box, the items of a list, or the fields of a record. Undefined means a missing
 * fact.
 */
export type Value = string | undefined | Value[] | Entries;
export interface Entries {
  [key: string]: Value;
}

export const entriesOf = (value: Value): Entries => Object.assign(Object.create(null) as Entries, typeof value === "object" && !Array.isArray(value) ? value : {});

/** Returns the JSON text for the value of a field, or undefined if the fact is missing and should be left out. */
export function toJSON(field: Field, value: Value): string | undefined {
  if (value === undefined && field.optional) return undefined;
  const [text, element] = [typeof value === "string" ? value : "", field.fields[0]];
  const typed = text.trim();
  switch (field.kind) {
    case "record": {
      const members = field.fields.map((inner) => [inner.key, toJSON(inner, entriesOf(value)[inner.key])]);
      return `{${members.filter(([, json]) => json !== undefined).map(([key, json]) => `${JSON.stringify(key)}: ${json}`).join(", ")}}`;
    }
    case "list":
      return `[${(Array.isArray(value) ? value : []).map((inner) => (element && toJSON(element, inner)) ?? "null").join(", ")}]`;
    case "text":
      return text === "" && field.optional ? undefined : JSON.stringify(text);
    case "bool":
      return typed || (field.optional ? undefined : "false");
    case "json":
      return typed || undefined;
    case "whole":
    case "number": {
      const number = typed.replace(/^(-?)0*(?=\d)/, "$1").replace(/^(-?)\./, "$10.");
      if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(number)) return number;
    }
  }
  return typed ? JSON.stringify(typed) : undefined; // Send anything else as a string. If it is invalid, the server's error says what is expected.
}

/**
 * A private-use character. Before JSON is parsed, each number is turned into a string that starts with it, so that the number keeps
 * its digits.
 */
const numberMark = "\uE000";

/** Returns the form's value for JSON text. It throws if the text is not valid JSON. */
export function fromJSON(field: Field, json: string): Value {
  const marked = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => (token.startsWith('"') ? token : `"${numberMark}${token}"`));
  return convert(field, JSON.parse(marked));
}

function convert(field: Field, data: unknown): Value {
  const element = field.fields[0];
  if (data === null || data === undefined) return undefined;
  if (field.kind === "list" && element && Array.isArray(data)) return data.map((inner) => convert(element, inner));
  if (field.kind === "record" && typeof data === "object") {
    const given = new Map(Object.entries(data).map(([key, inner]) => [key.toLowerCase(), inner as unknown]));
    return Object.fromEntries(field.fields.map((inner) => [inner.key, convert(inner, given.get(inner.key.toLowerCase()) ?? given.get(inner.name.toLowerCase()))]));
  }
  if (typeof data === "string" && field.kind !== "json") return data.replace(numberMark, "");
  return JSON.stringify(data).replace(new RegExp(`"${numberMark}([^"]*)"`, "g"), "$1");
}

/**
 * Returns a record with a field for each parameter. A parameter that is a pointer to a record is shown as required, since it is
 * rarely meant to be nil.
 */
export function recordOf(params: Field[]): Field {
  return { name: "", key: "", kind: "record", optional: false, choices: [], fields: params.map((param) => ({ ...param, optional: param.optional && param.kind !== "record" })) };
}
