// The matches of a search: their marks in the text, and their list.
import type { Text } from "@codemirror/state";
import { Decoration, WidgetType } from "@codemirror/view";
import { button, count, fill, h } from "../dom";
import type { Searched, Span } from "../protocol";

const [groupColours, rowsAtOnce, longestPiece] = [4, 100, 300];
const groupStyle = (index: number) => `group group-${index % groupColours}`;
const matchCount = (n: number) => `${n.toLocaleString("en")} ${n === 1 ? "match" : "matches"}`;

/** Shows the position of an empty match, which is all that a pattern of lookaround alone has. */
class EmptyMatch extends WidgetType {
  toDOM() {
    return h("span", { class: "empty-match", title: "An empty match" });
  }
}
const emptyMatch = Decoration.widget({ widget: new EmptyMatch() });

export function decorate(matches: Span[]) {
  const mark = ({ from, to, name }: Span, style: string) => (from < to ? [Decoration.mark({ class: style, attributes: { title: name } }).range(from, to)] : []);
  const marks = matches.flatMap((match) => [
    ...(match.from === match.to ? [emptyMatch.range(match.from)] : mark(match, "match")),
    ...match.groups.flatMap((group, i) => mark(group, groupStyle(i))),
  ]);
  return Decoration.set(marks, true);
}

function row(text: Text, match: Span, jump: (match: Span) => void) {
  const piece = ({ from, to }: Span) =>
    from < to ? h("code", {}, text.sliceString(from, Math.min(to, from + longestPiece)), to > from + longestPiece && "…") : h("i", { class: "quiet" }, from < 0 ? "took no part" : "empty");
  const group = (span: Span, i: number) => h("div", {}, h("span", { class: groupStyle(i) }, span.name), " ", piece(span));
  const line = button(`line ${text.lineAt(match.from).number}`, () => jump(match), { class: "place", title: "Show this match in the text" });
  return h("li", {}, line, h("div", {}, match.name && h("b", {}, match.name, " "), piece(match), match.groups.map(group)));
}

/** Lists matches, `rowsAtOnce` at a time. `total` also counts those that the server left out. */
function rows(text: Text, matches: Span[], total: number, jump: (match: Span) => void) {
  const [list, footer] = [h("ul", { class: "steps" }), h("p", { class: "row quiet" })];
  const showMore = () => {
    const added = matches.slice(list.children.length, list.children.length + rowsAtOnce).map((match) => row(text, match, jump));
    list.append(...added);
    if (footer.contains(document.activeElement)) added[0]?.querySelector("button")?.focus();
    const shown = list.children.length;
    const rest = shown < matches.length ? button("Show more", showMore) : "To see the others, search a shorter text.";
    fill(footer, shown < total && [`${shown.toLocaleString("en")} of ${matchCount(total)} are listed. `, rest]);
  };
  showMore();
  return [list, footer];
}

/** Returns the list of the matches in a text. For a set it starts with a count for each pattern, which lists that pattern alone when pressed. */
export function matchList(text: Text, { matches, counts }: Searched, jump: (match: Span) => void) {
  const total = counts.reduce((sum, pattern) => sum + pattern.count, 0);
  const ofSet = counts.filter(({ name }) => name);
  const area = h("div", {}, rows(text, matches, total, jump));
  const filters = ofSet.map((chosen) => {
    const filter = button([chosen.name, " ", h("b", {}, chosen.count.toLocaleString("en"))], () => {
      const pressed = filter.getAttribute("aria-pressed") !== "true";
      filters.forEach((other) => other.setAttribute("aria-pressed", String(pressed && other === filter)));
      fill(area, pressed ? rows(text, matches.filter(({ pattern }) => pattern === chosen.pattern), chosen.count, jump) : rows(text, matches, total, jump));
    }, { "aria-pressed": "false", title: "List only the matches of this pattern" });
    return filter;
  });
  const title = total > 0 ? matchCount(total) + (ofSet.length > 0 ? ` of ${count(ofSet.length, "pattern")}` : "") : text.length > 0 ? "No match" : "Matches appear here";
  return [
    h("h3", { role: "status" }, title, total > matches.length && h("span", { class: "quiet" }, ` (${matches.length.toLocaleString("en")} are marked)`)),
    filters.length > 0 && h("div", { class: "counts" }, filters),
    area,
  ];
}
