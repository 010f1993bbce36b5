/** Undo and Redo, as buttons and as keys. */

import type { Game } from "../app/game.ts";
import { iconButton } from "../ui/button.ts";
import type { Direction } from "./history.ts";

const LABELS: Readonly<Record<Direction, string>> = { undo: "Undo", redo: "Redo" };

function travel(game: Game, direction: Direction): Promise<void> {
  return game.attempt(async () => {
    const label = game.project.next(direction);
    await game.project.travel(direction);
    game.settleCamera();
    // The change may be in a panel that is not open.
    if (label) game.notify(`${direction === "undo" ? "Undone" : "Redone"}: ${label}`);
  });
}

export function undoButtons(game: Game): HTMLElement[] {
  return (["undo", "redo"] as const).map((direction) => {
    const element = iconButton(direction, LABELS[direction], () => travel(game, direction));
    element.disabled = true;
    if (direction === "undo") element.style.marginLeft = "auto";
    game.on("project", () => {
      const label = game.project.next(direction);
      element.disabled = !label;
      element.title = label ? `${LABELS[direction]}: ${label}` : LABELS[direction];
    });
    return element;
  });
}

/** By the letter and not by its place, as in every other program. A text box keeps its own Undo. */
export function listenForUndo(game: Game): void {
  const pressed = (event: KeyboardEvent): void => {
    const [target] = event.composedPath();
    const typing = target instanceof Element && target.closest("textarea, [type=text], [type=search], dialog");
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented || typing) return;
    const keys: Record<string, Direction> = { z: event.shiftKey ? "redo" : "undo", y: "redo" };
    const direction = keys[event.key?.toLowerCase()];
    if (!direction) return;
    event.preventDefault();
    void travel(game, direction);
  };
  const target: EventTarget = game.ownsPage ? window : game.root;
  target.addEventListener("keydown", (event) => pressed(event as KeyboardEvent), { signal: game.signal });
}
