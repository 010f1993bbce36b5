// Reads the accessors that a parser asks for. They are checked and copied into a small document of
// their own, so that nothing else in the file (a missing texture, a broken material, a buffer that
// only animations use) can fail the read or cost time.

import { Accessor, type GLTF, type JSONDocument } from "@gltf-transform/core";
import { SurefootError } from "../../error.ts";
import { checkBytes, spell } from "../limits.ts";
import { entry, type Gltf } from "./container.ts";
import { DRACO, decode, MESHOPT } from "./decode.ts";
import { bufferName, readBuffer } from "./resources.ts";

export type Numbers = ArrayLike<number> & Iterable<number>;

/** Attribute names, each with the types that it may have. */
export type Attributes = Record<string, GLTF.AccessorType[]>;

interface Range {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

interface MeshoptRange extends Range {
  count: number;
  byteStride: number;
}

interface DracoExtension {
  bufferView: number;
  attributes: Record<string, number>;
}

const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4, 5130: 8 };
/** The stored value that a normalised integer has at 1. */
const FULL_SCALE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535, 5125: 2 ** 32 - 1 };

export function wholeNumber(value: unknown, path: string): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw new SurefootError(`${path} must be a whole number from 0 up`);
}

function componentBytes(type: number, path: string): number {
  const bytes = COMPONENT_BYTES[type];
  if (typeof bytes === "number") return bytes;
  throw new SurefootError(`${path} has the unknown componentType ${type}`);
}

function toNumbers(accessor: Accessor, componentType: number): Numbers {
  const stored = accessor.getArray() as Numbers;
  const full = FULL_SCALE[componentType];
  if (!accessor.getNormalized() || !full) return stored;
  const values = new Float32Array(stored.length);
  for (let at = 0; at < values.length; at++) values[at] = Math.max(stored[at] / full, -1);
  return values;
}

/** An accessor that was asked for. Call it once `AccessorReader.read` has finished. */
export type Pending = () => Numbers;

export class AccessorReader {
  readonly #gltf: Gltf;
  readonly #accessors: GLTF.IAccessor[] = [];
  readonly #views: GLTF.IBufferView[] = [];
  readonly #compressed: GLTF.IMeshPrimitive[] = [];
  /** From the file's indices to those of our document. */
  readonly #accessorPlaces = new Map<number, number>();
  readonly #viewPlaces = new Map<number, number>();
  /** For each of the file's buffers that is needed, how many of its bytes. */
  readonly #bufferEnds = new Map<number, number>();
  #decodedBytes = 0;
  #results: Numbers[] = [];

  constructor(gltf: Gltf) {
    this.#gltf = gltf;
  }

  /** Asks for an accessor, which must be of one of `types`. */
  want(index: number | undefined, ...types: GLTF.AccessorType[]): Pending {
    const accessor = this.#check(index, types);
    const place = this.#accessorPlaces.get(index as number) ?? this.#copy(accessor, `accessors[${index}]`);
    this.#accessorPlaces.set(index as number, place);
    return this.#pending(place);
  }

  /** Asks for a primitive's indices and those of the named attributes that it has, compressed or not. */
  wantPrimitive(primitive: GLTF.IMeshPrimitive, wanted: Attributes): Record<string, Pending> {
    const found: Record<string, Pending> = {};
    const draco = primitive.extensions?.[DRACO] as DracoExtension | undefined;
    const places: Record<string, number> = {};
    const ids: Record<string, number> = {};
    for (const [name, types] of Object.entries(wanted)) {
      const index = primitive.attributes[name];
      const id = draco?.attributes[name];
      if (index === undefined) continue;
      if (id === undefined) found[name] = this.want(index, ...types);
      else {
        const { type, componentType, normalized } = this.#check(index, types);
        places[name] = this.#accessors.push({ type, componentType, normalized, count: 0 }) - 1;
        ids[name] = id;
        found[name] = this.#pending(places[name]);
      }
    }
    if (draco) {
      const indices = this.#accessors.push({ type: "SCALAR", componentType: 5125, count: 0 }) - 1;
      const extension = { bufferView: this.#copyView(draco.bufferView), attributes: ids };
      this.#compressed.push({ attributes: places, indices, extensions: { [DRACO]: extension } });
      found.indices = this.#pending(indices);
    } else if (primitive.indices !== undefined) found.indices = this.want(primitive.indices, "SCALAR");
    return found;
  }

  async read(): Promise<void> {
    const resources: JSONDocument["resources"] = {};
    const buffers = (this.#gltf.json.buffers ?? []).map((_, index) => ({ uri: `buffer-${index}`, byteLength: 0 }));
    let loaded = 0;
    for (const { uri } of buffers) resources[uri] = new Uint8Array();
    for (const [index, end] of this.#bufferEnds) {
      const bytes = await readBuffer(this.#gltf, index);
      if (bytes.length < end) {
        const name = bufferName(this.#gltf, index);
        throw new SurefootError(`${name} is cut short: it has ${spell(bytes.length)} of ${spell(end)} bytes`);
      }
      loaded += bytes.length;
      checkBytes("the sum of its buffers", loaded);
      resources[`buffer-${index}`] = bytes as Uint8Array<ArrayBuffer>;
    }
    await this.#gltf.source.progress(0.2);

    const extensionsUsed = [
      ...(this.#compressed.length > 0 ? [DRACO] : []),
      ...(this.#views.some((view) => view.extensions) ? [MESHOPT] : []),
    ];
    const json = {
      asset: { version: "2.0" },
      extensionsUsed,
      buffers,
      bufferViews: this.#views,
      accessors: this.#accessors,
      meshes: [{ primitives: this.#compressed }],
    };
    const decoded = await decode({ json, resources });
    this.#results = this.#accessors.map(({ componentType }, at) => toNumbers(decoded[at], componentType));
    await this.#gltf.source.progress(0.6);
  }

  #pending(place: number): Pending {
    return () => this.#results[place];
  }

  #check(index: number | undefined, types: GLTF.AccessorType[]): GLTF.IAccessor {
    const accessor = entry(this.#gltf.json, "accessors", index);
    const path = `accessors[${index}]`;
    if (!types.includes(accessor.type)) throw new SurefootError(`${path}.type must be ${types.join(" or ")}`);
    componentBytes(accessor.componentType, path);
    wholeNumber(accessor.count, `${path}.count`);
    return accessor;
  }

  #reserve(bytes: number): void {
    this.#decodedBytes += bytes;
    checkBytes("its data, once decoded,", this.#decodedBytes);
  }

  #copy(accessor: GLTF.IAccessor, path: string): number {
    const { type, componentType, count, normalized, sparse } = accessor;
    const size = Accessor.getElementSize(type) * componentBytes(componentType, path);
    this.#reserve(count * size);
    const copy: GLTF.IAccessor = { type, componentType, count, normalized };
    if (accessor.bufferView !== undefined) Object.assign(copy, this.#locate(accessor, count, size, path));
    if (sparse) {
      const changes = wholeNumber(sparse.count, `${path}.sparse.count`);
      const indexType = sparse.indices.componentType;
      const indices = this.#locate(sparse.indices, changes, componentBytes(indexType, path), `${path}.sparse`);
      const values = this.#locate(sparse.values, changes, size, `${path}.sparse`);
      copy.sparse = { count: changes, indices: { ...indices, componentType: indexType }, values };
    }
    return this.#accessors.push(copy) - 1;
  }

  /** Where `count` elements of `size` bytes lie in our document, once they are known to fit. */
  #locate(
    { bufferView, byteOffset = 0 }: { bufferView?: number; byteOffset?: number },
    count: number,
    size: number,
    path: string,
  ): { bufferView: number; byteOffset: number } {
    const place = this.#copyView(bufferView);
    const { byteStride = size, byteLength } = this.#views[place] as GLTF.IBufferView;
    if (wholeNumber(byteOffset, `${path}.byteOffset`) + (count - 1) * byteStride + size > byteLength) {
      throw new SurefootError(`${path} runs past the end of bufferViews[${bufferView}]`);
    }
    return { bufferView: place, byteOffset };
  }

  #copyView(index: number | undefined): number {
    const known = this.#viewPlaces.get(index as number);
    if (known !== undefined) return known;
    const view = entry(this.#gltf.json, "bufferViews", index);
    const path = `bufferViews[${index}]`;
    // Old exporters write a stride of 0 for tightly packed data.
    const byteStride = wholeNumber(view.byteStride ?? 0, `${path}.byteStride`) || undefined;
    const meshopt = (view.extensions?.[MESHOPT] ?? view.extensions?.KHR_meshopt_compression) as
      | MeshoptRange
      | undefined;
    const range = this.#needRange(meshopt ?? view, path);
    const copy: GLTF.IBufferView = { ...range, byteStride };
    if (meshopt) {
      copy.byteLength =
        wholeNumber(meshopt.count, `${path}'s count`) * wholeNumber(meshopt.byteStride, `${path}'s stride`);
      copy.extensions = { [MESHOPT]: meshopt };
      this.#reserve(copy.byteLength);
    }
    this.#viewPlaces.set(index as number, this.#views.length);
    return this.#views.push(copy) - 1;
  }

  #needRange({ buffer, byteOffset = 0, byteLength }: Range, path: string): Range {
    entry(this.#gltf.json, "buffers", buffer);
    const end = wholeNumber(byteOffset, `${path}.byteOffset`) + wholeNumber(byteLength, `${path}.byteLength`);
    this.#bufferEnds.set(buffer, Math.max(end, this.#bufferEnds.get(buffer) ?? 0));
    return { buffer, byteOffset, byteLength };
  }
}
