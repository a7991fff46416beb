import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/**
 * Returns an editor extension (`field`) that holds decorations, and a function that replaces them. Between replacements they move
 * with the text as it is edited.
 */
export function decorationLayer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.find((effect): effect is StateEffect<DecorationSet> => effect.is(replace))?.value ?? old.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { field, set: (view: EditorView, decorations: DecorationSet) => view.dispatch({ effects: replace.of(decorations) }) };
}
