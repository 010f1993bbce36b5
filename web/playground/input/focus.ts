/**
 * Whether the playground has the visitor's keys, wheel and fingers. Alone on a page it always has.
 * Embedded, it takes them when clicked, and gives them back on Escape or when attention moves on.
 */

import { isLocked } from "./pointer.ts";

export interface InputFocusOptions {
  frame: HTMLElement;
  stage: HTMLElement;
  always: boolean;
  /** `toPlay` is false where the visitor came for a panel or the timeline, and not for the picture. */
  onChange(engaged: boolean, toPlay: boolean): void;
  signal: AbortSignal;
}

export class InputFocus {
  #engaged: boolean;
  #options: InputFocusOptions;

  constructor(options: InputFocusOptions) {
    this.#options = options;
    this.#engaged = options.always;
    options.frame.classList.toggle("engaged", this.#engaged);
    options.frame.classList.toggle("guest", !options.always);
    this.#listenForEntry();
    this.#listenForExit();
    this.#returnFocusAfterPointing();
  }

  get engaged(): boolean {
    return this.#engaged;
  }

  /** Takes the controls and the focus. */
  take(): void {
    this.#set(true);
    this.#options.stage.focus({ preventScroll: true });
  }

  release(): void {
    if (!this.#options.always) this.#set(false);
  }

  #set(engaged: boolean, toPlay = engaged): void {
    if (engaged === this.#engaged) return;
    this.#engaged = engaged;
    this.#options.frame.classList.toggle("engaged", engaged);
    this.#options.onChange(engaged, toPlay);
  }

  #listenForEntry(): void {
    const { frame, stage, signal } = this.#options;
    const enter = ({ target }: Event): void => this.#set(true, stage.contains(target as Node));
    // A finger that comes down may be scrolling the page: only its tap counts.
    frame.addEventListener("pointerdown", (event) => event.pointerType !== "touch" && enter(event), { signal });
    frame.addEventListener("click", enter, { signal, capture: true });
    stage.addEventListener(
      "keydown",
      (event) => {
        if (event.code === "Enter") this.#set(true);
      },
      { signal },
    );
  }

  #listenForExit(): void {
    const { frame, stage, signal } = this.#options;
    const releaseIfOutside = (event: Event): void => {
      if (!event.composedPath().includes(frame)) this.release();
    };
    window.addEventListener("pointerdown", releaseIfOutside, { signal, capture: true });
    window.addEventListener("focusin", releaseIfOutside, { signal, capture: true });
    window.addEventListener("blur", () => this.release(), { signal });
    window.addEventListener("keydown", (event) => event.key === "Escape" && this.release(), { signal });
    // The Escape that ends a pointer lock never reaches the page.
    let locked = false;
    const onLockChange = (): void => {
      if (locked && !isLocked(stage)) this.release();
      locked = isLocked(stage);
    };
    document.addEventListener("pointerlockchange", onLockChange, { signal });
  }

  /** After a click on a button, Space must jump and not press it again. One who came by Tab keeps their place. */
  #returnFocusAfterPointing(): void {
    const { frame, stage, signal } = this.#options;
    const root = frame.getRootNode() as ShadowRoot;
    let pointing = false;
    const returnFrom = (selector: string) => (): void => {
      const focused = root.activeElement;
      if (!pointing || focused?.closest("dialog")) return;
      if (!focused || focused.matches(selector)) stage.focus({ preventScroll: true });
    };
    frame.addEventListener("pointerdown", () => (pointing = true), { signal, capture: true });
    frame.addEventListener("keydown", (event) => (pointing &&= event.key !== "Tab"), { signal, capture: true });
    const returnFromNumber = returnFrom(".number:not([aria-invalid])");
    frame.addEventListener("keyup", (event) => event.key === "Enter" && returnFromNumber(), { signal });
    frame.addEventListener("click", returnFrom("button, summary, [type=checkbox], [type=range]"), { signal });
    frame.addEventListener("change", returnFrom("select"), { signal });
  }
}
