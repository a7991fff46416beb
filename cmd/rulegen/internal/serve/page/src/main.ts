// The entry point. It lays out the header, the list of files and the views, and switches between the views.
import { compareView } from "./compare";
import { button, fill, h } from "./dom";
import { filePane } from "./edit/pane";
import { flowsView } from "./flows/view";
import { guidePanel } from "./guide";
import type { View } from "./picker";
import { regexesView } from "./regexes/view";
import { saveControls } from "./save";
import { sidebar } from "./sidebar";
import { notice } from "./status";
import { on, store, watchDisk } from "./store";
import { tryView } from "./try/view";

const views = new Map<string, View | undefined>([
  ["Edit", undefined],
  ["Try", tryView()],
  ["Compare", compareView()],
  ["Regexes", regexesView()],
  ["Flows", flowsView()],
]);
const names = [...views.keys()];
const tabs = names.map((name) => button(name, () => show(name), { role: "tab" }));
let current = "";

// A hidden editor cannot scroll to a place. This listener shows the editor, and is added before the pane's own so that it runs
// first.
on.revealed.on(() => {
  if (pane.offsetParent === null) show("Edit");
});
const pane = filePane();
const main = h("main", { role: "tabpanel" }, pane, guidePanel, [...views.values()].map((view) => view?.element));

function show(name: string) {
  current = name;
  history.replaceState(null, "", `#${name.toLowerCase()}`);
  main.dataset.view = name;
  main.setAttribute("aria-label", name);
  tabs.forEach((tab, i) => {
    tab.setAttribute("aria-selected", String(names[i] === name));
    tab.tabIndex = names[i] === name ? 0 : -1;
  });
  views.forEach((view, its) => view?.element.toggleAttribute("hidden", its !== name));
  views.get(name)?.update();
}

const tabList = h("div", { class: "tabs", role: "tablist", "aria-label": "Views" }, tabs);
tabList.onkeydown = ({ key }) => {
  const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
  const next = step === 0 ? undefined : tabs.at((names.indexOf(current) + step) % tabs.length);
  next?.click();
  next?.focus();
};

const moduleName = h("span", { class: "module" });
const connection = h("div", { class: "report" });
const { controls, report } = saveControls();
const brand = h("h1", {}, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), "rulegen", moduleName);
fill(document.body, h("header", {}, brand, tabList, h("div", { class: "save" }, controls)), connection, report, h("div", { class: "body" }, sidebar(), main));

on.files.on(() => {
  moduleName.textContent = store.listing.module.split("/").at(-1) ?? "";
  document.title = `${store.path || moduleName.textContent} – rulegen`;
});
on.checked.on(() => views.get(current)?.update());
on.connection.on((trouble) => {
  if (connection.textContent !== trouble) fill(connection, trouble && notice("error", trouble));
});
show(names.find((name) => `#${name.toLowerCase()}` === location.hash) ?? "Edit");
watchDisk();
