// The base colour of a rig's surfaces. Looks are optional: what cannot be read is left plain.

import type { GLTF } from "@gltf-transform/core";
import type { RigMesh, TextureWrap } from "../types.ts";
import type { Attributes } from "./accessors.ts";
import { entry, type Gltf } from "./container.ts";
import type { Surface } from "./primitive.ts";
import { readBuffer, readUri } from "./resources.ts";

export const MATERIAL_ATTRIBUTES: Attributes = {
  COLOR_0: ["VEC3", "VEC4"],
  TEXCOORD_0: ["VEC2"],
  TEXCOORD_1: ["VEC2"],
};

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

interface BaseColor {
  factor: number[];
  texture: GLTF.ITextureInfo | undefined;
  alpha: RigMesh["alpha"];
}

const WRAPS: Record<number, TextureWrap> = { 33071: "clamp", 33648: "mirror" };
const NEAREST = 9728;

function alphaOf({ alphaMode, alphaCutoff }: GLTF.IMaterial = {}): RigMesh["alpha"] {
  if (alphaMode === "MASK") return { mode: "mask", cutoff: typeof alphaCutoff === "number" ? alphaCutoff : 0.5 };
  return alphaMode === "BLEND" ? { mode: "blend" } : undefined;
}

export function baseColorOf({ json }: Gltf, index: number | undefined): BaseColor {
  const material = json.materials?.[index ?? -1];
  const modern = material?.pbrMetallicRoughness;
  const legacy = material?.extensions?.KHR_materials_pbrSpecularGlossiness as
    | { diffuseFactor?: number[]; diffuseTexture?: GLTF.ITextureInfo }
    | undefined;
  return {
    factor: legacy?.diffuseFactor ?? modern?.baseColorFactor ?? [],
    texture: legacy?.diffuseTexture ?? modern?.baseColorTexture,
    alpha: alphaOf(material ?? {}),
  };
}

function toByte(share: number): number {
  return Math.round(255 * Math.min(Math.max(share, 0), 1));
}

function toSrgb(linear: number): number {
  return toByte(linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
}

export function vertexColors(surface: Surface, { factor, alpha }: BaseColor): Uint8Array {
  const own = surface.attribute("COLOR_0") ?? [];
  const width = own.length / surface.vertexCount;
  return new Uint8Array(surface.vertexCount * 4).map((_, at) => {
    const channel = at % 4;
    const value = (factor[channel] ?? 1) * (channel < width ? (own[(at >> 2) * width + channel] ?? 1) : 1);
    if (channel < 3) return toSrgb(value);
    return alpha ? toByte(value) : 255;
  });
}

/** How the texture is sampled, where that is not glTF's default. */
export function samplingOf(
  { json }: Gltf,
  { texture }: BaseColor,
): Pick<NonNullable<RigMesh["texture"]>, "wrap" | "nearest"> {
  const {
    wrapS = 0,
    wrapT = 0,
    magFilter,
  } = json.samplers?.[json.textures?.[texture?.index ?? -1]?.sampler ?? -1] ?? {};
  const [u, v] = [WRAPS[wrapS], WRAPS[wrapT]];
  return { ...((u || v) && { wrap: [u ?? "repeat", v ?? "repeat"] }), ...(magFilter === NEAREST && { nearest: true }) };
}

export function textureCoordinates(surface: Surface, { texture }: BaseColor): Float32Array {
  const transform = (texture?.extensions?.KHR_texture_transform ?? {}) as TextureTransform;
  const { offset = [], scale = [], rotation = 0, texCoord = texture?.texCoord ?? 0 } = transform;
  const stored = surface.attribute(`TEXCOORD_${texCoord}`) ?? [];
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return new Float32Array(surface.vertexCount * 2).map((_, at) => {
    const u = (stored[at & ~1] ?? 0) * (scale[0] ?? 1);
    const v = (stored[at | 1] ?? 0) * (scale[1] ?? 1);
    return (at % 2 === 0 ? cos * u + sin * v : cos * v - sin * u) + (offset[at % 2] ?? 0) || 0;
  });
}

/** A copy of the texture's image file. */
export async function readImage(gltf: Gltf, { texture }: BaseColor): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if (!texture) return undefined;
  try {
    const { source, extensions = {} } = entry(gltf.json, "textures", texture.index);
    const modern = (extensions.EXT_texture_webp ?? extensions.EXT_texture_avif) as { source?: number } | undefined;
    const { uri, bufferView } = entry(gltf.json, "images", source ?? modern?.source);
    if (uri !== undefined) return new Uint8Array(await readUri(gltf, uri));
    const { buffer, byteOffset = 0, byteLength } = entry(gltf.json, "bufferViews", bufferView);
    return new Uint8Array((await readBuffer(gltf, buffer)).subarray(byteOffset, byteOffset + byteLength));
  } catch {
    gltf.source.warn("A texture is missing or of an unsupported kind, so its surfaces are plain.");
    return undefined;
  }
}
