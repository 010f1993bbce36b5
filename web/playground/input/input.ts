/** Joins the devices to one playground, and deals with the keys that work the page and not the character. */

import type { Game } from "../app/game.ts";
import {
  Controls,
  CROUCH,
  JUMP,
  MOVE_KEYS,
  PAUSE,
  RESET,
  RUN,
  STEP_BACK,
  STEP_FORWARD,
  TILT_KEYS,
} from "./controls.ts";
import { InputFocus } from "./focus.ts";
import { readGamepads } from "./gamepad.ts";
import { listenToKeyboard } from "./keyboard.ts";
import { listenToPointer, lockPointer, type StagePoint } from "./pointer.ts";
import { guardSliders } from "./sliders.ts";

const COMMANDS: Readonly<Record<string, (game: Game) => void>> = {
  [RESET]: (game) => game.playback.restart(),
  [PAUSE]: (game) => (game.paused ? game.play() : game.pause()),
  [STEP_BACK]: (game) => game.stepBy(-1),
  [STEP_FORWARD]: (game) => game.stepBy(1),
};

/** The arrows are always taken, so that reaching for them does not scroll the game away. */
const GAME_KEYS = new Set([...MOVE_KEYS, ...TILT_KEYS, JUMP, RUN, CROUCH, ...Object.keys(COMMANDS)]);

export type DeviceKind = "keyboard" | "touch" | "gamepad";

/** The elements to listen on, and where to say which device is in use. */
export interface InputArea {
  readonly frame: HTMLElement;
  readonly stage: HTMLElement;
  device: DeviceKind;
}

export class Input {
  readonly controls: Controls;
  readonly inputFocus: InputFocus;

  #game: Game;
  #area: InputArea;

  constructor(game: Game, area: InputArea, onClick: (point: StagePoint) => void) {
    const { signal } = game;
    const { frame, stage } = area;
    this.#game = game;
    this.#area = area;
    this.controls = new Controls({ onUse: () => game.redraw(), onPress: (code) => this.#command(code) });
    const always = game.ownsPage && window.top === window;
    const onChange = (engaged: boolean, toPlay: boolean): void => this.#engaged(engaged, toPlay);
    this.inputFocus = new InputFocus({ frame, stage, always, signal, onChange });

    listenToKeyboard(this.controls, { signal, takes: (event, code) => this.#takes(event, code) });
    listenToPointer(stage, this.controls, { signal, onClick, isEngaged: () => this.inputFocus.engaged });
    guardSliders(frame, signal);
    let finger = false;
    frame.addEventListener("pointerdown", (event) => (finger = event.pointerType === "touch"), { signal });
    // Changing the size of the buttons between a press and its release would lose the click.
    frame.addEventListener("pointerup", () => requestAnimationFrame(() => this.#pointed(finger)), { signal });
    stage.addEventListener("dblclick", () => finger || this.lockPointer(), { signal });
  }

  /** Called when the first scene is open. */
  start(): void {
    if (this.inputFocus.engaged) {
      this.inputFocus.take();
    } else if (!this.#game.paused && matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#game.pause();
      this.#game.playback.awaitsVisitor = true;
    }
  }

  poll(elapsed: number): void {
    if (!this.inputFocus.engaged) return;
    if (readGamepads(this.controls, elapsed, this.#game.scene.scenario)) this.#area.device = "gamepad";
  }

  /** Releases every key and, in an embed, the visitor's keyboard. */
  letGo(): void {
    this.#releaseDevices();
    this.inputFocus.release();
  }

  lockPointer(): void {
    this.inputFocus.take();
    // Browsers refuse for a second after Escape, and in a sandboxed frame. Dragging still looks round.
    lockPointer(this.#area.stage).catch(() =>
      this.#game.notify("The browser would not hand over the mouse. Drag to look instead."),
    );
  }

  #pointed(finger: boolean): void {
    this.#area.device = finger ? "touch" : "keyboard";
  }

  #releaseDevices(): void {
    for (const device of ["keyboard", "gamepad", "screen"] as const) this.controls.release(device);
  }

  #engaged(engaged: boolean, toPlay: boolean): void {
    if (!engaged) {
      this.#releaseDevices();
      return;
    }
    this.#game.playback.looping = false;
    if (toPlay && this.#game.playback.awaitsVisitor) this.#game.play();
  }

  #isAction(code: string): boolean {
    return this.#game.session.info.actions.some(({ key }) => key === code);
  }

  #takes(event: KeyboardEvent, code: string): boolean {
    if (!this.inputFocus.engaged || !(GAME_KEYS.has(code) || this.#isAction(code))) return false;
    this.#area.device = "keyboard";
    // A held key presses once, but stepping should run on as typing does.
    if (event.repeat && (code === STEP_BACK || code === STEP_FORWARD)) this.#command(code);
    return true;
  }

  /** A scenario's own use of a key comes first. */
  #command(code: string): boolean {
    const command = this.#isAction(code) ? undefined : COMMANDS[code];
    if (command) this.#game.attempt(() => command(this.#game));
    return command !== undefined;
  }
}
