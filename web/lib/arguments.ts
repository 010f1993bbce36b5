// Checks the types of what callers pass, and writes it where the wasm module reads it.
// Ranges are checked once, in Rust. A number of the wrong type goes in as NaN, whose refusal names the range.

import { SurefootError } from "./error.ts";

/** Stands for an option that was left out. */
const OMITTED = Number.NEGATIVE_INFINITY;

const AXES = ["x", "y", "z", "w"];

/** A number as the wasm module should see it: no string or boolean is converted on the way. */
export function asNumber(value: unknown): number {
  return typeof value === "number" && value !== OMITTED ? value : Number.NaN;
}

/** A `Float32Array` passes as it is, so a big mesh is copied once, into wasm memory. */
export function asFloats(list: ArrayLike<unknown>): Float32Array {
  if (list instanceof Float32Array) return list;
  const numbers = new Float32Array(list.length);
  for (let i = 0; i < list.length; i++) numbers[i] = asNumber(list[i]);
  return numbers;
}

export function invalid(field: string, accepted: string): SurefootError {
  return new SurefootError(`${field} must be ${accepted}`);
}

export function checkId(id: unknown, field: string): number {
  if (!Number.isSafeInteger(id) || (id as number) < 0) throw invalid(field, "an id that this world gave out");
  return id as number;
}

/** A view of the same memory, whichever kind of buffer the bytes came in. */
export function asBytes(snapshot: unknown, maker: string): Uint8Array {
  const view = snapshot instanceof ArrayBuffer ? new Uint8Array(snapshot) : snapshot;
  if (!ArrayBuffer.isView(view)) throw invalid("snapshot", `the bytes from ${maker}.snapshot()`);
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function checkWhole(value: unknown, field: string, min: number, max: number): number {
  if (!(Number.isInteger(value) && (value as number) >= min && (value as number) <= max)) {
    throw invalid(field, `a whole number from ${min} to ${max}`);
  }
  return value as number;
}

export function checkFlag(value: unknown, field: string): boolean {
  if (typeof value !== "boolean") throw invalid(field, "true or false");
  return value;
}

/** How far a frame lies between the last two steps. */
export function checkAlpha(alpha: unknown): number {
  if (!(typeof alpha === "number" && alpha >= 0 && alpha <= 1)) throw invalid("alpha", "a number from 0 to 1");
  return alpha;
}

export function checkObject(options: unknown, what: string): void {
  if (typeof options !== "object" || options === null || Array.isArray(options) || ArrayBuffer.isView(options)) {
    throw invalid(what, "an object");
  }
}

/** Refuses a misspelt option, which would otherwise pass silently as its default. */
export function checkOptions(options: object, names: readonly string[], what: string): void {
  checkObject(options, what);
  for (const name in options) {
    if (!names.includes(name) && (options as Record<string, unknown>)[name] !== undefined) {
      throw new SurefootError(`${name} is not an option of ${what}, which takes ${names.join(", ")}`);
    }
  }
}

/** The index of a word among those accepted. */
export function checkWord(word: unknown, words: readonly string[], field: string): number {
  const index = words.indexOf(word as string);
  if (index < 0) throw invalid(field, `one of ${words.map((each) => `"${each}"`).join(", ")}`);
  return index;
}

/** Refuses an argument that has no default when it is left out. */
export function required<T>(value: T | undefined): T | null {
  return value ?? null;
}

/** Writes a call's options in the order in which Rust's `Args` reads them. `undefined` leaves one out. */
export class Arguments {
  #area: Float64Array = new Float64Array(0);
  #next = 0;

  begin(area: Float64Array): this {
    this.#area = area;
    this.#next = 0;
    return this;
  }

  number(value: unknown): this {
    // Stored straight into the area: a fraction that passes through a call is boxed on the heap.
    if (typeof value === "number" && value !== OMITTED) this.#area[this.#next++] = value;
    else this.#area[this.#next++] = value === undefined ? OMITTED : Number.NaN;
    return this;
  }

  whole(value: unknown, field: string, min: number, max: number): this {
    if (value !== undefined) checkWhole(value, field, min, max);
    return this.number(value);
  }

  /** A set of 32 layers. Negative numbers count, because JavaScript's bit operators give them. */
  bits(value: unknown, field: string): this {
    return this.whole(value, field, -(2 ** 31), 2 ** 32 - 1);
  }

  flag(value: unknown, field: string): this {
    this.#area[this.#next++] = value === undefined ? OMITTED : Number(checkFlag(value, field));
    return this;
  }

  pair(value: unknown, field: string): this {
    return this.#components(value, field, 2);
  }

  vector(value: unknown, field: string): this {
    // The usual array is spared the loops.
    if (!Array.isArray(value) || value.length !== 3) return this.#components(value, field, 3);
    const x: unknown = value[0];
    const y: unknown = value[1];
    const z: unknown = value[2];
    if (!(typeof x === "number" && typeof y === "number" && typeof z === "number" && Number.isFinite(x + y + z))) {
      return this.#components(value, field, 3);
    }
    this.#area[this.#next] = x;
    this.#area[this.#next + 1] = y;
    this.#area[this.#next + 2] = z;
    this.#next += 3;
    return this;
  }

  rotation(value: unknown, field: string): this {
    return this.#components(value, field, 4);
  }

  #components(value: unknown, field: string, count: number): this {
    const area = this.#area;
    const at = this.#next;
    this.#next += count;
    if (value === undefined) {
      area[at] = OMITTED;
      return this;
    }
    if (typeof value !== "object" || value === null) throw notAVector(field, count);
    // On a three.js vector `length` is a method.
    if (typeof (value as ArrayLike<unknown>).length === "number") {
      const list = value as ArrayLike<unknown>;
      if (list.length !== count) throw notAVector(field, count);
      for (let i = 0; i < count; i++) {
        if (typeof list[i] !== "number") throw notAVector(field, count);
        area[at + i] = list[i] as number;
      }
    } else {
      const named = value as { x: unknown; y: unknown; z: unknown; w: unknown };
      // A direction in space, given as a stick, would lose its forward part.
      if (count === 2 && named.z !== undefined) throw notAVector(field, count);
      area[at] = asNumber(named.x);
      area[at + 1] = asNumber(named.y);
      if (count > 2) area[at + 2] = asNumber(named.z);
      if (count > 3) area[at + 3] = asNumber(named.w);
    }
    for (let i = 0; i < count; i++) if (!Number.isFinite(area[at + i])) throw notAVector(field, count);
    return this;
  }
}

function notAVector(field: string, count: number): SurefootError {
  const axes = AXES.slice(0, count).join(", ");
  return invalid(field, `${count} finite numbers, as [${axes}] or { ${axes} }`);
}
