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
export const PAUSE = "KeyP";
export const STEP_BACK = "Comma";
export const STEP_FORWARD = "Period";
export const MOVE_KEYS: readonly string[] = ["KeyW", "KeyA", "KeyS", "KeyD"];
export const TILT_KEYS: readonly string[] = ["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"];

/** The controls for one tick. */
export interface Sample {
  /** The stick, no longer than 1. */
  right: number;
  forward: number;
  held: ReadonlySet<string>;
  /** Keys that went down since the last tick, in order, even if they are up again. */
  pressed: readonly string[];
}

/** How the view should change: radians to the left and upwards, and a factor on its distance. */
export interface Look {
  yaw: number;
  pitch: number;
  zoom: number;
}

export interface ControlsListener {
  /** Any use of the controls, so that a resting page can draw again. */
  onUse(): void;
  /** A key went down. True means that it has been dealt with, and no tick is to see it. */
  onPress(code: string): boolean;
}

export class Controls {
  /** Scales turning by mouse, finger and gamepad. */
  sensitivity = 1;
  invertPitch = false;

  #held = new Map<Device, Set<string>>();
  #pressed: string[] = [];
  #sticks = new Map<Device, readonly [number, number]>();
  #look: Look = { yaw: 0, pitch: 0, zoom: 1 };
  #listener: ControlsListener;

  constructor(listener: ControlsListener) {
    this.#listener = listener;
  }

  setKey(device: Device, code: string, down: boolean): void {
    const keys = this.#held.get(device) ?? new Set();
    this.#held.set(device, keys);
    if (keys.has(code) === down) return;
    if (down) {
      keys.add(code);
      if (!this.#listener.onPress(code)) this.#pressed.push(code);
    } else {
      keys.delete(code);
    }
    this.#listener.onUse();
  }

  /** Makes these the only keys that a device holds. */
  setKeys(device: Device, down: readonly string[]): void {
    for (const code of [...(this.#held.get(device) ?? []), ...down]) this.setKey(device, code, down.includes(code));
  }

  setStick(device: Device, right: number, forward: number): void {
    this.#sticks.set(device, [right, forward]);
    if (right !== 0 || forward !== 0) this.#listener.onUse();
  }

  turn(yaw: number, pitch: number): void {
    this.#look.yaw += yaw * this.sensitivity;
    this.#look.pitch += pitch * this.sensitivity * (this.invertPitch ? -1 : 1);
    this.#listener.onUse();
  }

  zoom(factor: number): void {
    this.#look.zoom *= factor;
    this.#listener.onUse();
  }

  /** Whether any device asks the character to move. */
  get moving(): boolean {
    return MOVE_KEYS.some((code) => this.isHeld(code)) || [...this.#sticks.values()].flat().some((axis) => axis !== 0);
  }

  isHeld(code: string): boolean {
    return [...this.#held.values()].some((keys) => keys.has(code));
  }

  /** Lets go of all that a device holds, for when its releases will not be heard. */
  release(device: Device): void {
    this.#held.delete(device);
    this.#sticks.delete(device);
  }

  /** Forgets presses that no tick has taken, so that they do not act later, out of their moment. */
  dropPresses(): void {
    this.#pressed = [];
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
    this.#pressed = [];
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
