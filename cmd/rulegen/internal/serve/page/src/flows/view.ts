// The Flows view: a chat with a flow, beside its state diagram and its variables.
import { fill, form, h } from "../dom";
import { Picker, type View } from "../picker";
import type { Turn } from "../protocol";
import { folder, on } from "../store";
import { recordOf } from "../try/facts";
import { FactsForm } from "../try/form";
import { Chat } from "./chat";
import { drawGraph, markState } from "./graph";

export function flowsView(): View {
  const [graph, talk, doc] = [h("div", { class: "graph", tabindex: 0 }), h("div", { class: "talk" }), h("span", { class: "quiet" })];
  const variables = h("dl", { class: "variables", "aria-label": "Variables" });
  const args = new FactsForm(() => undefined);
  const startButton = h("button", { class: "primary" }, "Start the chat");
  let chat: Chat | undefined;
  let [subject, drawn] = ["", ""];

  const turned = (turn: Turn) => {
    markState(graph, turn.done ? "(end)" : turn.state);
    const all = turn.state ? [{ name: "state", text: turn.state }, ...turn.variables] : [];
    fill(variables, all.map(({ name, text }) => h("div", {}, h("dt", {}, name), h("dd", {}, text))));
  };
  const start = () => {
    chat?.end("");
    chat = new Chat(picker.chosen?.name ?? "", args.json, turned);
    fill(talk, chat.element);
    startButton.textContent = "Start again";
    startButton.className = "";
  };
  const picker = new Picker("Flow", ["flow"], update);
  const heading = h("div", { class: "row" }, picker.element, doc);
  const halves = h("div", { class: "halves" }, h("div", { class: "stack" }, form(start, { class: "stack" }, args.element, h("div", {}, startButton)), talk), h("div", { class: "stack" }, graph, variables));
  const element = h("section", { class: "view flows" });

  function update() {
    picker.update();
    const { chosen } = picker;
    if (subject !== `${folder()} ${chosen?.name}`) {
      subject = `${folder()} ${chosen?.name}`;
      chat?.end("");
      [talk, variables].forEach((area) => fill(area));
      Object.assign(startButton, { textContent: "Start the chat", className: "primary" });
    }
    if (!chosen) {
      fill(element, picker.nothing("This folder has no flows to chat with"));
      return;
    }
    if (element.firstChild !== heading) fill(element, heading, halves);
    doc.textContent = chosen.doc;
    args.show(subject, recordOf(chosen.params));
    if (drawn !== JSON.stringify(chosen)) fill(graph, drawGraph(chosen));
    drawn = JSON.stringify(chosen);
  }

  on.edited.on(() => chat?.end("The rules have changed. Start again to chat with the new ones"));
  return { element, update };
}
