// Writes small glTF files by hand, so that a test controls every field.

import { Document, NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { encode } from "./geometry.ts";

const COMPONENTS = { Int8Array: 5120, Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Uint32Array: 5125 };
const SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

function padded(bytes, filler) {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
}

export class GltfFile {
  json = { asset: { version: "2.0" }, accessors: [], bufferViews: [], meshes: [], nodes: [], scenes: [{ nodes: [0] }] };
  data = Buffer.alloc(0);

  view(array) {
    const byteOffset = this.data.length;
    this.data = padded(Buffer.concat([this.data, new Uint8Array(array.buffer, array.byteOffset, array.byteLength)]), 0);
    return this.json.bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength }) - 1;
  }

  /** A plain array is stored as floats. */
  accessor(values, type, extra = {}) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const componentType = COMPONENTS[array.constructor.name] ?? 5126;
    const accessor = { bufferView: this.view(array), componentType, type, count: array.length / SIZES[type], ...extra };
    return this.json.accessors.push(accessor) - 1;
  }

  mesh(positions, primitive = {}) {
    const attributes = { POSITION: this.accessor(positions, "VEC3"), ...primitive.attributes };
    return this.json.meshes.push({ primitives: [{ ...primitive, attributes }] }) - 1;
  }

  /** With no `uri`, the buffer is embedded. */
  gltf(uri = `data:application/octet-stream;base64,${this.data.toString("base64")}`) {
    const buffers = [{ uri, byteLength: this.data.length }, ...(this.json.buffers ?? [])];
    return encode(JSON.stringify({ ...this.json, buffers }));
  }

  glb(filler = " ") {
    const json = { ...this.json, buffers: [{ byteLength: this.data.length }, ...(this.json.buffers ?? [])] };
    const text = padded(Buffer.from(JSON.stringify(json)), filler);
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    const length = 28 + text.length + this.data.length;
    return Buffer.concat([
      words(0x46546c67, 2, length, text.length, 0x4e4f534a),
      text,
      words(this.data.length, 0x4e4942),
      this.data,
    ]);
  }
}

/** A triangle of area 1 on the floor, facing up. */
export const FLOOR = [0, 0, 0, 0, 0, 2, 1, 0, 0];

/** A file with one node that shows `FLOOR`, after `change` has had its way with it. */
export function floorFile(change = () => {}) {
  const file = new GltfFile();
  file.json.nodes.push({ mesh: file.mesh(FLOOR) });
  change(file.json, file);
  return file;
}

/** A .glb of one triangle, which needs the Draco decoder. */
export async function dracoGlb(triangle) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor("", buffer).setType(type).setArray(array);
  const primitive = document.createPrimitive().setAttribute("POSITION", accessor("VEC3", Float32Array.from(triangle)));
  primitive.setIndices(accessor("SCALAR", Uint16Array.of(0, 1, 2)));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
  return io.registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() }).writeBinary(document);
}
