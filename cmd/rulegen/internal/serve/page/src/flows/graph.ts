// Draws the state diagram of a flow as SVG. The dagre library computes the layout.
import { type EdgeLabel, type GraphLabel, type NodeLabel, graphlib, layout } from "@dagrejs/dagre";
import { svg } from "../dom";
import type { Declaration, Edge } from "../protocol";
import { reveal } from "../store";

const [lineHeight, longestLabel, mostLabels] = [14, 24, 2];

function shorten(labels: string[]) {
  const lines = labels.filter(Boolean).map((label) => ([...label].length > longestLabel ? `${[...label].slice(0, longestLabel - 1).join("")}…` : label));
  return lines.length > mostLabels ? [lines[0] ?? "", `and ${lines.length - 1} more`] : lines;
}

/** How far an edge from a state to itself reaches beyond the state's box. Its label starts there. */
const loopWidth = 30;

const ruler = document.createElement("canvas").getContext("2d");

/** Measures a text in the page's font. `font` has the weight and size that the style sheet gives the text. */
function widthOf(text: string, font: string) {
  if (!ruler) return 0;
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

const labelWidth = (labels: string[]) => Math.max(0, ...shorten(labels).map((line) => widthOf(line, "11px") + 8));

function curve(points: { x: number; y: number }[]) {
  return points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  }).join("");
}

/** Returns the SVG path of an edge from a state to itself. dagre reserves room for such an edge, but gives no usable points for it. */
function loop({ x = 0, y = 0, width }: NodeLabel) {
  return `M${x + width / 2},${y - 7}c30,-12 30,26 0,14`;
}

/** Joins a state's edges to itself, of which it has two if it both calls and goes to itself. They would be drawn in one place. */
function joinLoops(edges: Edge[]) {
  const joined: Edge[] = [];
  for (const edge of edges) {
    const first = edge.from === edge.to && joined.find(({ from, to }) => from === edge.from && to === edge.to);
    if (first) first.labels = [...first.labels, ...edge.labels];
    else joined.push({ ...edge });
  }
  return joined;
}

export function drawGraph({ name, states, edges: transitions }: Declaration) {
  const edges = joinLoops(transitions);
  const graph = new graphlib.Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 16, edgesep: 12, ranksep: 36, marginx: 20, marginy: 12 });
  const names = [...new Set([...states.map(({ message }) => message), ...edges.flatMap(({ from, to }) => [from, to])])];
  const id = (state: string) => String(names.indexOf(state)); // dagre uses node IDs as object keys, which would break on a state named "constructor".
  names.forEach((state) => graph.setNode(id(state), { width: widthOf(state, "600 13px") + 24, height: 30 }));
  edges.forEach(({ from, to, labels }, i) => {
    graph.setEdge(id(from), id(to), { width: labelWidth(labels) + (from === to ? loopWidth : 0), height: shorten(labels).length * lineHeight, labelpos: "c" }, String(i));
  });
  layout(graph);

  const arrows = edges.map(({ from, to, labels, calls }, i) => {
    const label = graph.edge(id(from), id(to), String(i));
    const { points = [], y = 0, height = 0 } = label;
    const node = graph.node(id(from));
    const x = from === to ? (node.x ?? 0) + node.width / 2 + loopWidth + labelWidth(labels) / 2 : (label.x ?? 0);
    const path = from === to ? loop(node) : curve(points);
    return svg(
      "g",
      { class: calls ? "edge calls" : "edge", "data-from": from },
      svg("title", {}, labels.join("\n")),
      svg("path", { d: path, "marker-end": "url(#arrow)" }),
      svg("rect", { x: x - labelWidth(labels) / 2, y: y - height / 2, width: labelWidth(labels), height, rx: 4 }),
      shorten(labels).map((line, row) => svg("text", { x, y: y - height / 2 + (row + 0.5) * lineHeight }, line)),
    );
  });
  const boxes = names.map((state) => {
    const { x = 0, y = 0, width, height } = graph.node(id(state));
    const at = states.find(({ message }) => message === state)?.at;
    const shape = svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: at ? 7 : 15 });
    const box = svg("g", { class: at ? "state" : "state other", "data-state": state, role: at && "link", tabindex: at && 0 }, shape, svg("text", { x, y }, state.replace(/[()]/g, "")));
    box.onclick = () => at && reveal(at);
    box.onkeydown = ({ key }) => void (at && key === "Enter" && reveal(at));
    return box;
  });
  const { width = 0, height = 0 } = graph.graph();
  const head = svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" }, svg("path", { d: "M0,0L8,4L0,8z" }));
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `States of ${name}` }, head, arrows, boxes);
  Object.assign(drawing.style, { maxWidth: `${width}px`, minWidth: `${width * 0.75}px` }); // Below three quarters of its size, the text would not be legible.
  return drawing;
}

/** Highlights a state and its edges. If the state is out of sight, it scrolls `frame`, which holds the drawing, and nothing around that. */
export function markState(frame: Element, state: string) {
  for (const element of frame.querySelectorAll<SVGElement>(".state, .edge")) {
    element.classList.toggle("current", (element.dataset.state ?? element.dataset.from) === state);
  }
  const [box, view] = [frame.querySelector(".state.current")?.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (!box || (box.top >= view.top && box.bottom <= view.bottom && box.left >= view.left && box.right <= view.right)) return;
  frame.scrollBy((box.left + box.right - view.left - view.right) / 2, (box.top + box.bottom - view.top - view.bottom) / 2);
}
