// The Compare view, which runs a file of past cases through the old and the edited rules, and shows which results change.
import { request } from "./api";
import { type Child, checkbox, count, empty, fill, h } from "./dom";
import { Picker, type View } from "./picker";
import type { Compared, Tried } from "./protocol";
import { goState, onSavedState } from "./saved";
import { notice, placeLink, showIn } from "./status";
import { ask, drafts, folder, on, store } from "./store";
import { oneAtATime } from "./timing";
import { ruleName } from "./try/steps";

function base64(file: File) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(typeof reader.result === "string" ? reader.result.slice(reader.result.lastIndexOf(",") + 1) : "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read, or has changed. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

function table(headings: string[], rows: Child[][]) {
  const head = h("thead", {}, h("tr", {}, headings.map((heading) => h("th", {}, heading))));
  return h("div", { class: "table" }, h("table", {}, head, h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))));
}

function report({ inputs, changed, failed, failure, changes, totals, never }: Compared, sameRules: boolean) {
  if (inputs === 0) return empty("This file has no cases", "It needs a line of JSON for each, or a header and a row for each.");
  if (failed === inputs) return notice("error", `No case gave a result, so nothing was compared. The first failed at ${failure}`);
  const side = ({ text, error, fired }: Tried, linked: boolean) => [
    error ? h("span", { class: "error" }, error) : h("code", {}, text),
    fired.map((rule) => h("div", { class: "quiet" }, ruleName(rule), " ", linked ? placeLink(rule.at) : !ruleName(rule) && `line ${rule.at.line}`)),
  ];
  const rows = changes.map((c) => [String(c.line), h("span", { class: "quiet" }, c.facts.map(({ name, text }) => `${name}: ${text}`).join(" · ")), side(c.old, false), side(c.new, true)]);
  const sums = totals.map((t) => [t.name.replace(/^result\./, ""), t.inputs.toLocaleString("en"), t.old, t.new, h("b", {}, /^[-0]$|^-/.test(t.change) ? t.change : `+${t.change}`)]);
  return [
    h("output", {}, changed > 0 ? `${changed.toLocaleString("en")} of ${count(inputs, "case")} ${changed === 1 ? "changes" : "change"}` : `None of the ${count(inputs, "case")} changes`),
    sameRules && h("p", { class: "quiet" }, "You have no unsaved edits, so both versions are the same."),
    failed > 0 && notice("warning", `${count(failed, "case")} failed in both versions. The first is at ${failure}`),
    sums.length > 0 && [h("h3", {}, "Totals"), table(["Of", "Cases", "Before", "After", "Change"], sums)],
    rows.length > 0 && [h("h3", {}, changed > rows.length ? `The first ${rows.length} changes` : "Changes"), table(["Line", "Case", "Before", "After"], rows)],
    h("h3", {}, never.length > 0 ? `${count(never.length, "rule")} never fired` : "Every rule fired at least once"),
    h("ul", { class: "never" }, never.slice(0, 500).map((rule) => h("li", {}, rule.name, " ", placeLink(rule.at))), never.length > 500 && h("li", {}, "and more")),
  ];
}

export function compareView(): View {
  const result = h("section", { class: "outcome", "aria-label": "Comparison" });
  let file: File | undefined;
  let [ranOn, baseIsChosen] = ["", false];
  /** The commit with which the result on show was compared, if it was compared with one. */
  let comparedCommit: string | undefined;
  const state = () => `${folder()} ${picker.chosen?.name} ${store.revision} ${goState()}`;

  /**
   * Sets the base until the user has chosen one. An edit that was made outside the page, as a workbook's always is, is already in the
   * saved files, so only the last commit shows what it changes.
   */
  async function chooseBase() {
    if (baseIsChosen) return;
    const editedOutside = drafts.paths.length === 0 || goState() === "outdated";
    const useCommit = editedOutside && (await ask("uncommitted", {}).catch(() => false));
    if (!baseIsChosen) base.value = useCommit ? "commit" : "saved";
  }

  const run = oneAtATime(async () => {
    const [cases, { maxUpload }] = [file, store.listing];
    [ranOn, comparedCommit] = [state(), undefined];
    await chooseBase();
    if (!cases) return;
    picker.hold();
    await showIn(result, "Running the cases through both versions…", async () => {
      if (cases.size > maxUpload) throw new Error(`${cases.name} is larger than the limit of ${maxUpload >> 20} MiB. Split it into smaller files.`);
      const commit = base.value === "commit";
      if (commit) comparedCommit = await request("lastCommit", {});
      const args = { name: picker.chosen?.name ?? "", file: cases.name, data: await base64(cases), commit, ignoreUnknown: lenient.input.checked };
      return report(await ask("compare", args), !commit && drafts.paths.length === 0);
    });
  });

  const picker = new Picker("Rule", ["ruleset", "rule"], update);
  const base = h("select", { "aria-label": "Compare with" }, h("option", { value: "saved" }, "the saved files"), h("option", { value: "commit" }, "the last commit"));
  base.onchange = () => {
    baseIsChosen = true;
    run();
  };
  const lenient = checkbox("Skip columns that the rules do not know", false, run);
  const input = h("input", { type: "file", class: "unseen", accept: ".csv,.tsv,.xlsx,.json,.jsonl,.ndjson" });
  const title = h("strong", {}, "Drop a file of past cases here, or choose one");
  const limits = h("span", { class: "quiet" });
  const drop = h("label", { class: "drop" }, input, title, limits);
  const take = (chosen?: File) => {
    if (!chosen) return;
    file = chosen;
    title.textContent = `${chosen.name} (drop or choose another)`;
    drop.classList.add("filled");
    run();
  };
  input.onchange = () => {
    take(input.files?.[0]);
    input.value = ""; // Clearing the input lets the same file be chosen again.
  };
  const settings = h("div", { class: "row" }, picker.element, h("label", { class: "picker" }, h("span", {}, "Compare with"), base), lenient.element);
  const parts = [settings, drop, result];
  const element = h("section", { class: "view" });
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]);
  };

  function update() {
    picker.update();
    limits.textContent = `CSV, XLSX or JSON, up to ${store.listing.maxUpload >> 20} MiB. You see which results your edits change. The file stays on this computer.`;
    if (!picker.chosen) fill(element, picker.nothing("This folder has no rules to compare"));
    else if (element.firstChild !== settings) fill(element, parts);
    if (picker.chosen && ranOn !== state()) run();
  }

  const followCommits = oneAtATime(async () => {
    const compared = comparedCommit;
    if (element.hidden || !picker.chosen || compared === undefined) return;
    const latest = await request("lastCommit", {}).catch(() => compared); // The poll reports a lost server.
    if (latest !== compared && comparedCommit === compared) run();
  });
  on.connection.on(followCommits);
  onSavedState.on(() => element.hidden || update());
  return { element, update };
}
