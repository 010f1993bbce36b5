// What happened to characters during the steps.

import type { Character } from "./character.ts";
import { MODES, type MovementMode } from "./modes.ts";

export type CharacterEvent = { character: Character } & (
  | { type: "landed" /** Towards the ground, in m/s. */; speed: number }
  | { type: "stepped" /** In metres. */; height: number }
  | { type: "entered-sensor" | "left-sensor" /** The sensor's collider id. */; sensor: number }
  | { type: "left-ground" | "jumped" | "hit-ceiling" | "crushed" | "stepped-off" }
  | {
      /** Between `walk`, `skate` and `air`, "landed" and "left-ground" tell of a change instead. */
      type: "mode-changed";
      mode: MovementMode;
      previous: MovementMode;
    }
);

/** Each type, and the name of its detail. */
const EVENTS: [CharacterEvent["type"], string?][] = [
  ["landed", "speed"],
  ["left-ground"],
  ["jumped"],
  ["stepped", "height"],
  ["hit-ceiling"],
  ["crushed"],
  ["stepped-off"],
  ["entered-sensor", "sensor"],
  ["left-sensor", "sensor"],
  ["mode-changed"],
];

/** @internal */
export function readEvents(numbers: Float64Array, handleOf: (id: number) => Character): CharacterEvent[] {
  const events: CharacterEvent[] = [];
  for (let at = 0; at < numbers.length; at += 3) {
    const [type, detail] = EVENTS[numbers[at + 1]];
    const event: Record<string, unknown> = { type, character: handleOf(numbers[at]) };
    if (detail) event[detail] = numbers[at + 2];
    if (type === "mode-changed") {
      event.mode = MODES[numbers[at + 2] & 0xff];
      event.previous = MODES[numbers[at + 2] >> 8];
    }
    events.push(event as CharacterEvent);
  }
  return events;
}
