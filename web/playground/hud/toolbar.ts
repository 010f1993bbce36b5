/** The buttons that open the panels. */

import type { Game } from "../app/game.ts";
import type { PanelName } from "../app/host.ts";
import type { Part } from "../app/options.ts";
import { iconButton } from "../ui/button.ts";
import { h } from "../ui/dom.ts";
import { type IconName, icon } from "../ui/icons.ts";
import { type Drawer, PANELS } from "./drawer.ts";

function tool(part: Part, label: string, picture: IconName, onClick: () => void): HTMLButtonElement {
  const attributes = { type: "button", class: "tool", "data-part": part, "aria-label": label, title: label };
  const element = h("button", attributes, icon(picture), h("span", {}, label));
  element.addEventListener("click", onClick);
  return element;
}

export function toolbar(game: Game, drawer: Drawer, frame: HTMLElement): HTMLElement {
  const panels = (Object.keys(PANELS) as PanelName[]).map((name) => {
    const toggle = (): unknown => (drawer.current === name ? drawer.close() : drawer.open(name));
    const button = tool(name, PANELS[name].label, PANELS[name].icon, () => game.attempt(toggle));
    drawer.register(name, button);
    return button;
  });
  const share = tool("share", "Share", "share", () => game.share());
  const fullscreen = iconButton("expand", "Full screen", () =>
    game.attempt(() => (game.root.fullscreenElement ? document.exitFullscreen() : frame.requestFullscreen())),
  );
  fullscreen.dataset.part = "fullscreen";
  const attributes = { class: "card toolbar", role: "group", "aria-label": "Tools" };
  return h("div", attributes, ...panels, share, document.fullscreenEnabled && fullscreen);
}
