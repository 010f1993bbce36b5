/** The handles over the selected item, and a dot for each item that has no surface to click. Both are SVG. */

import type { Host } from "../app/host.ts";
import { addScaled, dot, eulerToBasis, type Vector, WORLD_AXES } from "../math/vector.ts";
import { sameJson } from "../share/json.ts";
import { dragged, type Grab, type Handle, type Tool } from "./drags.ts";
import { rayAt } from "./editor-camera.ts";
import { type Item, itemsOf, LISTS, positionOf, type Selection, titleOf } from "./items.ts";
import { canResize, rotationAxes } from "./transforms.ts";
import { ring, wireframe } from "./wireframe.ts";
import type { Workbench } from "./workbench.ts";

/** Pixels: the length of an arm, and its share of a small picture's shorter side. */
const ARM_PIXELS = 90;
const ARM_SHARE = 0.24;
/** An arm that is foreshortened to less than this share points at the eye, and cannot be dragged. */
const SHORTEST_ARM = 0.15;
/** Pixels that a press must move to become a drag. */
const DRAG_SLOP = 3;
/** More dots than this would hide the level. The list still has every item. */
const MOST_DOTS = 100;
/** Metres past which a dot shrinks, down to this share, so that far ones do not cover what is near. */
const FULL_DOT_DISTANCE = 14;
const SMALLEST_DOT = 0.5;

type Point = [number, number];

function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  name: string,
  ...children: Element[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.setAttribute("class", name);
  element.append(...children);
  return element;
}

function line(points: (Point | undefined)[]): string {
  return points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point.join(" ")}` : "")).join("");
}

function square([x, y]: Point, half: number): string {
  return `M${x - half} ${y - half}h${2 * half}v${2 * half}h${-2 * half}z`;
}

function arrowhead(from: Point, [x, y]: Point): string {
  const angle = Math.atan2(y - from[1], x - from[0]);
  const corner = (turn: number, length: number): Point => [
    x + length * Math.cos(angle + turn),
    y + length * Math.sin(angle + turn),
  ];
  return `${line([corner(0, 12), corner(2, 6.5), corner(-2, 6.5)])}z`;
}

/** One handle: a wide clear stroke to catch the pointer, under a thin line and its tip. */
class HandleView {
  #paths = ["reach", "shadow", "line", "tip"].map((name) => svg("path", name));
  readonly element: SVGGElement;

  constructor(name: string) {
    this.element = svg("g", `grip ${name}`, ...this.#paths);
  }

  draw(stroke = "", tip = ""): void {
    for (const [index, d] of [stroke + tip, stroke, stroke, tip].entries()) this.#paths[index].setAttribute("d", d);
  }
}

interface Drag {
  grab: Grab;
  from: Point;
  /** Once the press has moved. */
  item?: Item;
}

export class Gizmo {
  readonly element: SVGSVGElement;
  tool: Tool = "move";
  snap = true;

  #host: Host;
  #bench: Workbench;
  #arms = ["x", "y", "z"].map((name) => new HandleView(name));
  #middle = new HandleView("middle");
  #extent = svg("path", "extent");
  #dots = svg("g", "dots");
  #dotted: { element: Element; position: Vector }[] = [];
  #box = new DOMRect();
  #drag: Drag | undefined;

  constructor(host: Host, bench: Workbench) {
    this.#host = host;
    this.#bench = bench;
    this.element = svg(
      "svg",
      "gizmo",
      this.#extent,
      this.#dots,
      ...this.#arms.map((arm) => arm.element),
      this.#middle.element,
    );
    // The panel's list and boxes do all that these do.
    this.element.setAttribute("aria-hidden", "true");
    for (const [axis, arm] of this.#arms.entries()) this.#listen(arm.element, axis);
    this.#listen(this.#middle.element, undefined);
  }

  get dragging(): boolean {
    return this.#drag !== undefined;
  }

  /** Call when the scenario or the selection has changed. */
  refresh(): void {
    const { scenario, selection } = this.#bench;
    const all = LISTS.filter((list) => list !== "pieces").flatMap((list) =>
      itemsOf(scenario, list).map((item, index) => ({ item, place: { list, index } })),
    );
    const others = all.filter(({ place }) => !sameJson(place, selection)).slice(0, MOST_DOTS);
    this.#dotted = others.map(({ item, place }) => ({ element: this.#dot(place, item), position: positionOf(item) }));
    this.#dots.replaceChildren(...this.#dotted.map(({ element }) => element));
  }

  /** Call after each frame. */
  draw(): void {
    this.#box = this.#host.overlay.getBoundingClientRect();
    this.element.classList.toggle("playing", !this.#host.paused);
    for (const { element, position } of this.#dotted) {
      const [x, y, distance] = this.#host.simulation.project(...position) ?? [-1, -1, 0];
      const scale = Math.min(1, Math.max(SMALLEST_DOT, FULL_DOT_DISTANCE / distance));
      element.setAttribute("transform", `translate(${x * this.#box.width} ${y * this.#box.height}) scale(${scale})`);
    }
    for (const handleView of [...this.#arms, this.#middle]) handleView.draw();
    const { item, selection } = this.#bench;
    const extent = item && selection?.list === "fields" ? wireframe(item) : [];
    this.#extent.setAttribute("d", extent.map((points) => this.#path(points)).join(""));
    const centre = item && this.#project(positionOf(item));
    if (!item || !selection || !centre) return;
    const tool = this.#toolFor(selection);
    if (tool === "turn") for (const axis of rotationAxes(selection.list)) this.#drawRing(positionOf(item), axis);
    else this.#drawArms(item, centre, tool);
  }

  /** Puts the item back as it was at the press. */
  cancel(): void {
    if (this.#drag?.item) this.#drag.item = this.#drag.grab.item;
    this.#end();
  }

  /** An item that cannot be turned or resized keeps its arrows. */
  #toolFor({ list }: Selection): Tool {
    const able = this.tool === "turn" ? rotationAxes(list).length > 0 : canResize(list);
    return able ? this.tool : "move";
  }

  #dot(place: Selection, item: Item): Element {
    const title = svg("title", "");
    title.textContent = titleOf(place, item);
    const element = svg("g", `dot ${place.list}`, title, svg("circle", "reach"), svg("circle", "mark"));
    for (const [index, radius] of [14, 6].entries()) element.children[index + 1].setAttribute("r", String(radius));
    element.addEventListener("click", () => this.#bench.select(place));
    return element;
  }

  #project(point: Vector): Point | undefined {
    const seen = this.#host.simulation.project(...point);
    return seen && [seen[0] * this.#box.width, seen[1] * this.#box.height];
  }

  get #armPixels(): number {
    return Math.min(ARM_PIXELS, ARM_SHARE * Math.min(this.#box.width, this.#box.height));
  }

  /** The metres that an arm spans at a point, so that it has one size on the screen at any distance. */
  #armAt(point: Vector): number {
    const [ahead, above] = [0, this.#armPixels / this.#box.height].map((up) => rayAt(this.#host, 0.5, 0.5 - up));
    const depth = dot(addScaled(point, ahead.origin, -1), ahead.direction);
    return depth * Math.tan(Math.acos(Math.min(1, dot(ahead.direction, above.direction))));
  }

  #drawArms(item: Item, centre: Point, tool: Tool): void {
    const position = positionOf(item);
    const arm = this.#armAt(position);
    for (const [axis, direction] of (tool === "move" ? WORLD_AXES : eulerToBasis(item.rotation)).entries()) {
      const tip = this.#project(addScaled(position, direction, arm));
      if (!tip || Math.hypot(tip[0] - centre[0], tip[1] - centre[1]) < SHORTEST_ARM * this.#armPixels) continue;
      this.#arms[axis].draw(line([centre, tip]), tool === "move" ? arrowhead(centre, tip) : square(tip, 5.5));
    }
    this.#middle.draw("", square(centre, 6));
  }

  #drawRing(position: Vector, axis: number): void {
    this.#arms[axis].draw(this.#path(ring(position, axis, this.#armAt(position))));
  }

  #path(points: Vector[]): string {
    return line(points.map((point) => this.#project(point)));
  }

  #rayOf({ clientX, clientY }: PointerEvent): Grab["ray"] {
    const { left, top, width, height } = this.#box;
    return rayAt(this.#host, (clientX - left) / width, (clientY - top) / height);
  }

  #listen(element: SVGGElement, axis: Handle["axis"]): void {
    element.addEventListener("pointerdown", (event) => {
      const { item, selection } = this.#bench;
      if (event.button !== 0 || this.#drag || !item || !selection) return;
      if (event.isTrusted) element.setPointerCapture(event.pointerId);
      this.#box = this.#host.overlay.getBoundingClientRect();
      const handle = { tool: this.#toolFor(selection), axis };
      const grab = { item, list: selection.list, handle, ray: this.#rayOf(event), arm: this.#armAt(positionOf(item)) };
      this.#drag = { grab, from: [event.clientX, event.clientY] };
    });
    element.addEventListener("pointermove", (event) => event.isPrimary && this.#move(event));
    element.addEventListener("pointerup", () => this.#end());
    element.addEventListener("pointercancel", () => this.cancel());
  }

  #move(event: PointerEvent): void {
    const drag = this.#drag;
    if (!drag) return;
    const [right, up] = [event.clientX - drag.from[0], drag.from[1] - event.clientY];
    if (!drag.item && Math.hypot(right, up) < DRAG_SLOP) return;
    const pointer = {
      ray: this.#rayOf(event),
      travel: (right + up) / this.#armPixels,
      snap: this.snap !== event.altKey,
    };
    const item = dragged(drag.grab, pointer);
    if (!item || sameJson(item, drag.item ?? drag.grab.item)) return;
    drag.item = item;
    this.#bench.preview(item);
  }

  #end(): void {
    const drag = this.#drag;
    this.#drag = undefined;
    if (!drag?.item) return;
    const { item, grab } = drag;
    // If the drag ended on something that is refused, the last good preview must not stay.
    this.#bench.editItem(() => item).then((refused) => refused && this.#bench.editItem(() => grab.item));
  }
}
