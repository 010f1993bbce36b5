/** Names a control for every device at once. The style sheet shows the name for the one in use. */

import type { Host } from "../app/host.ts";
import { CROUCH, JUMP, RESET, RUN } from "../input/controls.ts";
import { padLayout } from "../input/gamepad.ts";
import { type Child, h } from "../ui/dom.ts";
import { wordsOf } from "../ui/format.ts";

export const ARROWS: Readonly<Record<string, string>> = {
  ArrowLeft: "←",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowRight: "→",
};

/** The words on a touch screen's buttons, for the keys that every scenario has. */
const BUTTONS: Readonly<Record<string, string>> = {
  [JUMP]: "Jump",
  [CROUCH]: "Crouch",
  [RUN]: "Run",
  [RESET]: "Reset",
};

interface LayoutNavigator {
  keyboard?: { getLayoutMap?(): Promise<ReadonlyMap<string, string>> };
}

/** What is printed on each key, where the browser tells: ZQSD on a French keyboard. */
let printed: ReadonlyMap<string, string> | undefined;

/** Asks the browser for the keyboard's layout. Names that are made after it has resolved follow that. */
export async function learnKeyboard(): Promise<void> {
  // A frame from another origin may not ask, and the American names will do.
  printed ??= await (navigator as LayoutNavigator).keyboard?.getLayoutMap?.().catch(() => undefined);
}

export function keyName(code: string): string {
  return (
    ARROWS[code] ??
    printed?.get(code)?.toUpperCase() ??
    wordsOf(code.replace(/^(Key|Digit)|(?<=^Shift)Left$/, "").replace(/^./, (first) => first.toLowerCase()))
  );
}

/** Without a name for the gamepad, the keyboard's stands for it. */
export function deviceNames(keyboard: string, pad?: string, touch?: string): Child[] {
  return [
    h("kbd", { class: pad ? "for-keyboard without-touch" : "without-touch" }, keyboard),
    pad && h("kbd", { class: "for-pad" }, pad),
    touch && h("kbd", { class: "with-touch" }, touch),
  ];
}

/** A caption or a label, in which `{KeyG}` and `{Arrows}` become what to press. Other braces stay as they are. */
export function withControlNames(text: string, { scene: { scenario } }: Pick<Host, "scene">): Child[] {
  const names = (code: string): Child[] | undefined => {
    if (code === "Arrows") return deviceNames("the arrow keys", "the D-pad", "the arrow buttons");
    const button =
      scenario.actions?.find(({ key }) => key === code)?.label ?? new Map(Object.entries(BUTTONS)).get(code);
    return button === undefined ? undefined : deviceNames(keyName(code), padLayout(scenario).get(code)?.name, button);
  };
  return text.split(/(\{\w+\})/).flatMap((part, index) => (index % 2 === 1 && names(part.slice(1, -1))) || [part]);
}
