// Syntax highlighting, completion and hover for a .rules file. All come from the server's checker, so the page needs no grammar.
import { type CompletionContext, autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, type EditorView, ViewPlugin, hoverTooltip } from "@codemirror/view";
import { h } from "../dom";
import { ask } from "../store";
import { debounce, oneAtATime } from "../timing";
import { decorationLayer } from "./decorations";

const colours = decorationLayer();

// Failed requests are ignored here: the editor just stays plain, and the list of problems reports the failure.
export function assistance(path: string): Extension {
  const colouring = ViewPlugin.define((view) => {
    const paint = oneAtATime(async () => {
      const { doc } = view.state;
      const spans = await ask("colours", { path }).catch(() => undefined);
      if (!spans || doc !== view.state.doc) return;
      const marks = spans.filter(({ from, to }) => from < to && to <= doc.length).map(({ from, to, kind }) => Decoration.mark({ class: `token-${kind}` }).range(from, to));
      colours.set(view, Decoration.set(marks, true));
    });
    const paintSoon = debounce(40, paint);
    paintSoon();
    return { update: ({ docChanged }) => void (docChanged && paintSoon()) };
  });

  const complete = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*\.?|[)\]]\./u)) return null;
    const found = await ask("complete", { path, offset: context.pos }).catch(() => undefined);
    if (!found) return null;
    const options = found.options.map(({ label, detail, doc }, rank) => ({ label, detail, info: doc || undefined, boost: -Math.min(rank, 99) }));
    return { from: found.from, options, validFor: /^[\p{L}\p{N}_]*$/u };
  };

  const hover = async (_: EditorView, offset: number) => {
    const found = await ask("hover", { path, offset }).catch(() => undefined);
    if (!found?.code && !found?.doc) return null;
    const dom = h("div", { class: "hover" }, h("code", {}, found.code), found.doc && h("p", {}, found.doc));
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
  };

  return [colours.field, colouring, autocompletion({ override: [complete], icons: false }), hoverTooltip(hover, { hideOnChange: true })];
}
