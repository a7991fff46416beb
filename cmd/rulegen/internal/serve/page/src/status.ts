// Notices of progress, problems and failures, and links to places in the rules.
import { Failure, messageOf } from "./api";
import { type Child, baseName, button, fill, h } from "./dom";
import type { Place, Problem, TestResult } from "./protocol";
import { fileAt, reveal } from "./store";

export const compiling = "Compiling the rules…";

export function placeLink(at: Place) {
  if (!at.path) return undefined;
  const inTable = ["csv", "workbook"].includes(fileAt(at.path)?.kind ?? "");
  const text = inTable ? `${at.sheet ?? baseName(at.path)} row ${at.line}` : `${baseName(at.path)}:${at.line}`;
  return fileAt(at.path) ? button(text, () => reveal(at), { class: "place" }) : h("span", { class: "place" }, text);
}

/** Splits a message into plain text and code elements, one for each part in backquotes. */
function prose(message: string) {
  return message.split(/`([\w ]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

export function problemItem({ kind, at, message, hint, notes }: Problem) {
  const related = notes.map((note) => h("div", { class: "quiet" }, note.message, " ", placeLink(note.at)));
  return h("li", {}, h("span", { class: `badge ${kind}` }, kind), h("div", {}, prose(message), " ", placeLink(at), hint && h("div", { class: "quiet" }, prose(hint)), related));
}

export function testItem({ name, at, passed, output }: TestResult) {
  return h("li", {}, h("span", { class: `badge ${passed ? "fired" : "error"}` }, passed ? "passed" : "failed"), h("div", {}, name, " ", placeLink(at), output && h("pre", {}, output)));
}

export function notice(kind: "error" | "warning" | "good", ...children: Child[]) {
  return h("div", { class: `notice ${kind}`, role: kind === "error" ? "alert" : "status" }, children);
}

/**
 * Capitalizes a message from the server if it starts with a common English word. Any other first word may be a name, whose case must
 * stay.
 */
export function sentence(message: string) {
  return message.replace(/^(?=(?:the|this|as|both|no|there|it) )./, (first) => first.toUpperCase());
}

export function failure(error: unknown) {
  const problems = error instanceof Failure ? error.problems.filter(({ kind }) => kind !== "warning").slice(0, 5) : [];
  return notice("error", h("div", { class: "lines" }, sentence(messageOf(error))), problems.length > 0 && h("ul", { class: "problems" }, problems.map(problemItem)));
}

/**
 * Fills an area with the result of `work`, or with its error. While `work` runs, the old content is dimmed, and after 200 ms the
 * text `activity` is shown above it.
 */
export async function showIn(area: HTMLElement, activity: string, work: () => Promise<Child>) {
  area.setAttribute("aria-busy", "true");
  const timer = setTimeout(() => area.prepend(h("p", { class: "busy", role: "status" }, activity)), 200);
  const content = await work().catch(failure);
  clearTimeout(timer);
  fill(area, content).removeAttribute("aria-busy");
}
