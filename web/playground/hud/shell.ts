/** The playground's empty frame: there from the first moment, to show progress and failure in. */

import type { DeviceKind } from "../input/input.ts";
import controlsCss from "../styles/controls.css?inline";
import hudCss from "../styles/hud.css?inline";
import layoutCss from "../styles/layout.css?inline";
import noticesCss from "../styles/notices.css?inline";
import sizesCss from "../styles/sizes.css?inline";
import themeCss from "../styles/theme.css?inline";
import { iconButton } from "../ui/button.ts";
import { adopt, fill, h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { Notices } from "./notices.ts";

/** Whether open cards would hide the character. */
export function isCramped(frame: HTMLElement): boolean {
  return frame.clientWidth < 860 || frame.clientHeight < 480;
}

/** Where there is room for only one card, opening it folds the others. */
export function takeTurns(card: HTMLDetailsElement, frame: HTMLElement): void {
  card.name = isCramped(frame) ? "card" : "";
}

export class Shell {
  readonly root: ShadowRoot;
  /** Holds the canvas, and takes the focus and the pointer. */
  readonly stage = h("div", {
    class: "stage",
    tabindex: 0,
    role: "application",
    "aria-label": "3D playground",
    "aria-description": "Enter takes the controls and Escape lets go. W, A, S and D move, and Space jumps.",
  });
  readonly overlay = h("div", { class: "overlay" });
  readonly notices = new Notices();
  readonly frame: HTMLElement;

  #message = h("p", { role: "status" });
  #bar = h("progress", { "aria-label": "Loading", value: 0 });
  #cover = h(
    "div",
    { class: "cover" },
    h("div", { class: "brand" }, icon("logo"), "surefoot"),
    this.#bar,
    this.#message,
  );

  constructor(root: ShadowRoot) {
    this.root = root;
    for (const css of [themeCss, controlsCss, hudCss, noticesCss, layoutCss, sizesCss]) adopt(root, css);
    const view = h("div", { class: "view" }, this.stage, this.overlay);
    const dropHint = h("div", { class: "drop-hint" }, h("p", { class: "card" }, "Drop a level, a rig or a scenario"));
    this.frame = h("div", { class: "frame" }, view, this.notices.element, dropHint, this.#cover);
    this.device = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
    fill(root, this.frame);
  }

  /** What the visitor used last, which decides the hints and the size of the buttons. */
  set device(kind: DeviceKind) {
    if (this.frame.dataset.device !== kind) this.frame.dataset.device = kind;
  }

  /** Waits for named downloads, and shows how many have come and which have not. */
  async whileLoading(tasks: Record<string, Promise<unknown>>): Promise<void> {
    const waiting = new Set(Object.keys(tasks));
    const steps = waiting.size + 1;
    const show = (): void => {
      this.#bar.value = 1 - waiting.size / steps;
      fill(this.#message, waiting.size > 0 ? `Loading the ${[...waiting].join(" and the ")}…` : "Building the scene…");
    };
    show();
    await Promise.allSettled(
      Object.entries(tasks).map(async ([name, task]) => {
        await task;
        waiting.delete(name);
        show();
      }),
    );
  }

  /** Takes the cover off, and lays the interface over the picture. */
  reveal(hud: HTMLElement): void {
    this.notices.element.before(hud);
    this.#cover.hidden = true;
  }

  /** Covers everything with the reason why the playground cannot run. */
  fail(message: string): void {
    this.#bar.hidden = true;
    this.#message.replaceWith(h("p", { role: "alert", class: "error" }, message));
    this.#cover.hidden = false;
    for (const child of this.frame.children) child.toggleAttribute("inert", child !== this.#cover);
  }

  dialog(title: string, content: HTMLElement): HTMLDialogElement {
    const close = iconButton("close", "Close", () => dialog.close());
    const dialog = h(
      "dialog",
      { class: "card", "aria-label": title },
      h("div", { class: "titlebar" }, h("h2", {}, title), close),
      h("div", { class: "body" }, content),
    );
    dialog.addEventListener("close", () => dialog.remove());
    // Only the backdrop is the dialog itself: its children cover the rest.
    dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
    this.frame.append(dialog);
    dialog.showModal();
    return dialog;
  }
}
