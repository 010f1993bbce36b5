/**
 * What a dropped level's meshes can be tagged with. Those with the same tags make one mesh of the scene, whose name
 * lists them, as in `level-aligning-slippery`. Links and files hold those names.
 */

import type { Piece } from "../../scenarios/index.ts";

/** What each tag sets on a piece. A name lists its tags in this order. */
const SURFACES = {
  aligning: { align: true },
  climbable: { climbable: true },
  water: { water: true },
  slippery: { friction: 0.1 },
  unwalkable: { walkable: false },
} as const satisfies Record<string, Partial<Piece>>;

export type Tag = keyof typeof SURFACES;

export const TAGS = Object.keys(SURFACES) as Tag[];

/** The fields of a piece that tags set. */
export const TAGGED_FIELDS: readonly string[] = Object.values(SURFACES).flatMap(Object.keys);

/** For each tag, the meshes that have it, as indices into the level's `meshes`. */
export type Tagging = Record<Tag, ReadonlySet<number>>;

export function byTag<Value>(make: (tag: Tag) => Value): Record<Tag, Value> {
  return Object.fromEntries(TAGS.map((tag) => [tag, make(tag)])) as Record<Tag, Value>;
}

function nameOf(tags: Tag[]): string {
  return ["level", ...tags].join("-");
}

/** The tags of every mesh that a level can be split into, by its name. The untagged one comes first. */
export const LEVEL_MESHES: ReadonlyMap<string, readonly Tag[]> = new Map(
  Array.from({ length: 2 ** TAGS.length }, (_, bits) => {
    const tags = TAGS.filter((_, at) => bits & (1 << at));
    return [nameOf(tags), tags];
  }),
);

/** The name of the scene's mesh that one of the level's own belongs to. */
export function groupOf(tagging: Tagging, mesh: number): string {
  return nameOf(TAGS.filter((tag) => tagging[tag].has(mesh)));
}

export function surfaceOf(name: string): Partial<Piece> {
  return Object.assign({}, ...(LEVEL_MESHES.get(name) ?? []).map((tag) => SURFACES[tag]));
}
