// What a player's command does. The server and the client run the same code, so the client can tell what will happen.

import type { Character, Settings } from "surefoot";

export const TICK_RATE = 60;
export const SETTINGS: Partial<Settings> = { speed: 3.8, climbSpeed: 2.5 };

export const BUTTON = { jump: 1, jumpHeld: 2, flip: 4, shove: 8 };

/** All that a client may say of its character. Every value of it is a legal one, so there is nothing to cheat with. */
export interface Command {
  /** The stick, each from -127 to 127. */
  right: number;
  forward: number;
  /** From 0 to 65,535 for a whole turn. */
  yaw: number;
  buttons: number;
}

export const IDLE: Command = { right: 0, forward: 0, yaw: 0, buttons: 0 };

export function steer(character: Character, { right, forward, yaw, buttons }: Command): void {
  const length = Math.max(127, Math.sqrt(right * right + forward * forward));
  character.setInput({
    move: [right / length, forward / length],
    yaw: (yaw / 65_536) * 2 * Math.PI,
    jump: (buttons & BUTTON.jump) !== 0,
    jumpHeld: (buttons & BUTTON.jumpHeld) !== 0,
  });
}

/** What a command does to its own character besides input. A replay repeats input by itself, and must be told of this. */
export function act(character: Character, { buttons }: Command): void {
  if (!(buttons & BUTTON.flip)) return;
  const [x, , z] = character.gravity.rotation;
  const isUpsideDown = x * x + z * z > 0.5;
  character.setGravity({ direction: [0, isUpsideDown ? -1 : 1, 0] });
}
