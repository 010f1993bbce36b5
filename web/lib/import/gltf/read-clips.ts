// Reads the animations of a glTF that holds clips for another file's model.

import { SurefootError } from "../../error.ts";
import { clipName } from "../names.ts";
import { transferClips } from "../transfer.ts";
import type { ParsedRig, RigJoint, Source } from "../types.ts";
import { AccessorReader } from "./accessors.ts";
import { animatedNodes, wantClips } from "./clips.ts";
import { entry, openGltf } from "./container.ts";
import { skeletonOf } from "./figure.ts";
import { placeAll } from "./scene.ts";

export async function readGltfClips(source: Source, model: RigJoint[], file?: string): Promise<ParsedRig["clips"]> {
  const gltf = openGltf(source);
  const animated = animatedNodes(gltf);
  if (animated.size === 0) throw new SurefootError("it has no animations that move a skeleton");
  const skinned = (gltf.json.skins ?? []).flatMap((_, skin) => entry(gltf.json, "skins", skin).joints ?? []);
  const { joints, jointOf } = skeletonOf(placeAll(gltf.json), new Set([...animated, ...skinned]));
  const reader = new AccessorReader(gltf);
  const clips = wantClips(gltf, reader, jointOf);
  await reader.read();
  const named = clips().map(({ name, tracks }) => ({ name: clipName(name, file), tracks }));
  return transferClips(
    named.filter(({ tracks }) => tracks.length > 0),
    joints,
    model,
    source.warn,
  );
}
