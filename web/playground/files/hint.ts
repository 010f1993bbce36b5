/** The offer to fix a level that looks to be in other units, or lying on its side. */

import type { Level } from "../../lib/import.ts";
import type { Fit } from "../project/scene.ts";
import { button, iconButton } from "../ui/button.ts";
import { h } from "../ui/dom.ts";

const UNITS: Record<number, string> = { 0.01: "in centimetres", 0.001: "in millimetres" };

/** A card for over the stage, or nothing if the level looks right as it is. */
export function hintFor({ suggested }: Level, onFix: (fix: Partial<Fit>) => void): HTMLElement | undefined {
  const { scale, up } = suggested;
  const faults = [
    scale !== 1 && `to be ${UNITS[scale] ?? (scale < 1 ? "in small units" : "very small")}`,
    up !== "y" && "to have Z up",
  ].filter(Boolean);
  if (faults.length === 0) return undefined;
  const remedy = [scale !== 1 && `scale by ${scale}`, up !== "y" && "turn upright"].filter(Boolean).join(" and ");
  const card = h(
    "div",
    { class: "card level-hint", role: "status" },
    h("p", {}, `This level seems ${faults.join(" and ")}.`),
    button(remedy[0].toUpperCase() + remedy.slice(1), () => onFix(suggested), { primary: true }),
    iconButton("close", "Keep the level as it is", () => card.remove()),
  );
  return card;
}
