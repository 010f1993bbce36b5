// A mesh's primitives as triangle lists, whatever their mode, in their default morph.

import type { GLTF } from "@gltf-transform/core";
import { SurefootError } from "../../error.ts";
import { spell } from "../limits.ts";
import { type AccessorReader, type Attributes, type Numbers, type Pending, wholeNumber } from "./accessors.ts";
import { entry, type Gltf } from "./container.ts";
import { DRACO } from "./decode.ts";

const TRIANGLES = 4;
const STRIP = 5;
const FAN = 6;

const SKIN: Attributes = { JOINTS_0: ["VEC4"], WEIGHTS_0: ["VEC4"], JOINTS_1: ["VEC4"], WEIGHTS_1: ["VEC4"] };

/** Four joints a vertex, as places in the skin's list, and their weights. */
export interface Influences {
  joints: Numbers;
  weights: Numbers;
}

interface Layout {
  triangles: Numbers;
  /** The stored vertices that `triangles` count, where those are not all of them. */
  kept?: Uint32Array;
}

/** A primitive whose data has been asked for. Its methods work once the reader has read. */
export class Surface {
  readonly primitive: GLTF.IMeshPrimitive;
  readonly #attributes: Partial<Record<string, Pending>>;
  readonly #path: string;
  readonly #morphs: { weight: number; offsets: Pending }[] = [];
  readonly #parts = new Map<Pending, Numbers>();
  #layout: Layout | undefined;

  constructor(
    reader: AccessorReader,
    primitive: GLTF.IMeshPrimitive,
    options: { path: string; skinned: boolean; morphWeights: number[]; extra: Attributes },
  ) {
    this.primitive = primitive;
    this.#path = options.path;
    this.#attributes = reader.wantPrimitive(primitive, {
      POSITION: ["VEC3"],
      ...(options.skinned && SKIN),
      ...options.extra,
    });
    for (const [target, weight] of options.morphWeights.entries()) {
      const offsets = primitive.targets?.[target]?.POSITION;
      if (weight && offsets !== undefined) this.#morphs.push({ weight, offsets: reader.want(offsets, "VEC3") });
    }
  }

  get vertexCount(): number {
    return this.#laidOut().kept?.length ?? this.#storedCount;
  }

  /** An attribute's values for each vertex, if the primitive has it. */
  attribute(name: string): Numbers | undefined {
    const pending = this.#attributes[name];
    return pending && this.#ownPart(pending);
  }

  positions(): Numbers {
    const stored = this.attribute("POSITION") as Numbers;
    if (this.#morphs.length === 0) return stored;
    return Float64Array.from(stored, (value, at) =>
      this.#morphs.reduce((sum, { weight, offsets }) => sum + weight * (this.#ownPart(offsets)[at] ?? 0), value),
    );
  }

  influences(): Influences[] {
    return [0, 1].flatMap((set) => {
      const [joints, weights] = [this.attribute(`JOINTS_${set}`), this.attribute(`WEIGHTS_${set}`)];
      return joints && weights ? [{ joints, weights }] : [];
    });
  }

  /** Three vertex numbers a triangle, all in range. */
  triangles(): Numbers {
    return this.#laidOut().triangles;
  }

  get #storedCount(): number {
    return Math.floor((this.#attributes.POSITION as Pending)().length / 3);
  }

  #laidOut(): Layout {
    if (this.#layout) return this.#layout;
    const vertices = this.#storedCount;
    const order = this.#attributes.indices?.() ?? new Uint32Array(vertices).map((_, at) => at);
    // Draco hands back a list of triangles even for a strip.
    const mode = this.primitive.extensions?.[DRACO] ? TRIANGLES : (this.primitive.mode ?? TRIANGLES);
    const triangles = mode === TRIANGLES ? wholeTriangles(order) : unroll(order, mode, vertices);
    for (let at = 0; at < triangles.length; at++) {
      const vertex = triangles[at];
      if (vertex >= 0 && vertex < vertices && Number.isInteger(vertex)) continue;
      throw new SurefootError(`${this.#path} has the index ${spell(vertex)}, but only ${spell(vertices)} vertices`);
    }
    this.#layout = order.length < vertices ? narrow(triangles) : { triangles };
    return this.#layout;
  }

  #ownPart(pending: Pending): Numbers {
    const { kept } = this.#laidOut();
    if (!kept) return pending();
    const part = this.#parts.get(pending) ?? gather(pending(), this.#storedCount, kept);
    this.#parts.set(pending, part);
    return part;
  }
}

/** Keeps only the vertices that the triangles use. Exporters often give all of a mesh's materials one list of them. */
function narrow(triangles: Numbers): Layout {
  const kept = Uint32Array.from(new Set(triangles)).sort();
  const places = new Map(Array.from(kept, (vertex, place) => [vertex, place]));
  return { triangles: Uint32Array.from(triangles, (vertex) => places.get(vertex) as number), kept };
}

function gather(values: Numbers, vertices: number, kept: Uint32Array): Numbers {
  const width = Math.min(Math.ceil(values.length / vertices), 4);
  const part = new Float64Array(kept.length * width);
  return part.map((_, at) => values[kept[Math.floor(at / width)] * width + (at % width)] ?? 0);
}

function wholeTriangles(order: Numbers): Numbers {
  return (order as Uint32Array).subarray(0, order.length - (order.length % 3));
}

/** A strip or fan as a list. The largest value of the index type starts a new one. */
function unroll(order: Numbers, mode: number, vertices: number): Numbers {
  const restart = 2 ** (8 * (order as Uint32Array).BYTES_PER_ELEMENT) - 1;
  const list = new Uint32Array(Math.max(order.length - 2, 0) * 3);
  let length = 0;
  for (let at = 0, first = 0; at < order.length; at++) {
    if (order[at] === restart && restart >= vertices) first = at + 1;
    if (at < first + 2) continue;
    const odd = (at - first) % 2;
    const corners = mode === FAN ? [at - 1, at, first] : [at - 2, at - 1 + odd, at - odd];
    for (const corner of corners) list[length++] = order[corner];
  }
  return list.subarray(0, length);
}

/** A mesh's primitives that have triangles, with how many they declare. */
export function listPrimitives(
  { json, source }: Gltf,
  mesh: number | undefined,
): { primitive: GLTF.IMeshPrimitive; path: string; triangles: number; vertices: number }[] {
  const countOf = (index: number | undefined): number =>
    wholeNumber(entry(json, "accessors", index).count, `accessors[${index}].count`);
  return (entry(json, "meshes", mesh).primitives ?? []).flatMap((primitive, place) => {
    const path = `meshes[${mesh}].primitives[${place}]`;
    const { mode = TRIANGLES, indices, attributes } = primitive;
    if (wholeNumber(mode, `${path}.mode`) > FAN) throw new SurefootError(`${path}.mode must be from 0 to ${FAN}`);
    if (mode < TRIANGLES) source.warn("Left out points and lines.");
    else if (attributes?.POSITION === undefined) source.warn("Left out primitives that have no positions.");
    else {
      const corners = countOf(indices ?? attributes.POSITION);
      const triangles = mode < STRIP ? Math.floor(corners / 3) : Math.max(corners - 2, 0);
      return [{ primitive, path, triangles, vertices: Math.min(countOf(attributes.POSITION), corners) }];
    }
    return [];
  });
}

/** Hands out each node's surfaces. Nodes that show a mesh alike share them, so it is decoded once. */
export function surfaceFinder(
  gltf: Gltf,
  reader: AccessorReader,
  extra: Attributes = {},
): (node: GLTF.INode) => Surface[] {
  const known = new Map<string, Surface[]>();
  return (node) => {
    const skinned = node.skin !== undefined;
    const morphWeights = node.weights ?? entry(gltf.json, "meshes", node.mesh).weights ?? [];
    const key = `${node.mesh} ${skinned} ${morphWeights}`;
    const surfaces =
      known.get(key) ??
      listPrimitives(gltf, node.mesh).map(
        ({ primitive, path }) => new Surface(reader, primitive, { path, skinned, morphWeights, extra }),
      );
    known.set(key, surfaces);
    return surfaces;
  };
}
