/** The side panel, a sheet on a phone. Its contents are downloaded when first opened. */

import { download } from "../app/features.ts";
import type { Game } from "../app/game.ts";
import type { Panel, PanelName } from "../app/host.ts";
import { undoButtons } from "../project/undo-buttons.ts";
import { iconButton } from "../ui/button.ts";
import { fill, h, setText } from "../ui/dom.ts";
import type { IconName } from "../ui/icons.ts";

interface PanelKind {
  label: string;
  icon: IconName;
  create(game: Game): Promise<Panel>;
}

export const PANELS: Readonly<Record<PanelName, PanelKind>> = {
  tune: {
    label: "Tune",
    icon: "tune",
    create: async (game) => (await download(() => import("../panels/tuning-panel.ts"))).tuningPanel(game),
  },
  camera: {
    label: "Camera",
    icon: "camera",
    create: async (game) => (await download(() => import("../panels/camera-panel.ts"))).cameraPanel(game),
  },
  solver: {
    label: "Solver",
    icon: "solver",
    create: async (game) => (await download(() => import("../panels/solver-panel.ts"))).solverPanel(game),
  },
  files: { label: "Open", icon: "open", create: async (game) => (await game.feature("files")).panel },
  edit: { label: "Edit", icon: "edit", create: async (game) => (await game.feature("editor")).panel },
};

export class Drawer {
  readonly element: HTMLElement;
  current: PanelName | undefined;

  #game: Game;
  #frame: HTMLElement;
  #title = h("h2");
  #body = h("div", { class: "body" });
  #panels = new Map<PanelName, Promise<Panel>>();
  #buttons = new Map<PanelName, HTMLElement>();
  #shown: Panel | undefined;

  constructor(game: Game, frame: HTMLElement) {
    this.#game = game;
    this.#frame = frame;
    const close = iconButton("close", "Close panel", () => this.close());
    const titlebar = h("div", { class: "titlebar" }, this.#title, ...undoButtons(game), close);
    this.element = h("section", { class: "card drawer", hidden: true, tabindex: -1 }, titlebar, this.#body);
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented) this.close();
    });
    game.signal.addEventListener("abort", () => this.#shown?.hide?.());
  }

  /** Makes a button show whether its panel is open, and take the focus back when it closes. */
  register(name: PanelName, button: HTMLElement): void {
    this.#buttons.set(name, button);
    button.setAttribute("aria-expanded", "false");
  }

  async open(name: PanelName): Promise<void> {
    if (this.current === name && this.#shown) return;
    this.#select(name);
    fill(this.#body, h("p", { class: "note" }, "Loading…"));
    if (this.#buttons.get(name)?.matches(":focus-visible")) this.element.focus();
    const loading = this.#panels.get(name) ?? PANELS[name].create(this.#game);
    this.#panels.set(name, loading);
    const panel = await loading.catch((error: unknown) => {
      this.#panels.delete(name);
      if (this.current === name) this.close();
      throw error;
    });
    if (this.current !== name || this.#shown || this.#game.signal.aborted) return;
    this.#shown = panel;
    fill(this.#body, panel.element);
    panel.show?.();
    this.#game.redraw();
  }

  close(): void {
    const opener = this.current && this.#buttons.get(this.current);
    if (this.element.matches(":focus-within")) opener?.focus({ preventScroll: true });
    this.#select(undefined);
  }

  #select(name: PanelName | undefined): void {
    this.#shown?.hide?.();
    this.#shown = undefined;
    this.current = name;
    this.element.hidden = !name;
    this.element.dataset.panel = name;
    this.#frame.classList.toggle("with-drawer", Boolean(name));
    for (const [each, button] of this.#buttons) button.setAttribute("aria-expanded", String(each === name));
    const label = name ? PANELS[name].label : "";
    setText(this.#title, label);
    this.element.setAttribute("aria-label", `${label} panel`);
    this.#game.redraw();
  }
}
