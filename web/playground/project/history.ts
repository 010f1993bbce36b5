/** The steps that Undo and Redo go through, for all panels. Each holds what its change replaced. */

import type { Entry } from "./library.ts";
import type { Changes } from "./tuning.ts";
import type { Work } from "./work.ts";

/** Steps share all that they did not change, so each is small. */
const LENGTH = 500;

export interface TuningStep {
  label: string;
  tuning: Changes;
  /** Counts presses, so that all the values which a slider passes in one drag make one step. */
  gesture?: number;
}

export interface SceneStep {
  label: string;
  work: Work;
  /** Another than the present one where the change began a new project. */
  entry: Entry;
  keepRun?: boolean | undefined;
}

export type Step = TuningStep | SceneStep;

export type Direction = "undo" | "redo";

export class History {
  #steps: Record<Direction, Step[]> = { undo: [], redo: [] };

  next(direction: Direction): Step | undefined {
    return this.#steps[direction].at(-1);
  }

  record(step: Step): void {
    const last = this.next("undo");
    const goesOn = last && "gesture" in last && "gesture" in step && last.gesture === step.gesture;
    const undo = goesOn && last.label === step.label ? this.#steps.undo : [...this.#steps.undo.slice(1 - LENGTH), step];
    this.#steps = { undo, redo: [] };
  }

  /** Notes that the next step has been taken. `back` is the one that reverses it. */
  took(direction: Direction, back: Step): void {
    this.#steps[direction].pop();
    this.#steps[direction === "undo" ? "redo" : "undo"].push(back);
  }

  /** Drops the steps that lead into a project that has been deleted, and all that lie beyond them. */
  forget(id: string): void {
    for (const steps of Object.values(this.#steps)) {
      steps.splice(0, steps.findLastIndex((step) => "entry" in step && step.entry.id === id) + 1);
    }
  }
}
