/** Gamepads in the standard layout. They have no events, so the frame loop polls them. */

import type { Action, Scenario } from "../../scenarios/index.ts";
import { type Controls, CROUCH, JUMP, PAUSE, RESET, RUN, shapeStick } from "./controls.ts";

/** Share of a stick's travel that is ignored: a worn stick rests this far off centre. */
const DEAD_ZONE = 0.15;
/** Radians a second at full deflection. */
const TURN_RATE = 2.8;
/** A held bumper changes the camera's distance by this factor each second. */
const ZOOM_RATE = 3;

const LEFT_BUMPER = 4;
const RIGHT_BUMPER = 5;

/** The buttons that press a key, with the name of the first for the hints. */
interface Binding {
  buttons: number[];
  name: string;
}

/** By the code of the key. */
export type PadLayout = ReadonlyMap<string, Binding>;

const FIXED: Readonly<Record<string, Binding>> = {
  [JUMP]: { buttons: [0], name: "A" },
  [CROUCH]: { buttons: [1], name: "B" },
  KeyG: { buttons: [3], name: "Y" },
  [RUN]: { buttons: [7, 10], name: "RT" },
  [RESET]: { buttons: [8], name: "Back" },
  [PAUSE]: { buttons: [9], name: "Start" },
};

const D_PAD: Readonly<Record<string, Binding>> = {
  ArrowUp: { buttons: [12], name: "D-pad ↑" },
  ArrowDown: { buttons: [13], name: "D-pad ↓" },
  ArrowLeft: { buttons: [14], name: "D-pad ←" },
  ArrowRight: { buttons: [15], name: "D-pad →" },
};

const SPARE: readonly Binding[] = [
  { buttons: [2], name: "X" },
  { buttons: [6], name: "LT" },
  { buttons: [11], name: "Right stick click" },
];

const SIDES = { ahead: D_PAD.ArrowUp, behind: D_PAD.ArrowDown, left: D_PAD.ArrowLeft, right: D_PAD.ArrowRight };

/** Gives each of a scenario's keys a button. A turn of gravity gets that side of the D-pad, if it is free. */
export function padLayout({ actions = [], tilt }: Scenario): PadLayout {
  const arrows = Object.entries(D_PAD).filter(([code]) => tilt || actions.some(({ key }) => key === code));
  const layout = new Map([...Object.entries(FIXED), ...arrows]);
  const bind = (choices: (action: Action) => readonly Binding[]): void => {
    for (const action of actions) {
      const free = choices(action).find((binding) => ![...layout.values()].includes(binding));
      if (free && !layout.has(action.key)) layout.set(action.key, free);
    }
  };
  bind(({ effect }) => (typeof effect === "object" && "turnGravity" in effect ? [SIDES[effect.turnGravity]] : []));
  bind(() => [...SPARE, ...Object.values(D_PAD)]);
  return layout;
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
export function readGamepads(controls: Controls, elapsed: number, scenario: Scenario): boolean {
  // Wheels, pedals and some mice pose as gamepads, with axes that rest at an end of their travel.
  const pads = connectedPads().filter((pad) => pad.mapping === "standard");
  const isDown = (button: number): boolean => pads.some((pad) => pad.buttons[button]?.pressed);

  const down = [...padLayout(scenario)].filter(([, { buttons }]) => buttons.some(isDown)).map(([code]) => code);
  controls.setKeys("gamepad", down);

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
