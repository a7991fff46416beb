// The drop-down list by which a view chooses a declaration of the open file's folder.
import { Failure } from "./api";
import { newFileButton } from "./create";
import { button, empty, fill, h } from "./dom";
import { recall, remember } from "./storage";
import type { Declaration } from "./protocol";
import { failure } from "./status";
import { errors, folder, isChecked, on, open, store } from "./store";

export interface View {
  element: HTMLElement;
  /** Redraws the view. It is called when the view is shown, and after each check of the rules while it is visible. */
  update(): void;
}

export class Picker {
  readonly element: HTMLElement;
  private select = h("select");
  /** Offers the open file's own declaration while another is chosen. */
  private offer = h("span");
  private declarations: Declaration[] = [];

  /** Lists the declarations of the given kinds. If `extra` is given, it is a last choice for which `chosen` is undefined. */
  constructor(label: string, private kinds: Declaration["kind"][], private changed: () => void, private extra = "") {
    this.select.setAttribute("aria-label", label);
    this.element = h("div", { class: "row" }, h("label", { class: "picker" }, h("span", {}, label), this.select), this.offer);
    this.select.onchange = () => this.choose(this.select.value);
    on.created.on(() => {
      remember(this.memory, ""); // The user wants to try the new file next, not what was chosen before.
      if (this.element.offsetParent) changed();
    });
  }

  private choose(name: string) {
    remember(this.memory, name);
    this.changed();
    this.select.focus();
  }

  private get memory() {
    return `chosen ${this.kinds.join()} ${folder()}`;
  }

  get chosen() {
    return this.declarations.find(({ name }) => name === this.select.value);
  }

  get isEmpty() {
    return this.declarations.length === 0;
  }

  /** Remembers the present choice, so that it is not replaced by the default when another file of the folder is opened. */
  hold() {
    remember(this.memory, this.select.value);
  }

  update() {
    this.declarations = (store.checks.get(folder())?.declarations ?? []).filter(({ kind }) => this.kinds.includes(kind));
    const names = [...this.declarations.map(({ name }) => name), ...(this.extra ? [this.extra] : [])];
    if (names.join() !== [...this.select.options].map(({ value }) => value).join()) fill(this.select, names.map((name) => h("option", {}, name)));
    const own = this.declarations.filter(({ at, tables }) => at.path === store.path || tables.includes(store.path));
    // A data sheet belongs to no declaration. The rules file of the same name most likely reads it.
    const here = own.length > 0 ? own : this.declarations.filter(({ at }) => at.path === store.path.replace(/\.\w+$/, ".rules"));
    const likely = here.find(({ kind }) => kind === "ruleset") ?? here[0];
    this.select.value = [recall(this.memory), likely?.name].find((name) => name && names.includes(name)) ?? names[0] ?? "";
    const offered = this.chosen && !here.includes(this.chosen) && likely;
    this.offer.hidden = !offered;
    fill(this.offer, offered && button(`Switch to ${offered.name}`, () => this.choose(offered.name), { class: "place", title: `${offered.name} belongs to the open file` }));
  }

  /**
   * Returns what a view shows when there is no declaration to choose: progress, the errors in the rules, or links to files that have
   * one and a button that makes one from the named starter.
   */
  nothing(title: string, starter = "rules") {
    if (!isChecked()) return h("p", { class: "busy" }, "Reading the rules…");
    if (errors().length > 0) return failure(new Failure("the rules have errors, which must be fixed first", errors()));
    const others = store.listing.files.filter(({ declares }) => this.kinds.some((kind) => declares.includes(kind)));
    const offers = others.slice(0, 8).map(({ path }) => button(path, () => open(path)));
    return empty(title, others.length > 0 && ["Open a file that has some: ", offers, h("br")], newFileButton("Start from an example", starter));
  }
}
