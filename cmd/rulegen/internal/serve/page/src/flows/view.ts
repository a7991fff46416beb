// The Flows view: a chat with a flow, beside its state diagram and its variables.
import { button, fill, form, h } from "../dom";
import { Picker, type View } from "../picker";
import { folder, on } from "../store";
import { debounce } from "../timing";
import { recordOf } from "../try/facts";
import { FactsForm } from "../try/form";
import { Chat } from "./chat";
import { drawGraph, markState } from "./graph";

export function flowsView(): View {
  const [graph, talk, doc] = [h("div", { class: "graph", tabindex: 0 }), h("div", { class: "talk" }), h("span", { class: "quiet doc" })];
  const variables = h("dl", { class: "variables", "aria-label": "Variables" });
  const args = new FactsForm(() => undefined, "Parameters");
  const startButton = h("button");
  /** The latest chat with each flow, by subject. A chat goes on while another flow or folder is shown. */
  const chats = new Map<string, Chat>();
  /** The folder and name of the flow that is shown, and the declaration from which its graph was drawn. */
  let [subject, drawn] = ["", ""];

  function drawChat() {
    const chat = chats.get(subject);
    const turn = chat?.steps.at(-1)?.turn;
    if (talk.firstChild !== chat?.element) fill(talk, chat?.element);
    Object.assign(startButton, chat ? { textContent: "Start again", className: "" } : { textContent: "Start the chat", className: "primary" });
    keepButton.hidden = !turn;
    const all = turn ? [{ name: "state", text: turn.state }, ...turn.variables] : [];
    fill(variables, all.map(({ name, text }) => h("div", {}, h("dt", {}, name), h("dd", {}, text))));
    markState(graph, turn?.done ? "(end)" : (turn?.state ?? ""));
  }

  function start() {
    const about = subject;
    picker.hold();
    chats.get(about)?.end("");
    chats.set(about, new Chat(folder(), picker.chosen?.name ?? "", args.json, () => about === subject && drawChat()));
    drawChat();
  }

  // The second click of a double click would start the flow again, and so repeat its Go calls.
  startButton.onclick = (event) => void (event.detail > 1 && event.preventDefault());
  const keepButton = button("Keep as a test", () => chats.get(subject)?.keepAsTest(), { title: "Add this chat to the end of the rules file, as a test" });
  const picker = new Picker("Flow", ["flow"], update);
  const heading = h("div", { class: "row" }, picker.element, doc);
  const setup = form(start, { class: "stack" }, args.element, h("div", { class: "row" }, startButton, keepButton));
  const halves = h("div", { class: "halves" }, h("div", { class: "stack" }, setup, talk), h("div", { class: "stack" }, graph, variables));
  const element = h("section", { class: "view flows" });

  function update() {
    picker.update();
    const { chosen } = picker;
    subject = `${folder()} ${chosen?.name}`;
    if (!chosen) {
      fill(element, picker.nothing("This folder has no flows to chat with", "flow"));
      return;
    }
    if (element.firstChild !== heading) fill(element, heading, halves);
    doc.textContent = doc.title = chosen.doc;
    args.show(subject, recordOf(chosen.params));
    if (drawn !== JSON.stringify(chosen)) fill(graph, drawGraph(chosen));
    drawn = JSON.stringify(chosen);
    drawChat();
  }

  on.edited.on(debounce(500, () => chats.forEach((chat) => void chat.endIfOutdated())));
  return { element, update };
}
