// Opens a .gltf or .glb file into its JSON and binary parts, and refuses what we would misread.

import type { GLTF } from "@gltf-transform/core";
import { SurefootError } from "../../error.ts";
import { spell } from "../limits.ts";
import { decodeText, quote, toUtf8 } from "../text.ts";
import type { Source } from "../types.ts";

export interface Gltf {
  json: GLTF.IGLTF;
  /** A .glb's own buffer. */
  binary: Uint8Array | undefined;
  source: Source;
  /** The buffers that have been read, by index. */
  buffers: Map<number, Uint8Array>;
}

const GLB_MAGIC = 0x46546c67;
const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

const GEOMETRY_EXTENSIONS =
  /^(KHR_draco_mesh_compression|(EXT|KHR)_meshopt_compression|KHR_mesh_quantization|EXT_mesh_gpu_instancing|(EXT|KHR)_mesh_primitive_restart|KHR_accessor_float64)$/;
/** These change how a model looks, sounds or behaves, and never where its triangles are. */
const OTHER_CONCERNS =
  /material|texture|light|technique|shader|unlit|xmp|audio|metadata|features|animation|interactivity|physics|implicit_shapes|node_(visi|select|hover)|VRM|MSFT_lod/i;

const LISTS = [
  "accessors",
  "animations",
  "buffers",
  "bufferViews",
  "images",
  "materials",
  "meshes",
  "nodes",
  "scenes",
  "skins",
  "textures",
] as const;
type ListName = (typeof LISTS)[number];

/** The entry that an index in the file points to. */
export function entry<Name extends ListName>(
  json: GLTF.IGLTF,
  list: Name,
  index: number | undefined,
): NonNullable<GLTF.IGLTF[Name]>[number] {
  if (typeof index !== "number") {
    throw new SurefootError(`an index into its ${list} is ${JSON.stringify(index) ?? "missing"}, and must be a number`);
  }
  const found = json[list]?.[index];
  if (typeof found === "object" && found !== null) return found;
  throw new SurefootError(`it refers to ${list}[${index}], which it does not have`);
}

function checkVersion(version: unknown): void {
  if (/^2(\.\d+)*$/.test(String(version))) return;
  throw new SurefootError(`it is glTF version ${quote(String(version))}. Export it as glTF 2.0`);
}

function splitGlb(bytes: Uint8Array): { text: Uint8Array; binary: Uint8Array | undefined } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const need = (length: number): void => {
    if (length <= bytes.length) return;
    throw new SurefootError(`it is cut short: it has ${spell(bytes.length)} of its ${spell(length)} bytes`);
  };
  if (bytes.length < GLB_HEADER_BYTES) throw new SurefootError("it is cut short inside its header");
  checkVersion(view.getUint32(4, true));
  const length = view.getUint32(8, true);
  need(length);

  const chunks = new Map<number, Uint8Array>();
  for (let at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length && !chunks.has(BINARY_CHUNK); ) {
    const start = at + CHUNK_HEADER_BYTES;
    const type = view.getUint32(at + 4, true);
    at = start + view.getUint32(at, true);
    need(at);
    if (type === JSON_CHUNK || type === BINARY_CHUNK) chunks.set(type, bytes.subarray(start, at));
  }
  const text = chunks.get(JSON_CHUNK);
  if (!text) throw new SurefootError("it is damaged: it has no JSON chunk");
  return { text, binary: chunks.get(BINARY_CHUNK) };
}

function parseJson(bytes: Uint8Array): GLTF.IGLTF {
  const text = toUtf8(bytes);
  // Some exporters pad the chunk with zeros instead of spaces.
  const end = text.findLastIndex((byte) => byte > 0x20) + 1;
  try {
    return JSON.parse(decodeText(text.subarray(0, end)));
  } catch (cause) {
    throw new SurefootError(`its JSON is cut short or damaged (${(cause as Error).message.replace(/\s+/g, " ")})`);
  }
}

export function openGltf(source: Source): Gltf {
  const { bytes } = source;
  const isGlb = bytes.length >= 4 && new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true) === GLB_MAGIC;
  const { text, binary } = isGlb ? splitGlb(bytes) : { text: bytes, binary: undefined };
  const json = parseJson(text);
  if (!json?.asset?.version) throw new SurefootError('it is JSON, but not glTF: it has no "asset" with a "version"');
  checkVersion(json.asset.version);
  const { minVersion = "2.0" } = json.asset;
  if (Number.parseFloat(minVersion) > 2) {
    throw new SurefootError(`it needs a reader of glTF ${quote(String(minVersion))}. Export it as glTF 2.0`);
  }
  for (const list of LISTS) {
    if (!Array.isArray(json[list] ?? [])) throw new SurefootError(`its "${list}" is not a list`);
  }
  for (const name of json.extensionsRequired ?? []) {
    if (GEOMETRY_EXTENSIONS.test(name) || OTHER_CONCERNS.test(name)) continue;
    throw new SurefootError(`it requires the extension ${quote(name)}, which is not supported. Export it without`);
  }
  return { json, binary, source, buffers: new Map() };
}
