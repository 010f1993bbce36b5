/** The keyboard, by the physical position of its keys. */

import { type Controls, RUN } from "./controls.ts";

export interface KeyboardOptions {
  /** Whether this press is the playground's to take. */
  takes(event: KeyboardEvent, code: string): boolean;
  signal: AbortSignal;
}

/** Both Shift keys run. */
function codeOf(event: KeyboardEvent): string {
  return event.code === "ShiftRight" ? RUN : event.code;
}

/** Whether the focused control needs the key itself: all keys in a text box, arrows on a slider. */
export function controlNeeds(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog, [popover]")) return true;
  if (target.matches("[type=range], [type=radio]")) return /^(Arrow|Home|End|Page)/.test(event.code);
  if (target.matches("button, summary, a, [type=checkbox], [type=file]")) {
    return event.code === "Space" || event.code === "Enter";
  }
  // A closed list would take a letter as the start of a choice, and so change under one who only meant to walk.
  if (target.matches("select")) return /^(Arrow|Home|End|Page|Space|Enter)/.test(event.code);
  return target.isContentEditable || target.matches("input, textarea");
}

export function listenToKeyboard(controls: Controls, { takes, signal }: KeyboardOptions): void {
  const releaseAll = (): void => controls.release("keyboard");

  window.addEventListener(
    "keydown",
    (event) => {
      const code = codeOf(event);
      const shortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (shortcut || event.defaultPrevented || controlNeeds(event) || !takes(event, code)) return;
      event.preventDefault();
      controls.setKey("keyboard", code, true);
    },
    { signal },
  );
  // A release counts wherever the focus has gone since the press.
  window.addEventListener(
    "keyup",
    (event) => {
      // macOS sends no release for a key let go while Command is down.
      if (event.key === "Meta") releaseAll();
      else controls.setKey("keyboard", codeOf(event), false);
    },
    { signal, capture: true },
  );
  window.addEventListener("blur", releaseAll, { signal });
  window.addEventListener("contextmenu", releaseAll, { signal });
  document.addEventListener("visibilitychange", releaseAll, { signal });
}
