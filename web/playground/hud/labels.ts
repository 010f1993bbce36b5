/** A scenario's labels, as text that follows places in the world. */

import type { Host } from "../app/host.ts";
import { fill, h } from "../ui/dom.ts";
import { withControlNames } from "./control-names.ts";

/** Pixels. A label's size is estimated from its letters, since measuring it would force a layout in every frame. */
const LETTER_WIDTH = 6.5;
const LABEL_PADDING = 14;
const LABEL_HEIGHT = 20;

interface Label {
  element: HTMLElement;
  width: number;
  x: number;
  y: number;
  opacity: number;
}

function overlap(a: Label, b: Label): boolean {
  return Math.abs(a.y - b.y) < LABEL_HEIGHT && 2 * Math.abs(a.x - b.x) < a.width + b.width;
}

/** Of labels that would cover each other, only the strongest shows, which is the nearest. */
function layOut(labels: readonly Label[]): void {
  const shown: Label[] = [];
  for (const label of labels.toSorted((a, b) => b.opacity - a.opacity)) {
    const { element, x, y, opacity } = label;
    const hidden = opacity === 0 || shown.some((other) => overlap(label, other));
    if (element.hidden !== hidden) element.hidden = hidden;
    if (hidden) continue;
    shown.push(label);
    element.style.translate = `calc(${x}px - 50%) calc(${y}px - 50%)`;
    element.style.opacity = String(opacity);
  }
}

export function showLabels(host: Host, texts: () => readonly string[]): void {
  const layer = h("div", { class: "labels", "aria-hidden": "true" });
  let labels: Label[] = [];
  host.overlay.append(layer);

  host.on("open", () => {
    labels = texts().map((text) => {
      const width = text.length * LETTER_WIDTH + LABEL_PADDING;
      return { element: h("span", { hidden: true }, ...withControlNames(text, host)), width, x: 0, y: 0, opacity: 0 };
    });
    fill(layer, ...labels.map(({ element }) => element));
  });
  host.on("frame", () => {
    if (labels.length === 0) return;
    const places = host.simulation.labels();
    const { clientWidth, clientHeight } = host.overlay;
    for (const [index, label] of labels.entries()) {
      const [x = 0, y = 0, opacity = 0] = places.subarray(3 * index, 3 * index + 3);
      Object.assign(label, { x: x * clientWidth, y: y * clientHeight, opacity });
    }
    layOut(labels);
  });
}
