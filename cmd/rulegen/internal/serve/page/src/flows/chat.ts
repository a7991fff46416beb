// One conversation with a flow.
import { NoAnswer, request } from "../api";
import { button, form, h } from "../dom";
import type { ChatStep, Move, Turn } from "../protocol";
import { compiling, failure, notice, placeLink, showIn } from "../status";
import { askIn } from "../store";
import { appendTest } from "../try/tests";

/** The milliseconds after which a move that is not yet answered gets a sign of progress. */
const patience = 200;

function timeLeft(seconds: number) {
  if (seconds > 7200) return `${Math.round(seconds / 3600)} h`;
  return seconds > 120 ? `${Math.round(seconds / 60)} min` : `${Math.max(0, seconds)} s`;
}

/** Returns the remark for a message to which the flow said nothing. `before` is the flow's previous answer, and `turn` this one. */
function whyNoReply(before: Turn | undefined, turn: Turn) {
  const sameWait = turn.timed && turn.state === before?.state && turn.deadline === before.deadline;
  return sameWait ? "No reply yet. Until the wait ends, your messages are joined into one, with no space between them" : "The flow said nothing";
}

export class Chat {
  readonly element: HTMLElement;
  /** The moves that the flow has answered, from its start on. */
  readonly steps: ChatStep[] = [];
  private id = crypto.randomUUID();
  /** The server's names for the program in which the chat runs, and for the version of the rules that it was built from. */
  private build = "";
  private rules = "";
  private log = h("div", { class: "log", role: "log" });
  private input = h("input", { class: "grow", "aria-label": "Your message", placeholder: "Your message", autocomplete: "off" });
  private clock = h("span", { class: "quiet grow" });
  private skip = button("Skip the wait", () => undefined);
  private waiting = h("div", { class: "row", hidden: true }, this.clock, this.skip);
  private controls = h("fieldset", { disabled: true });
  private moves = Promise.resolve();
  private unanswered = 0;
  private timer = 0;
  private over = false;
  /** How many of the steps are in a test, or are being written into one. */
  private keptSteps = 0;

  /** Starts the flow `name` of a folder. `args` is the JSON of its parameters. `turned` is called after each answer of the flow. */
  constructor(private folder: string, private name: string, args: string, private turned: () => void) {
    const send = () => {
      if (this.input.value.trim()) this.move({ do: "hear", text: this.input.value });
      this.input.value = "";
      this.input.focus();
    };
    // The second click of a double click would skip the next wait, which the user has not yet seen.
    this.skip.onclick = ({ detail }) => {
      if (detail < 2 && this.unanswered === 0) this.move({ do: "skip", text: "" });
    };
    this.controls.append(this.waiting, form(send, { class: "row" }, this.input, h("button", { class: "primary" }, "Send")));
    this.element = h("div", { class: "chat" }, this.log, this.controls);
    new ResizeObserver(() => this.scrollToEnd()).observe(this.log); // It also fires when the log is shown again, having lost its scroll position.
    this.move({ do: "start", text: args });
  }

  end(reason: string) {
    if (this.over) return;
    clearInterval(this.timer);
    const remark = this.add(h("p", { class: "remark", tabindex: -1 }, reason));
    // The controls cannot keep the focus once they are disabled. A button must not get it, or a user who is still typing would press that.
    if (this.controls.contains(document.activeElement)) remark.focus();
    this.over = this.controls.disabled = this.waiting.hidden = true;
  }

  /** Ends the chat if the rules that it runs have been edited. Rules that cannot be read at the moment do not end it. */
  async endIfOutdated() {
    if (this.over || !this.rules) return;
    const rules = await askIn(this.folder, "rulesVersion", {}).catch(() => this.rules);
    if (rules !== this.rules) this.end("The rules have changed. Start again to chat with the new ones");
  }

  /** Adds the chat so far to the rules file as a test, and says in the log how that went. */
  async keepAsTest() {
    if (this.keptSteps === this.steps.length) return;
    this.keptSteps = this.steps.length;
    const outcome = this.add(h("div", { class: "kept" }));
    await showIn(outcome, "Writing the test, and running it…", async () => {
      const test = await askIn(this.folder, "keepChat", { name: this.name, steps: this.steps }).catch((error) => {
        this.keptSteps = 0;
        throw error;
      });
      return notice("good", "The chat is now a test, at ", placeLink(await appendTest(test)), ". Save to keep it.");
    });
    this.scrollToEnd();
  }

  private scrollToEnd() {
    this.log.scrollTop = this.log.scrollHeight;
  }

  private add(element: HTMLElement) {
    this.log.append(element);
    this.scrollToEnd();
    return element;
  }

  /** Makes a move once the earlier ones are answered. */
  private move(move: Move) {
    this.unanswered++;
    this.moves = this.moves.then(async () => {
      if (!this.over) await this.play(move);
      this.unanswered--;
    });
  }

  private async play(move: Move) {
    const starts = move.do === "start";
    clearInterval(this.timer);
    if (move.do === "hear") this.add(h("p", { class: "heard" }, move.text));
    if (move.do === "skip") this.add(h("p", { class: "remark" }, "You skipped the wait"));
    const busy = h("p", { class: "busy", role: "status" }, starts ? compiling : "Waiting for the flow…");
    const busyTimer = setTimeout(() => this.add(busy), patience);
    try {
      const args = { ...move, name: this.name, chat: this.id, build: this.build };
      const turn = await (starts ? askIn(this.folder, "chat", args) : request("chat", args, { folder: this.folder }));
      if (starts) [this.build, this.rules] = [turn.build, turn.rules];
      if (this.over) return;
      const before = this.steps.at(-1)?.turn;
      if (turn.state) this.steps.push({ move, turn });
      if (move.do === "hear" && turn.said.length === 0 && !turn.done && !turn.error) this.add(h("p", { class: "remark" }, whyNoReply(before, turn)));
      this.show(turn);
      if (starts) this.input.focus();
    } catch (error) {
      this.add(failure(error));
      if (starts || !(error instanceof NoAnswer)) this.end("The chat has stopped");
    } finally {
      clearTimeout(busyTimer);
      busy.remove();
    }
  }

  private show(turn: Turn) {
    this.controls.disabled = false;
    if (!turn.timed && document.activeElement === this.skip) this.input.focus();
    this.waiting.hidden = !turn.timed;
    turn.said.forEach((line) => this.add(h("p", { class: "said" }, line)));
    if (turn.error) this.add(failure(turn.error));
    this.turned();
    if (this.element.contains(document.activeElement)) this.element.scrollIntoView({ block: "nearest" });
    if (turn.done || !turn.state) return this.end(turn.done ? "The flow has ended" : "The chat has stopped");
    if (!turn.timed) return;
    const due = performance.now() + turn.wait * 1000;
    const count = () => {
      const left = Math.ceil((due - performance.now()) / 1000);
      this.clock.textContent = `Goes on in ${timeLeft(left)}`;
      if (left > 0 || turn.error) return; // After an error, do not send the timeout again: it would fail in an endless loop.
      clearInterval(this.timer);
      this.move({ do: "tick", text: "" });
    };
    this.timer = window.setInterval(count, 200);
    count();
  }
}
