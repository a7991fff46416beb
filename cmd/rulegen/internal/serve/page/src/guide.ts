// The panel beside the editor that shows rulegen's manual. The server turns its Markdown into HTML.
import { request } from "./api";
import { button, h } from "./dom";
import { showIn } from "./status";

const contents = { "Writing rules": "guide.md", Tables: "tables.md", Flows: "flows.md", Regexes: "regexes.md", Language: "language.md", "This page": "serve.md" };
const text = h("article", { tabindex: 0 });
const links = Object.entries(contents).map(([title, page]) => button(title, () => showGuide(page), { class: "place" }));
const close = button("×", () => {
  guidePanel.hidden = true;
  guideButton.focus();
}, { "aria-label": "Close the guide", class: "place close" });

export const guidePanel = h("aside", { class: "guide", "aria-label": "Guide", hidden: true }, h("div", { class: "bar" }, links, close), text);
/** Opens the guide where it was left, or closes it. */
export const guideButton = button("Guide", () => (text.firstChild ? guidePanel.toggleAttribute("hidden") : showGuide("guide.md")), { class: "guide-button" });

/** Opens the panel at a page of the manual, or at a heading of one, as in "tables.md#grids". */
export async function showGuide(address: string) {
  const [page = "", heading = ""] = address.split("#");
  guidePanel.hidden = false;
  await showIn(text, "Opening the guide…", async () => {
    // This HTML is made from the manual that is built into rulegen, and holds nothing of the user's.
    const { body } = new DOMParser().parseFromString(await request("guide", { page }), "text/html");
    body.querySelectorAll("img").forEach((image) => image.remove());
    body.querySelectorAll("a").forEach((link) => keepInPanel(link, page));
    return [...body.childNodes];
  });
  text.scrollTop = text.querySelector<HTMLElement>(`[id="${CSS.escape(heading)}"]`)?.offsetTop ?? 0;
}

/** Makes a link in a page of the manual open in the panel. A link to anything but the manual, such as an example's folder, becomes plain text. */
function keepInPanel(link: HTMLAnchorElement, page: string) {
  const address = (link.getAttribute("href") ?? "").replace(/^#/, `${page}#`);
  if (!/^[\w-]+\.md(#|$)/.test(address)) return link.replaceWith(...link.childNodes);
  link.href = "#edit";
  link.onclick = (event) => {
    event.preventDefault();
    text.focus();
    void showGuide(address);
  };
}
