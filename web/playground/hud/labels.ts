/** A scenario's labels, as text that follows places in the world. */

import type { State } from "../../scenarios/index.ts";
import type { Game } from "../app/game.ts";
import { fill, h } from "../ui/dom.ts";
import { withControlNames } from "./control-names.ts";

/** Pixels. Until a label has been on show and the browser has reported its width, that is estimated from its letters. */
const LETTER_WIDTH = 6.5;
const LABEL_PADDING = 14;
const LABEL_HEIGHT = 20;
/** Pixels between a label and the character, whose arms reach past its capsule. */
const CLEARANCE = 6;

/** Pixels on the picture. */
interface Figure {
  x: number;
  top: number;
  bottom: number;
  radius: number;
}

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

/** Where the character stands on the picture, unless the camera is at its head or past it. */
function figureOf({ simulation, session, overlay }: Game): Figure | undefined {
  const { position, up } = (JSON.parse(simulation.state()) as State).character;
  const settings = session.settings();
  const [height, radius] = [Number(settings.height), Number(settings.radius)];
  const [feet, head] = [0, height].map((rise) =>
    simulation.project(position[0] + rise * up[0], position[1] + rise * up[1], position[2] + rise * up[2]),
  );
  if (!feet || !head || head[2] < height / 2) return undefined;
  const [top, bottom] = [head[1], feet[1]].map((y) => y * overlay.clientHeight).sort((a, b) => a - b);
  return { x: feet[0] * overlay.clientWidth, top, bottom, radius: ((bottom - top) * radius) / height };
}

/** Pixels that a label must move sideways to leave the character in view. */
function sidestep({ x, y, width }: Label, figure: Figure | undefined): number {
  if (!figure || y + LABEL_HEIGHT / 2 < figure.top || y - LABEL_HEIGHT / 2 > figure.bottom) return 0;
  const depth = Math.max(0, figure.radius + CLEARANCE + width / 2 - Math.abs(x - figure.x));
  return x < figure.x ? -depth : depth;
}

/** Of labels that would cover each other, only the strongest shows, which is the nearest. */
function layOut(labels: readonly Label[], figure: Figure | undefined): void {
  const shown: Label[] = [];
  for (const label of labels.toSorted((a, b) => b.opacity - a.opacity)) {
    const { element, x, y, opacity } = label;
    const hidden = opacity === 0 || shown.some((other) => overlap(label, other));
    if (element.hidden !== hidden) element.hidden = hidden;
    if (hidden) continue;
    shown.push(label);
    element.style.translate = `calc(${x}px - 50%) calc(${y}px - 50%)`;
    element.style.transform = `translateX(${sidestep(label, figure)}px)`;
    element.style.opacity = String(opacity);
  }
}

export function showLabels(game: Game, texts: () => readonly string[]): void {
  const layer = h("div", { class: "labels", "aria-hidden": "true" });
  let labels: Label[] = [];
  let figure: Figure | undefined;
  game.overlay.append(layer);
  // Asking for a width would force a layout in every frame. A hidden label reports none, and keeps its last.
  const widths = new ResizeObserver((entries) => {
    for (const { target, borderBoxSize } of entries) {
      const label = labels.find(({ element }) => element === target);
      if (label) label.width = borderBoxSize[0].inlineSize || label.width;
    }
    requestAnimationFrame(() => layOut(labels, figure));
  });
  game.signal.addEventListener("abort", () => widths.disconnect());

  game.on("open", () => {
    labels = texts().map((text) => {
      const width = text.length * LETTER_WIDTH + LABEL_PADDING;
      return { element: h("span", { hidden: true }, ...withControlNames(text, game)), width, x: 0, y: 0, opacity: 0 };
    });
    fill(layer, ...labels.map(({ element }) => element));
    widths.disconnect();
    for (const { element } of labels) widths.observe(element);
  });
  game.on("frame", () => {
    if (labels.length === 0) return;
    const places = game.simulation.labels();
    const { clientWidth, clientHeight } = game.overlay;
    for (const [index, label] of labels.entries()) {
      const [x = 0, y = 0, opacity = 0] = places.subarray(3 * index, 3 * index + 3);
      Object.assign(label, { x: x * clientWidth, y: y * clientHeight, opacity });
    }
    layOut(labels, figure);
  });
  // The camera follows the character, so its place on the picture changes slowly.
  game.onRefresh(() => {
    if (labels.every(({ opacity }) => opacity === 0)) return;
    figure = figureOf(game);
    layOut(labels, figure);
  });
}
