// Reads the faces of a Wavefront OBJ file. Materials, normals and texture coordinates are skipped.

import { SurefootError } from "../../error.ts";
import { checkCount, counted, spell } from "../limits.ts";
import { List } from "../list.ts";
import { quote, toUtf8 } from "../text.ts";
import type { LevelMesh, Source, Triangles } from "../types.ts";
import { triangulate } from "./polygon.ts";
import { Scanner } from "./scanner.ts";

const BYTES_BETWEEN_REPORTS = 2 ** 20;

/** Statements that say nothing about where the faces are. */
const HARMLESS = new Set(
  `vt vn vp vc s mg mtllib usemap maplib lod bevel c_interp d_interp shadow_obj trace_obj ctech stech
   cstype deg bmat step parm trim hole scrv sp end con`.split(/\s+/),
);

class ObjReader {
  readonly positions = new List(Float32Array);
  /** Every face's vertex numbers, end to end. Faces are cut up later: a vertex may follow its use. */
  readonly corners = new List(Uint32Array);
  readonly faceSizes = new List(Uint32Array);
  /** Each named run of faces, by its first face. */
  readonly groups = [{ name: "", face: 0 }];
  /** What was left out, by the noun for it. */
  readonly skipped = new Map<string, { count: number; line: number }>();
  readonly scanner: Scanner;
  #highest = { vertex: 0, line: 0 };
  #triangles = 0;
  #object = "";
  #named = false;

  constructor(bytes: Uint8Array) {
    this.scanner = new Scanner(bytes);
  }

  readUpTo(offset: number): void {
    const { scanner } = this;
    for (; !scanner.done && scanner.at < offset; scanner.nextStatement()) {
      if (!scanner.nextWord()) continue;
      const keyword = scanner.keyword();
      if (keyword === "v") this.#vertex();
      else if (keyword === "f" || keyword === "fo") this.#face();
      else if (!HARMLESS.has(keyword)) this.#other(keyword);
    }
  }

  checkReferences(): void {
    const vertices = this.positions.length / 3;
    const { vertex, line } = this.#highest;
    if (vertex <= vertices) return;
    this.#fail(`a face uses vertex ${spell(vertex)}, but the file has ${spell(vertices)}`, line);
  }

  #fail(cause: string, line = this.scanner.line): never {
    throw new SurefootError(`line ${line}: ${cause}`);
  }

  #vertex(): void {
    const { scanner } = this;
    for (let axis = 0; axis < 3; axis++) {
      if (!scanner.nextWord()) this.#fail(`a vertex needs three numbers, and this has ${axis}`);
      this.positions.push(scanner.number() ?? this.#fail(`${quote(scanner.word())} is not a number`));
    }
    checkCount("vertices", this.positions.length / 3);
  }

  #face(): void {
    const first = this.corners.length;
    while (this.scanner.nextWord()) {
      this.corners.push(this.#corner());
      if (this.corners.length - first > 2) checkCount("triangles", ++this.#triangles);
    }
    const size = this.corners.length - first;
    if (size >= 3) this.faceSizes.push(size);
    else {
      this.corners.length = first;
      this.#skip("incomplete face");
    }
  }

  #corner(): number {
    const { scanner } = this;
    const index = scanner.index() ?? this.#fail(`${quote(scanner.word())} is not a vertex number`);
    if (index === 0) this.#fail("a face uses vertex 0, but OBJ counts vertices from 1");
    if (index > 0) {
      if (index > this.#highest.vertex) this.#highest = { vertex: index, line: scanner.line };
      return index - 1;
    }
    const before = this.positions.length / 3;
    if (-index > before) {
      this.#fail(`a face uses vertex ${spell(index)}, but only ${spell(before)} come before it`);
    }
    return before + index;
  }

  #other(keyword: string): void {
    if (keyword === "o" || keyword === "g") {
      const name = this.scanner.name();
      if (keyword === "o") this.#object = name;
      this.#named = true;
      this.#startGroup(name || this.#object);
    } else if (keyword === "usemtl") {
      if (!this.#named) this.#startGroup(this.scanner.name());
    } else if (keyword === "p" || keyword === "l") this.#skip("point or line element");
    else if (/^(curv2?|surf)$/.test(keyword)) this.#skip("free-form element");
    else this.#skip("unknown statement");
  }

  #startGroup(name: string): void {
    const face = this.faceSizes.length;
    if (this.groups.at(-1)?.face === face) this.groups.pop();
    if (this.groups.at(-1)?.name !== name) this.groups.push({ name, face });
    checkCount("nodes", this.groups.length);
  }

  #skip(what: string): void {
    const entry = this.skipped.get(what) ?? { count: 0, line: this.scanner.line };
    entry.count++;
    this.skipped.set(what, entry);
  }
}

function cutFaces({ positions, corners, faceSizes, groups }: ObjReader): Triangles {
  const indices = new List(Uint32Array);
  const meshes: LevelMesh[] = [];
  let corner = 0;
  groups.forEach(({ name, face }, group) => {
    const start = indices.length;
    for (const size of faceSizes.view().subarray(face, groups[group + 1]?.face)) {
      const end = corner + size;
      if (size > 3) triangulate(positions.items, corners.items.subarray(corner, end), indices);
      else for (let at = corner; at < end; at++) indices.push(corners.items[at]);
      corner = end;
    }
    meshes.push({ name, start, count: indices.length - start });
  });
  return { positions: positions.view(), indices: indices.view(), meshes };
}

export async function readObj(source: Source): Promise<Triangles> {
  const bytes = toUtf8(source.bytes);
  const reader = new ObjReader(bytes);
  while (!reader.scanner.done) {
    await source.progress((0.9 * reader.scanner.at) / bytes.length);
    reader.readUpTo(reader.scanner.at + BYTES_BETWEEN_REPORTS);
  }
  reader.checkReferences();

  if (reader.positions.length === 0) {
    throw new SurefootError('it is neither glTF nor OBJ: it has no "v" line with a vertex');
  }
  for (const [what, { count, line }] of reader.skipped) {
    source.warn(`Left out ${counted(count, what)}, starting at line ${line}.`);
  }
  if (reader.scanner.sawDecimalComma) source.warn("Commas in numbers were read as decimal points.");
  return cutFaces(reader);
}
