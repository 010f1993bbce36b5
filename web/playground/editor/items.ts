/** The things in a scenario that have a place, and how a changed list of them makes a new scenario. */

import type { Character, Goal, GravityField, Label, Piece, Scenario } from "../../scenarios/index.ts";
import { ORIGIN, type Vector } from "../math/vector.ts";
import { wordsOf } from "../ui/format.ts";

export const LISTS = ["characters", "fields", "goals", "labels", "pieces"] as const;
export type List = (typeof LISTS)[number];

/** Any of them. Only the fields of its own list are present. */
export type Item = Partial<Omit<Piece & GravityField & Character & Goal & Label, "shape">> & {
  shape?: Record<string, unknown>;
};

export interface Selection {
  list: List;
  index: number;
}

/** A scenario that names no character has one at the origin. */
export function itemsOf(scenario: Scenario, list: List): readonly Item[] {
  const items = (scenario[list] ?? []) as Item[];
  return list === "characters" && items.length === 0 ? [{}] : items;
}

export function itemAt(scenario: Scenario, selection: Selection | undefined): Item | undefined {
  return selection && itemsOf(scenario, selection.list)[selection.index];
}

/** Puts any number of items in the place of one. At the list's length, that adds them. */
export function replaced(scenario: Scenario, { list, index }: Selection, ...items: Item[]): Scenario {
  return withFields(scenario, { [list]: itemsOf(scenario, list).toSpliced(index, 1, ...items) });
}

/** A copy with other values. A field that is given `undefined` is left out, which keeps files and links short. */
export function withFields<T extends object>(object: T, fields: object): T {
  return Object.fromEntries(Object.entries({ ...object, ...fields }).filter(([, value]) => value !== undefined)) as T;
}

export function positionOf(item: Item): Vector {
  return item.position ?? ORIGIN;
}

export type Numbers = Record<string, unknown>;

/** The name of an item's shape, and its numbers. A mesh has none. */
export function shapeOf({ shape = {} }: Item): [kind: string, numbers: Numbers] {
  const [[kind, numbers] = ["", {}]] = Object.entries(shape);
  return [kind, typeof numbers === "object" ? (numbers as Numbers) : {}];
}

export function withShape(item: Item, change: Numbers): Item {
  const [kind, numbers] = shapeOf(item);
  return { ...item, shape: { [kind]: withFields(numbers, change) } };
}

export function titleOf({ list, index }: Selection, item: Item): string {
  const [kind] = shapeOf(item);
  if (list === "characters") return index === 0 ? "Spawn" : item.name || `Character ${index + 1}`;
  if (list === "fields") return `Gravity ${kind}`;
  return item.name || item.text || (list === "pieces" ? wordsOf(kind) : list === "goals" ? "Goal" : "Label");
}

export interface Template {
  label: string;
  list: List;
  item: Item;
}

function piece(label: string, shape: Piece["shape"], tags: Item = {}): Template {
  return { label, list: "pieces", item: { name: label, shape, ...tags } };
}

function field(label: string, shape: GravityField["shape"], rest: Item = {}): Template {
  return { label, list: "fields", item: { shape, ...rest } };
}

export const TEMPLATES: readonly Template[] = [
  piece("Box", { box: { size: [1, 1, 1] } }),
  piece("Ramp", { ramp: { width: 2, length: 3, degrees: 25 } }),
  piece("Stairs", { stairs: { width: 2, steps: 6, rise: 0.2, run: 0.3 } }),
  piece("Sphere", { sphere: { radius: 0.75 } }),
  piece("Cylinder", { cylinder: { radius: 0.75, height: 1.5 } }),
  piece("Capsule", { capsule: { radius: 0.5, height: 2 } }),
  piece("Pipe", { pipe: { radius: 2.5, width: 4 } }, { align: true }),
  piece("Bowl", { bowl: { radius: 2, floorRadius: 1.5, aroundDegrees: 270 } }, { align: true }),
  piece("Platform", { box: { size: [2, 0.25, 2] } }, { motion: { path: [[0, 2, 0]], pause: 1 } }),
  piece("Ladder", { box: { size: [0.8, 3, 0.1] } }, { climbable: true }),
  piece("Water", { box: { size: [4, 2.5, 4] } }, { water: true }),
  piece("Ice", { box: { size: [4, 0.1, 4] } }, { friction: 0.1 }),
  field("Gravity zone", { zone: { size: [3, 3, 3] } }, { rotation: [90, 0, 0] }),
  field("Gravity planet", { planet: { radius: 3 } }),
  field("Gravity cylinder", { cylinder: { radius: 2, height: 4 } }),
  { label: "Goal", list: "goals", item: {} },
  { label: "Label", list: "labels", item: { text: "Label" } },
  { label: "Character", list: "characters", item: {} },
];

export const BLANK: Scenario = {
  version: 1,
  title: "New scene",
  pieces: [{ name: "Floor", shape: { box: { size: [30, 1, 30] } }, position: [0, -0.5, 0] }],
};
