/** A scenario's labels, as text that follows places in the world. */

import type { Host } from "../host.ts";
import { fill, h } from "../ui/dom.ts";

export function showLabels(host: Host, texts: () => readonly string[]): void {
  const layer = h("div", { class: "labels", "aria-hidden": "true" });
  let labels: HTMLElement[] = [];
  host.overlay.append(layer);

  host.on("open", () => {
    labels = texts().map((text) => h("span", { hidden: true }, text));
    fill(layer, ...labels);
  });
  host.on("frame", () => {
    if (labels.length === 0) return;
    const places = host.simulation.labels();
    for (const [index, label] of labels.entries()) {
      const [x = 0, y = 0, opacity = 0] = places.subarray(3 * index, 3 * index + 3);
      if (label.hidden !== (opacity === 0)) label.hidden = opacity === 0;
      if (opacity === 0) continue;
      label.style.translate = `calc(${100 * x}cqw - 50%) calc(${100 * y}cqh - 50%)`;
      label.style.opacity = String(opacity);
    }
  });
}
