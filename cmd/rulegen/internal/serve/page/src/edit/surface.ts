import type { Place, Problem, Step } from "../protocol";

/** An editor for the open file: either its text, or a grid of its cells. */
export interface Surface {
  readonly element: HTMLElement;
  /**
   * Moves the caret or the selection to the line or cell at which an editor of an older version of the file has it. If the user was
   * typing there, it returns a function that takes the focus, to call once this editor is on show. It returns none if that line or
   * cell has changed or gone, since the next key would then edit something that the user did not choose.
   */
  takeOver(older: Surface): (() => void) | undefined;
  showProblems(problems: Problem[]): void;
  /** Marks the rules that a case has tried. */
  showSteps(steps: Step[]): void;
  /** Moves to a place, scrolls it into view and takes the focus. */
  reveal(at: Place): void;
}
