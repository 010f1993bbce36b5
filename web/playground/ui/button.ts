/** Buttons, with words or with an icon alone. */

import { h } from "./dom.ts";
import { type IconName, icon } from "./icons.ts";

export interface ButtonOptions {
  icon?: IconName;
  /** The one action that a panel or dialog is for. */
  primary?: boolean;
}

export function button(label: string, onClick: () => void, options: ButtonOptions = {}): HTMLButtonElement {
  const element = h(
    "button",
    { type: "button", class: options.primary ? "button primary" : "button" },
    options.icon && icon(options.icon),
    h("span", {}, label),
  );
  element.addEventListener("click", () => onClick());
  return element;
}

export function iconButton(name: IconName, label: string, onClick: () => void): HTMLButtonElement {
  const element = h("button", { type: "button", class: "icon-button" });
  relabel(element, name, label);
  element.addEventListener("click", () => onClick());
  return element;
}

/** Gives an icon button another icon and name, as when Play becomes Pause. */
export function relabel(element: HTMLButtonElement, name: IconName, label: string): void {
  if (element.title === label) return;
  element.title = label;
  element.setAttribute("aria-label", label);
  element.replaceChildren(icon(name));
}
