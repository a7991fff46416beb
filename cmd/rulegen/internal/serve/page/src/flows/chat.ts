// One conversation with a flow.
import { messageOf } from "../api";
import { button, form, h } from "../dom";
import type { Move, Turn } from "../protocol";
import { compiling, failure } from "../status";
import { ask } from "../store";

export class Chat {
  readonly element: HTMLElement;
  private id = crypto.randomUUID();
  private log = h("div", { class: "log", role: "log" });
  private input = h("input", { class: "grow", "aria-label": "Your message", placeholder: "Your message", autocomplete: "off" });
  private clock = h("span", { class: "quiet grow" });
  private waiting = h("div", { class: "row", hidden: true }, this.clock, button("Skip the wait", () => this.move({ do: "skip", text: "" })));
  private controls = h("fieldset", { disabled: true });
  private moves = Promise.resolve();
  private timer = 0;
  private over = false;

  constructor(private name: string, args: string, private turned: (turn: Turn) => void) {
    const send = () => {
      this.move({ do: "hear", text: this.input.value });
      this.input.value = "";
    };
    this.controls.append(this.waiting, form(send, { class: "row" }, this.input, h("button", { class: "primary" }, "Send")));
    this.element = h("div", { class: "chat" }, this.log, this.controls);
    this.add(h("p", { class: "busy" }, compiling));
    this.move({ do: "start", text: args });
  }

  end(reason: string) {
    if (this.over) return;
    clearInterval(this.timer);
    this.over = this.controls.disabled = this.waiting.hidden = true;
    this.remark(reason);
  }

  private add(element: HTMLElement) {
    this.log.append(element);
    this.log.scrollTop = this.log.scrollHeight;
  }

  private remark(text: string) {
    this.add(h("p", { class: "remark" }, text));
  }

  private move(move: Move) {
    this.moves = this.moves.then(async () => {
      if (this.over) return;
      clearInterval(this.timer);
      if (move.do === "hear") this.add(h("p", { class: "heard" }, move.text));
      if (move.do === "skip") this.remark("You skipped the wait");
      const turn = await ask("chat", { ...move, name: this.name, chat: this.id }).catch(
        (error): Turn => ({ error: messageOf(error), said: [], state: "", done: false, variables: [], timed: false, wait: 0 }),
      );
      this.log.querySelector(".busy")?.remove();
      if (!this.over) this.show(turn);
      if (move.do === "start") this.input.focus();
    });
  }

  private show(turn: Turn) {
    this.controls.disabled = false;
    this.waiting.hidden = !turn.timed;
    turn.said.forEach((line) => this.add(h("p", { class: "said" }, line)));
    if (turn.error) this.add(failure(turn.error));
    this.turned(turn);
    if (turn.done || !turn.state) return this.end(turn.done ? "The flow has ended" : "The chat has stopped");
    if (!turn.timed) return;
    const due = performance.now() + turn.wait * 1000;
    const count = () => {
      const left = Math.ceil((due - performance.now()) / 1000);
      this.clock.textContent = `Goes on by itself in ${left > 7200 ? `${Math.round(left / 3600)} h` : left > 120 ? `${Math.round(left / 60)} min` : `${Math.max(0, left)} s`}`;
      if (left > 0 || turn.error) return; // After an error, do not send the timeout again: it would fail in an endless loop.
      clearInterval(this.timer);
      this.move({ do: "tick", text: "" });
    };
    this.timer = window.setInterval(count, 200);
    count();
  }
}
