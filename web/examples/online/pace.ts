// Keeps a client just so far ahead of the server that its commands come in time, by running a little fast or slow.

import { TICK_RATE } from "./rules.ts";

/** How many ticks early a command should reach the server, and how far off that is left alone. */
export const MARGIN = 4;
const TOLERANCE = 2;
/** The most by which the clock runs fast or slow. */
const STRETCH = 0.2;
/** It falls back only when commands have been too early for this many ticks. */
const PATIENCE = 2 * TICK_RATE;

export class Pace {
  /** The ticks that it has yet to gain. */
  #owed = 0;
  /** Commands up to this tick were sent before the last change had been made, and tell nothing. */
  #settledAt: number;
  #least = Number.POSITIVE_INFINITY;

  constructor(tick: number) {
    this.#settledAt = tick;
  }

  /** The server had the command for `newestCommand` when it was at `serverTick`. */
  hear(serverTick: number, newestCommand: number, ownTick: number): void {
    if (newestCommand <= this.#settledAt) return;
    this.#least = Math.min(this.#least, newestCommand - serverTick);
    if (this.#least >= MARGIN - TOLERANCE && newestCommand < this.#settledAt + PATIENCE) return;
    this.#owed = Math.abs(this.#least - MARGIN) > TOLERANCE ? MARGIN - this.#least : 0;
    this.#settledAt = ownTick + Math.abs(this.#owed) / STRETCH;
    this.#least = Number.POSITIVE_INFINITY;
  }

  /** The seconds to simulate for a frame of this length. */
  stretch(elapsed: number): number {
    const most = STRETCH * elapsed * TICK_RATE;
    const gained = Math.max(-most, Math.min(this.#owed, most));
    this.#owed -= gained;
    return elapsed + gained / TICK_RATE;
  }
}
