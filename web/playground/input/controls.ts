/**
 * What the player is asking for, whatever the device. Keys are `KeyboardEvent.code` values, and a
 * gamepad or a button on screen presses the same keys as the keyboard.
 */

/** Each device holds its own keys, so that one letting go does not release another's. */
export type Device = "keyboard" | "gamepad" | "screen";

export const JUMP = "Space";
export const RUN = "ShiftLeft";
export const CROUCH = "KeyC";
export const RESET = "KeyR";
export const MOVE_KEYS: readonly string[] = ["KeyW", "KeyA", "KeyS", "KeyD"];

/** The controls for one tick. */
export interface Sample {
  /** The stick, no longer than 1. */
  right: number;
  forward: number;
  held: ReadonlySet<string>;
  /** Keys that went down since the last tick, even if they are up again. */
  pressed: ReadonlySet<string>;
}

/** How the view should change: radians to the left and upwards, and a factor on its distance. */
export interface Look {
  yaw: number;
  pitch: number;
  zoom: number;
}

export class Controls {
  /** Scales turning by mouse, finger and gamepad. */
  sensitivity = 1;
  invertPitch = false;

  #held = new Map<Device, Set<string>>();
  #pressed = new Set<string>();
  #sticks = new Map<Device, readonly [number, number]>();
  #look: Look = { yaw: 0, pitch: 0, zoom: 1 };
  #onChange: () => void;

  /** `onChange` is called on any use, so that a resting page can draw again. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  setKey(device: Device, code: string, down: boolean): void {
    const keys = this.#held.get(device) ?? new Set();
    this.#held.set(device, keys);
    if (keys.has(code) === down) return;
    if (down) {
      keys.add(code);
      this.#pressed.add(code);
    } else {
      keys.delete(code);
    }
    this.#onChange();
  }

  setStick(device: Device, right: number, forward: number): void {
    this.#sticks.set(device, [right, forward]);
    if (right !== 0 || forward !== 0) this.#onChange();
  }

  turn(yaw: number, pitch: number): void {
    this.#look.yaw += yaw * this.sensitivity;
    this.#look.pitch += pitch * this.sensitivity * (this.invertPitch ? -1 : 1);
    this.#onChange();
  }

  zoom(factor: number): void {
    this.#look.zoom *= factor;
    this.#onChange();
  }

  isHeld(code: string): boolean {
    return [...this.#held.values()].some((keys) => keys.has(code));
  }

  /** Lets go of all that a device holds, for when its releases will not be heard. */
  release(device: Device): void {
    this.#held.delete(device);
    this.#sticks.delete(device);
    this.#onChange();
  }

  /** Forgets presses that no tick has taken, so that they do not act later, out of their moment. */
  dropPresses(): void {
    this.#pressed.clear();
  }

  /** Reads the controls for one tick. A press is reported once. */
  sample(): Sample {
    const held = new Set([...this.#held.values()].flatMap((keys) => [...keys]));
    let right = Number(held.has("KeyD")) - Number(held.has("KeyA"));
    let forward = Number(held.has("KeyW")) - Number(held.has("KeyS"));
    for (const stick of this.#sticks.values()) {
      right += stick[0];
      forward += stick[1];
    }
    const length = Math.max(1, Math.sqrt(right * right + forward * forward));
    const pressed = this.#pressed;
    this.#pressed = new Set();
    return { right: right / length, forward: forward / length, held, pressed };
  }

  /** The change of view asked for since the last call. */
  takeLook(): Look {
    const look = this.#look;
    this.#look = { yaw: 0, pitch: 0, zoom: 1 };
    return look;
  }
}

/** Maps a stick's deflection to the unit disc, with no jump at the edge of the dead zone. */
export function shapeStick(x: number, y: number, deadZone: number): [number, number] {
  const length = Math.hypot(x, y);
  if (!(length > deadZone)) return [0, 0];
  const scale = Math.min(1, (length - deadZone) / (1 - deadZone)) / length;
  return [x * scale, y * scale];
}
