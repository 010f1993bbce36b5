/** Rows that several panels share. */

import type { Game, Overlay } from "../app/game.ts";
import { h } from "../ui/dom.ts";
import { switchField } from "../ui/fields.ts";
import type { Bindings } from "./live.ts";

export function overlaySwitch(game: Game, bindings: Bindings, name: Overlay, label: string): HTMLElement {
  const field = switchField({ label, value: false, onChange: (on) => game.setOverlay(name, on) });
  return bindings.add(field, () => game.overlays.has(name));
}

/** The renderer's named colours. */
const PALETTE: Readonly<Record<string, string>> = {
  sand: "#e8cc9c",
  slate: "#74829c",
  coral: "#f07c70",
  amber: "#fabe48",
  mint: "#64d0b4",
  sky: "#68aef4",
  violet: "#a48aee",
  red: "#e83040",
  green: "#10b058",
  blue: "#206cf8",
  yellow: "#ffb000",
  magenta: "#e034c8",
  cyan: "#00b8d8",
  purple: "#845cf6",
  ink: "#22283c",
  orange: "#ff7428",
};

/** A dot of a colour in the picture, given by its name or as `#rrggbb`. */
export function swatch(color: string | null): HTMLElement {
  const element = h("span", { class: "swatch" });
  if (color) element.style.background = PALETTE[color] ?? color;
  return element;
}

/** What each colour of line in the picture stands for. */
export function legend(colors: Readonly<Record<string, string>>): HTMLElement {
  const items = Object.entries(colors).map(([meaning, color]) => h("li", {}, swatch(color), meaning));
  return h("ul", { class: "legend note" }, ...items);
}
