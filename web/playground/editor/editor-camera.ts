/** The editor's view: it orbits a point of its own while the run stands still, and follows the character when it goes on. */

import type { State } from "../../scenarios/index.ts";
import type { Host } from "../app/host.ts";
import { addScaled, cross, dot, normalize, ORIGIN, type Vector } from "../math/vector.ts";

/** Keys by position, as shares of right, up and ahead. */
const FLY_KEYS: Readonly<Record<string, Vector>> = {
  KeyD: [1, 0, 0],
  KeyA: [-1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
};
/** Camera distances a second, so that the picture slides alike at any zoom; and metres a second at the least. */
const FLY_RATE = 1.2;
const LEAST_FLY_SPEED = 3;
/** Seconds. A slow frame must not throw the view far. */
const LONGEST_FRAME = 0.1;

export interface Ray {
  origin: Vector;
  direction: Vector;
}

export function rayAt(host: Host, x: number, y: number): Ray {
  const [a, b, c, d, e, f] = host.simulation.ray(x, y);
  return { origin: [a, b, c], direction: [d, e, f] };
}

export function characterOf(host: Host): State["character"] {
  return (JSON.parse(host.simulation.state()) as State).character;
}

export class EditorCamera {
  #host: Host;
  #focus: Vector | undefined;
  /** The tick at which the view was set free. */
  #tick = 0;
  #held = new Set<string>();
  #lastFrame = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  /** The point that the view orbits. */
  get focus(): Vector {
    if (this.#focus) return this.#focus;
    const { position, up } = characterOf(this.#host);
    const { height } = JSON.parse(this.#host.simulation.settings());
    return addScaled(position, up, height * this.#camera().pivotHeight);
  }

  /** Pauses the run and orbits a point. */
  lookAt(point: Vector = this.focus): void {
    this.#host.pause();
    this.#focus = point;
    this.hold();
  }

  /** Keeps a free view where it is after a load, which may also have replaced the simulation. */
  hold(): void {
    if (!this.#focus) return;
    this.#tick = this.#host.simulation.now;
    this.#host.simulation.focus(...this.#focus);
    this.#host.redraw();
  }

  follow(): void {
    this.#focus = undefined;
    this.#held.clear();
    this.#host.simulation.unfocus();
    this.#host.redraw();
  }

  press(code: string): void {
    if (!(code in FLY_KEYS) || this.#held.has(code)) return;
    if (this.#held.size === 0) this.#lastFrame = performance.now();
    this.#held.add(code);
    this.#host.redraw();
  }

  /** Without a code, all keys. */
  release(code?: string): void {
    if (code) this.#held.delete(code);
    else this.#held.clear();
  }

  /** Slides the view by shares of the picture's width and height, as though the focus were dragged. */
  pan(across: number, down: number): void {
    const [from, to] = [rayAt(this.#host, 0.5, 0.5), rayAt(this.#host, 0.5 + across, 0.5 + down)];
    const distance = Math.max(1, this.#camera().distance);
    const reached = addScaled(ORIGIN, to.direction, distance / dot(from.direction, to.direction));
    this.lookAt(addScaled(addScaled(this.focus, from.direction, distance), reached, -1));
  }

  /** Call in every frame. */
  frame(): void {
    const host = this.#host;
    if (this.#focus && (!host.paused || host.simulation.now !== this.#tick)) this.follow();
    if (this.#held.size === 0 || !host.paused) return;
    const elapsed = Math.min(LONGEST_FRAME, (performance.now() - this.#lastFrame) / 1000);
    this.#lastFrame = performance.now();
    const [right, up, ahead] = [...this.#held].reduce((sum, code) => addScaled(sum, FLY_KEYS[code]), ORIGIN);
    const upwards = characterOf(host).up;
    const rightwards = normalize(addScaled(rayAt(host, 1, 0.5).direction, rayAt(host, 0, 0.5).direction, -1));
    const way = addScaled(
      addScaled(addScaled(ORIGIN, rightwards, right), upwards, up),
      cross(upwards, rightwards),
      ahead,
    );
    this.lookAt(addScaled(this.focus, way, elapsed * Math.max(LEAST_FLY_SPEED, FLY_RATE * this.#camera().distance)));
  }

  #camera(): { distance: number; pivotHeight: number } {
    return JSON.parse(this.#host.simulation.cameraSettings());
  }
}
