// The list of files beside the editor, with marks for errors and unsaved work.
import { newFileButton } from "./create";
import { baseName, button, fill, h } from "./dom";
import { drafts, on, open, store } from "./store";

export function sidebar() {
  const element = h("nav", { class: "files", "aria-label": "Files" });
  const newFile = newFileButton("+ New file", "rules", { class: "new-file" });
  let drawn = "";
  const draw = () => {
    const faulty = new Set([...store.checks.values()].flatMap(({ problems }) => problems.filter(({ kind }) => kind !== "warning").map(({ at }) => at.path)));
    const paths = [...new Set([...store.listing.files.map(({ path }) => path), ...drafts.paths])];
    const state = JSON.stringify([paths, store.path, drafts.paths, [...faulty]]);
    if (state === drawn) return;
    drawn = state;
    const folderOf = (path: string) => path.slice(0, -baseName(path).length - 1);
    const item = (path: string) => {
      const marks = [
        faulty.has(path) && h("span", { class: "mark error", title: "Has errors" }, "!"),
        drafts.get(path) && h("span", { class: "mark unsaved", title: "Not saved" }, "●"),
      ];
      return button([h("span", { class: "name" }, baseName(path)), marks], () => open(path), { "aria-current": path === store.path && "true", title: path });
    };
    const hadFocus = element.contains(document.activeElement);
    const folders = [...new Set(paths.map(folderOf))].sort();
    fill(element, newFile, folders.map((name) => [h("h2", {}, name || "Files"), paths.filter((path) => folderOf(path) === name).map(item)]));
    const current = element.querySelector<HTMLElement>("[aria-current]");
    if (hadFocus) current?.focus();
    else if (current) element.scrollLeft = current.offsetLeft - element.clientWidth / 3; // In a narrow window the list is one row that scrolls sideways.
  };
  [on.files, on.edited, on.checked].forEach((topic) => topic.on(draw));
  return element;
}
