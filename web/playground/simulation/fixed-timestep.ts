/** Turns frames of any length into fixed steps, so that every screen plays alike. */

/** Seconds. A longer frame is a stall, and catching up with it would be a leap. */
export const LONGEST_FRAME = 0.25;

export class FixedTimestep {
  /** Steps that are due and not yet taken. */
  #owed = 1;

  /** How far the picture is between the last two steps. */
  get alpha(): number {
    return Math.min(this.#owed, 1);
  }

  /** Shows the last step itself. Play resumes from there with no jump back. */
  rest(): void {
    this.#owed = 1;
  }

  /** Calls `step` for each step due after `elapsed` seconds. If it returns false, the rest are given up. */
  advance(elapsed: number, rate: number, step: () => boolean): void {
    this.#owed += Math.min(elapsed, LONGEST_FRAME) * rate;
    while (this.#owed >= 1) {
      this.#owed -= 1;
      if (!step()) this.#owed %= 1;
    }
  }
}
