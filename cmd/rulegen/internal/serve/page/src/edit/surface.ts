import type { Place, Problem, Step } from "../protocol";

/** An editor for the open file: either its text, or a grid of its cells. */
export interface Surface {
  readonly element: HTMLElement;
  /** Where the caret or the selected cell is. */
  readonly cursor: Place;
  /** Moves the caret or the selection, without taking the focus. */
  moveTo(at: Place): void;
  focus(): void;
  showProblems(problems: Problem[]): void;
  /** Marks the rules that a case has tried. */
  showSteps(steps: Step[]): void;
  /** Moves to a place, scrolls it into view and takes the focus. */
  reveal(at: Place): void;
}
