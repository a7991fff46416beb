// The dialog that makes new files from a starter: a small example that already runs.
import { request } from "./api";
import { type Child, button, fill, form, h } from "./dom";
import { showGuide } from "./guide";
import { showIn } from "./status";
import { enqueue, fileAt, folder, on, refresh, reveal, store } from "./store";

/** Each `name` is that of a folder in the server's starters.txtar, and each `guide` is where the manual explains that kind of file. */
const starters = [
  { name: "rules", title: "Rules file", about: "Rules as lines of text: when this holds, then that.", guide: "guide.md#a-rule-set" },
  { name: "table", title: "Table", about: "A row for each rule, and a column for each fact.", guide: "tables.md" },
  { name: "grid", title: "Two-way table (grid)", about: "One fact down the side, another along the top, and a result in each cell.", guide: "tables.md#grids" },
  { name: "data", title: "Data sheet", about: "A list, such as of rates, in which rules look things up.", guide: "language.md#data" },
  { name: "flow", title: "Flow", about: "A dialogue: what to say, and what to listen for.", guide: "flows.md" },
  { name: "regexes", title: "Regexes", about: "Patterns to find in a text.", guide: "regexes.md" },
];

/** Returns a button that opens the dialog, with the named starter chosen. */
export function newFileButton(label: Child, starter = "rules", attributes = {}) {
  return button(label, () => askForNewFile(starter), { "aria-haspopup": "dialog", ...attributes });
}

function askForNewFile(chosen: string) {
  const choices = starters.map((starter) => ({ ...starter, radio: h("input", { type: "radio", name: "starter", checked: starter.name === chosen }) }));
  const name = h("input", { "aria-label": "Name", placeholder: "such as fees", required: true, autofocus: true, autocomplete: "off", spellcheck: "false" });
  const here = fileAt(store.path) ? folder() : store.listing.start;
  const option = (path: string) => h("option", { value: path, selected: path === here }, path === "." ? "The module's top folder" : path);
  const folders = h("select", { "aria-label": "Folder" }, option(here));
  const [outcome, submit] = [h("div"), h("button", { class: "primary" }, "Create")];

  const create = async () => {
    const starter = choices.find(({ radio }) => radio.checked);
    if (!starter) return;
    submit.disabled = true;
    await showIn(outcome, "Writing the files, and generating the Go…", async () => {
      const path = await request("create", { starter: starter.name, name: name.value }, { folder: folders.value });
      await enqueue(refresh);
      dialog.close();
      await reveal({ path, line: 2 });
      on.created.emit();
      void showGuide(starter.guide);
      return undefined;
    });
    submit.disabled = false;
  };

  const fields = [
    h("h2", {}, "New file"),
    h("fieldset", { class: "stack", "aria-label": "Kind" }, choices.map(({ radio, title, about }) => h("label", { class: "starter" }, radio, h("b", {}, title), h("span", { class: "quiet" }, about)))),
    h("label", { class: "named" }, "Name", name),
    h("label", { class: "named" }, "Folder", folders),
    h("p", { class: "quiet" }, "It starts as a small example, and is saved at once. A table or a sheet comes with a rules file that reads it."),
    outcome,
    h("div", { class: "row" }, submit, button("Cancel", () => dialog.close())),
  ];
  const dialog: HTMLDialogElement = h("dialog", { "aria-label": "New file" }, form(create, { class: "stack" }, fields));
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  void showIn(outcome, "Listing the folders…", async () => void fill(folders, (await request("folders", {})).map(option)));
}
