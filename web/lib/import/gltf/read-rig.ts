// Reads the character in a glTF's scene: its skinned meshes, and the rigid ones that its joints carry.

import { SurefootError } from "../../error.ts";
import { vrmBones, vrmLimbs } from "../../vrm.ts";
import type { ParsedRig, RigMesh, Source } from "../types.ts";
import { AccessorReader } from "./accessors.ts";
import { type Anchor, Binding, type BoundSurface } from "./binding.ts";
import { wantClips } from "./clips.ts";
import { type Gltf, openGltf } from "./container.ts";
import { bonesOf, carrierOf, skeletonOf, worn } from "./figure.ts";
import {
  baseColorOf,
  MATERIAL_ATTRIBUTES,
  readImage,
  samplingOf,
  textureCoordinates,
  vertexColors,
} from "./material.ts";
import { invert, multiply } from "./matrix.ts";
import { type Surface, surfaceFinder } from "./primitive.ts";
import { checkDeclaredSize } from "./read-level.ts";
import { type PlacedNode, placeAll, placeMeshes } from "./scene.ts";
import { wantSkin } from "./skin.ts";

interface Piece extends BoundSurface {
  surface: Surface;
}

function join<T extends { set(part: ArrayLike<number>, at: number): void }>(
  kind: new (length: number) => T,
  parts: ArrayLike<number>[],
): T {
  const whole = new kind(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

async function mergePieces(gltf: Gltf, material: number | undefined, pieces: Piece[]): Promise<RigMesh> {
  const paint = baseColorOf(gltf, material);
  const each = (part: (piece: Piece) => ArrayLike<number>): ArrayLike<number>[] => pieces.map(part);
  let vertices = 0;
  const indices = each(({ surface }) => {
    const first = vertices;
    vertices += surface.vertexCount;
    return Uint32Array.from(surface.triangles(), (vertex) => first + vertex);
  });
  const positions = each((piece) => piece.positions);
  const joints = each((piece) => piece.joints);
  const weights = each((piece) => piece.weights);
  const colors = each(({ surface }) => vertexColors(surface, paint));
  const uvs = each(({ surface }) => textureCoordinates(surface, paint));
  const image = await readImage(gltf, paint);
  return {
    positions: join(Float32Array, positions),
    indices: join(Uint32Array, indices),
    joints: join(Uint16Array, joints),
    weights: join(Float32Array, weights),
    colors: join(Uint8Array, colors),
    ...(image && { texture: { image, uvs: join(Float32Array, uvs), ...samplingOf(gltf, paint) } }),
    ...(paint.alpha && { alpha: paint.alpha }),
  };
}

export async function readGltfRig(source: Source): Promise<Omit<ParsedRig, "warnings">> {
  const gltf = openGltf(source);
  const shown = placeMeshes(gltf);
  const bones = bonesOf(gltf, shown);
  if (shown.length === 0 && gltf.json.animations?.length) {
    throw new SurefootError("it has clips but no mesh. Give it in the clips option, with the model that it is for");
  }
  if (bones.size === 0) {
    throw new SurefootError("it has no skinned mesh and no animated parts. A character needs one or the other");
  }
  const nodes = worn(shown, bones);
  if (nodes.length < shown.length) source.warn("Left out meshes that do not move with the skeleton.");
  checkDeclaredSize(gltf, nodes);
  const everyNode = placeAll(gltf.json);
  const vrm = vrmBones(gltf.json.extensions);
  const { joints: skeleton, jointOf } = skeletonOf(everyNode, new Set([...bones, ...(vrm?.nodes.values() ?? [])]));

  const reader = new AccessorReader(gltf);
  const surfacesOf = surfaceFinder(gltf, reader, MATERIAL_ATTRIBUTES);
  const anchor = ({ index }: PlacedNode, inverseBind: Anchor["inverseBind"]): Anchor => ({
    joint: jointOf.get(index) as number,
    inverseBind,
  });
  const parts = nodes.map((placed) => {
    const { node, world } = placed;
    const skin = node.skin === undefined ? undefined : wantSkin(gltf, reader, node.skin, everyNode);
    const anchors = (): Anchor[] => {
      if (skin) return skin.joints.map((joint, place) => anchor(joint, skin.inverseBind(place)));
      const carrier = carrierOf(placed, bones) as PlacedNode;
      return [anchor(carrier, multiply(invert(carrier.world), world))];
    };
    return { rigid: !skin, surfaces: surfacesOf(node), anchors };
  });
  const clips = wantClips(gltf, reader, jointOf);
  await reader.read();

  const binding = new Binding(skeleton.length);
  const byMaterial = new Map<number | undefined, Piece[]>();
  // Skins go first, so that theirs are the matrices that the joints keep.
  for (const { surfaces, anchors } of parts.sort((a, b) => Number(a.rigid) - Number(b.rigid))) {
    for (const surface of surfaces) {
      const pieces = byMaterial.get(surface.primitive.material) ?? [];
      pieces.push({ surface, ...binding.bind(surface, anchors()) });
      byMaterial.set(surface.primitive.material, pieces);
    }
  }
  const meshes: RigMesh[] = [];
  for (const [material, pieces] of byMaterial) meshes.push(await mergePieces(gltf, material, pieces));

  const joints = skeleton.map((joint, place) => ({ ...joint, points: binding.points(place) }));
  const limbs = vrm && vrmLimbs(vrm, joints, (node) => jointOf.get(node));
  if (vrm && !limbs?.legs) source.warn("Its VRM bone map has no whole legs, so they are found from the skeleton.");
  return { joints, clips: clips(), ...limbs, meshes, inverseBinds: binding.inverseBinds() };
}
