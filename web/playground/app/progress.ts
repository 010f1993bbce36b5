/** A progress bar that is on show. */

export interface Progress {
  /** `share` runs from 0 to 1. Leave it out where it is not known. */
  update(label: string, share?: number): void;
  done(): void;
}
