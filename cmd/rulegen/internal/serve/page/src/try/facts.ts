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

/**
 * Returns a field for each key of a record's value that the record does not have. The form keeps what the JSON had for such a key,
 * as JSON text, so that a misspelt fact is refused and not silently left out.
 */
export function unknownFields(record: Field, value: Value): Field[] {
  const keys = Object.keys(entriesOf(value)).filter((key) => !record.fields.some((inner) => inner.key === key));
  return keys.map((key) => ({ name: key, key, kind: "json", optional: true, choices: [], fields: [] }));
}

/** Returns the JSON text for the value of a field, or undefined if the fact is missing and should be left out. */
export function toJSON(field: Field, value: Value): string | undefined {
  if (value === undefined && field.optional) return undefined;
  const [text, element] = [typeof value === "string" ? value : "", field.fields[0]];
  const typed = text.trim();
  switch (field.kind) {
    case "record": {
      const members = [...field.fields, ...unknownFields(field, value)].map((inner) => [inner.key, toJSON(inner, entriesOf(value)[inner.key])]);
      return `{${members.filter(([, json]) => json !== undefined).map(([key, json]) => `${JSON.stringify(key)}: ${json}`).join(", ")}}`;
    }
    case "list":
      return `[${(Array.isArray(value) ? value : []).map((inner) => (element && toJSON(element, inner)) ?? "null").join(", ")}]`;
    case "text":
      return JSON.stringify(text);
    case "bool":
      return typed || (field.optional ? undefined : "false");
    case "json":
      return typed || undefined;
    case "whole":
    case "number": {
      if (/^"[^"\\]*"$/.test(typed)) return typed;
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

/** Returns the form's value for JSON text. It throws a SyntaxError if the text is not valid JSON, and an Error if the form cannot hold it. */
export function fromJSON(field: Field, json: string): Value {
  const marked = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => (token.startsWith('"') ? token : `"${numberMark}${token}"`));
  const data: unknown = JSON.parse(marked);
  if (countKeys(JSON.stringify(data)) < countKeys(marked)) throw new Error("A key is given twice"); // JSON.parse keeps only the last.
  return convert(field, data);
}

const countKeys = (json: string) => [...json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g)].filter(([, colon]) => colon).length;

const asJSON = (data: unknown) => JSON.stringify(data).replace(new RegExp(`"${numberMark}([^"]*)"`, "g"), "$1");

/** Returns the field that a key of the JSON names, as the server finds it: by key or name, and in any letter case if none is exact. */
function fieldFor({ fields }: Field, key: string) {
  const same = (name: string) => name.toLowerCase() === key.toLowerCase();
  return fields.find((inner) => inner.key === key) ?? fields.find((inner) => same(inner.key)) ?? fields.find((inner) => same(inner.name));
}

function convert(field: Field, data: unknown): Value {
  const element = field.fields[0];
  if (data === null || data === undefined) return undefined;
  if (field.kind === "json") return asJSON(data);
  if (field.kind === "list" && element && Array.isArray(data)) return data.map((inner) => convert(element, inner));
  if (field.kind === "record" && typeof data === "object" && !Array.isArray(data)) {
    const entries = entriesOf(undefined);
    for (const [key, inner] of Object.entries(data)) {
      const known = fieldFor(field, key);
      if (known && known.key in entries) throw new Error(`${known.name} is given twice`);
      entries[known?.key ?? key] = known ? convert(known, inner) : asJSON(inner);
    }
    return entries;
  }
  if (field.kind === "bool" && typeof data === "boolean") return String(data);
  const text = typeof data === "string" && !["record", "list", "bool"].includes(field.kind) ? boxText(field, data) : undefined;
  if (text === undefined) throw new Error(`${field.name || "The form"} cannot hold ${asJSON(data).slice(0, 40)}`);
  return text;
}

/** Returns the text of a box for which `toJSON` gives the same fact as a JSON string or marked number, or undefined if there is none. */
function boxText(field: Field, data: string) {
  if (data.startsWith(numberMark)) {
    const digits = data.slice(1);
    if (field.kind === "duration") return /^-?\d+$/.test(digits) ? `${digits}ns` : undefined;
    return field.kind === "text" ? undefined : digits;
  }
  if (data.includes("\r")) return undefined; // A browser turns it into a line feed.
  // A Go type may read "12" in another way than 12, so the box keeps the quotes.
  const isNumberBox = field.kind === "whole" || field.kind === "number";
  return isNumberBox && toJSON(field, data) !== JSON.stringify(data) ? JSON.stringify(data) : data;
}

/**
 * Carries a form's value over an edit of the rules that changed the type of the facts from `old` to `now`. A fact that the rules
 * no longer have, or whose box is of another sort now, is left out. A key that `old` did not know either is the user's own, and stays.
 */
export function carryOver(old: Field, now: Field, value: Value): Value {
  if (value === undefined) return undefined;
  if (old.kind !== now.kind && [old.kind, now.kind].some((kind) => ["record", "list", "bool", "json"].includes(kind))) return undefined;
  if (typeof value === "string") return value;
  const [oldElement, element] = [old.fields[0], now.fields[0]];
  if (Array.isArray(value)) return value.map((item) => oldElement && element && carryOver(oldElement, element, item));
  const entries = entriesOf(undefined);
  for (const [key, inner] of Object.entries(value)) {
    const [was, is] = [fieldFor(old, key), fieldFor(now, key)];
    if (is) entries[is.key] = was ? carryOver(was, is, inner) : fromJSON(is, typeof inner === "string" ? inner : "null");
    else if (!was) entries[key] = inner;
  }
  return entries;
}

/** Returns the field for a parameter. A pointer to a record is shown as required, since it is rarely meant to be nil. */
export const asParameter = (param: Field): Field => ({ ...param, optional: param.optional && param.kind !== "record" });

/** Returns a record with a field for each parameter. */
export function recordOf(params: Field[]): Field {
  return { name: "", key: "", kind: "record", optional: false, choices: [], fields: params.map(asParameter) };
}
