// The names of the movement modes.

/** @internal In the order of Rust's `MovementMode`. */
export const MODES = [
  "walk",
  "air",
  "skate",
  "fly",
  "manual",
  "swim",
  "climb",
  "hang",
  "mantle",
  "wall",
  "dash",
] satisfies MovementMode[];

/** How a character is moving. A later release may add to these. */
export type MovementMode =
  "walk" | "air" | "skate" | "fly" | "manual" | "swim" | "climb" | "hang" | "mantle" | "wall" | "dash";
