/** What dragging each handle of the gizmo does to an item. It is geometry alone: rays in, items out. */

import { addScaled, cross, DEGREE, dot, eulerToBasis, type Vector, vector, WORLD_AXES } from "../math/vector.ts";
import type { Ray } from "./editor-camera.ts";
import { type Item, type List, positionOf } from "./items.ts";
import { movedTo, resizedBy, rotatedBy } from "./transforms.ts";

export type Tool = "move" | "turn" | "resize";

export interface Handle {
  tool: Tool;
  /** Without one it is the middle: it moves on the level, or resizes evenly. */
  axis?: number;
}

export interface Pointer {
  ray: Ray;
  /** How far it has gone up and to the right since the press, in lengths of the gizmo's arm. */
  travel: number;
  snap: boolean;
}

/** Metres and degrees that a snapped drag goes by. */
export const MOVE_STEP = 0.25;
export const TURN_STEP = 15;
const SIZE_STEP = 0.1;
/** Likewise for a free one: finer than a pixel, and short to write. */
const FINE_MOVE = 0.01;
const FINE_TURN = 0.5;
/** The sine of the angle under which a line or plane is seen too nearly edge-on to be dragged along. */
const EDGE_ON = 0.06;
/** A ring seen flatter than this turns by the pointer's travel, since its plane would magnify each pixel. */
const FLAT_RING = 0.2;
const DEGREES_AN_ARM = 90;
/** A drag through the middle shrinks an item no further than this. */
const LEAST_FACTOR = 0.02;

function rounded(value: number, step: number): number {
  return Math.round(value / step) * step;
}

/** How far along a line the ray passes nearest to it. */
function alongLine({ origin, direction }: Ray, centre: Vector, axis: Vector): number | undefined {
  const [offset, slant] = [addScaled(origin, centre, -1), dot(axis, direction)];
  const across = 1 - slant * slant;
  if (across < EDGE_ON ** 2) return undefined;
  const reach = (dot(offset, axis) - slant * dot(offset, direction)) / across;
  // Past the line's vanishing point the nearest approach is behind the eye.
  return reach * slant - dot(offset, direction) > 0 ? reach : undefined;
}

/** Where the ray meets a plane, from the plane's centre. */
function onPlane({ origin, direction }: Ray, centre: Vector, normal: Vector): Vector | undefined {
  const [offset, slant] = [addScaled(origin, centre, -1), dot(direction, normal)];
  const distance = -dot(offset, normal) / slant;
  return Math.abs(slant) > EDGE_ON / 2 && distance > 0 ? addScaled(offset, direction, distance) : undefined;
}

export interface Grab {
  item: Item;
  list: List;
  handle: Handle;
  ray: Ray;
  /** Metres: the length of the gizmo's arm. */
  arm: number;
}

function moved({ item, handle: { axis }, ray: start }: Grab, { ray, snap }: Pointer): Item | undefined {
  const [centre, step] = [positionOf(item), snap ? MOVE_STEP : FINE_MOVE];
  if (axis === undefined) {
    const [from, to] = [start, ray].map((each) => onPlane(each, centre, WORLD_AXES[1]));
    return (
      from &&
      to &&
      movedTo(
        item,
        vector((at) => centre[at] + rounded(to[at] - from[at], step)),
      )
    );
  }
  const [from, to] = [start, ray].map((each) => alongLine(each, centre, WORLD_AXES[axis]));
  if (from === undefined || to === undefined) return undefined;
  return movedTo(item, addScaled(centre, WORLD_AXES[axis], rounded(to - from, step)));
}

function turned({ item, list, handle: { axis = 1 }, ray: start }: Grab, pointer: Pointer): Item | undefined {
  const normal = WORLD_AXES[axis];
  let degrees = pointer.travel * DEGREES_AN_ARM;
  if (Math.abs(dot(start.direction, normal)) > FLAT_RING) {
    const [from, to] = [start, pointer.ray].map((each) => onPlane(each, positionOf(item), normal));
    if (!from || !to) return undefined;
    degrees = Math.atan2(dot(cross(from, to), normal), dot(from, to)) / DEGREE;
  }
  degrees = rounded(degrees, pointer.snap ? TURN_STEP : FINE_TURN);
  return degrees === 0 ? item : rotatedBy(item, list, axis, degrees);
}

function resized({ item, list, handle: { axis }, ray: start, arm }: Grab, pointer: Pointer): Item | undefined {
  let factor = 2 ** pointer.travel;
  if (axis !== undefined) {
    const [from, to] = [start, pointer.ray].map((each) =>
      alongLine(each, positionOf(item), eulerToBasis(item.rotation)[axis]),
    );
    if (from === undefined || to === undefined) return undefined;
    factor = Math.max(LEAST_FACTOR, 1 + (to - from) / arm);
  }
  const factors = vector((at) => (axis === undefined || at === axis ? factor : 1));
  return resizedBy(item, list, factors, pointer.snap ? SIZE_STEP : FINE_MOVE);
}

/** The item as the drag has it now. Undefined where the pointer names no place, such as above the horizon. */
export function dragged(grab: Grab, pointer: Pointer): Item | undefined {
  return { move: moved, turn: turned, resize: resized }[grab.handle.tool](grab, pointer);
}
