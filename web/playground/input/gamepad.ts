/** Gamepads in the standard layout. They have no events, so the frame loop polls them. */

import { type Controls, CROUCH, JUMP, RESET, RUN, shapeStick } from "./controls.ts";

/** Share of a stick's travel that is ignored: a worn stick rests this far off centre. */
const DEAD_ZONE = 0.15;
/** Radians a second at full deflection. */
const TURN_RATE = 2.8;
/** A held bumper changes the camera's distance by this factor each second. */
const ZOOM_RATE = 3;

const WEST_BUTTON = 2;
const LEFT_BUMPER = 4;
const RIGHT_BUMPER = 5;

/** The buttons that press each key, with the name of the first for the key hints. */
export const GAMEPAD_KEYS: Readonly<Record<string, { buttons: number[]; name: string }>> = {
  [JUMP]: { buttons: [0], name: "A" },
  [CROUCH]: { buttons: [1], name: "B" },
  KeyG: { buttons: [3], name: "Y" },
  [RUN]: { buttons: [7, 10], name: "RT" },
  [RESET]: { buttons: [8], name: "Back" },
  ArrowUp: { buttons: [12], name: "↑" },
  ArrowDown: { buttons: [13], name: "↓" },
  ArrowLeft: { buttons: [14], name: "←" },
  ArrowRight: { buttons: [15], name: "→" },
};

/** The west button (X) presses the first of a scenario's keys that has no button of its own. */
export function spareKey(codes: readonly string[]): string | undefined {
  return codes.find((code) => !(code in GAMEPAD_KEYS));
}

function connectedPads(): Gamepad[] {
  try {
    return [...navigator.getGamepads()].filter((pad): pad is Gamepad => Boolean(pad?.connected));
  } catch {
    // An insecure page has no such function, and a frame without the permission throws.
    return [];
  }
}

/** The most deflected of the pads' sticks that start at this axis. */
function stickOf(pads: Gamepad[], axis: number): [number, number] {
  const sticks = pads.map((pad) => shapeStick(pad.axes[axis] ?? 0, pad.axes[axis + 1] ?? 0, DEAD_ZONE));
  return sticks.sort((a, b) => Math.hypot(...b) - Math.hypot(...a))[0] ?? [0, 0];
}

/** Reads every pad into `controls`, `elapsed` seconds after the last time. True if one is in use. */
export function pollGamepads(controls: Controls, elapsed: number, spare?: string): boolean {
  // Wheels, pedals and some mice pose as gamepads, with axes that rest at an end of their travel.
  const pads = connectedPads().filter((pad) => pad.mapping === "standard");
  const isDown = (button: number): boolean => pads.some((pad) => pad.buttons[button]?.pressed);

  for (const [code, { buttons }] of Object.entries(GAMEPAD_KEYS)) {
    controls.setKey("gamepad", code, buttons.some(isDown));
  }
  if (spare) controls.setKey("gamepad", spare, isDown(WEST_BUTTON));

  const [right, back] = stickOf(pads, 0);
  controls.setStick("gamepad", right, -back);
  const [x, y] = stickOf(pads, 2);
  // Scaling by the deflection again gives fine aim near the centre.
  const turn = Math.hypot(x, y) * TURN_RATE * elapsed;
  if (x !== 0 || y !== 0) controls.turn(-x * turn, -y * turn);
  const zoom = Number(isDown(LEFT_BUMPER)) - Number(isDown(RIGHT_BUMPER));
  if (zoom !== 0) controls.zoom(ZOOM_RATE ** (zoom * elapsed));

  const moved = [right, back, x, y].some((axis) => axis !== 0);
  return moved || pads.some((pad) => pad.buttons.some((button) => button.pressed));
}
