// From files to a rig.

import { invalid } from "../arguments.ts";
import { SurefootError } from "../error.ts";
import type { Format } from "./identify.ts";
import { checkCount } from "./limits.ts";
import { clipName } from "./names.ts";
import { checkFileOptions, open } from "./open.ts";
import type { ClipFile, FileBytes, ParsedRig, RigOptions } from "./types.ts";

function checkGltf(format: Format): void {
  if (format === "obj") throw new SurefootError("it is not glTF, and a character needs the skeleton that glTF holds");
}

function clipFiles({ clips = [] }: RigOptions): ClipFile[] {
  if (!Array.isArray(clips)) throw invalid("clips", "an array of files' bytes, or of { bytes, name, resolve }");
  return Array.from(clips, (file) => {
    if (typeof file !== "object" || file === null || !("bytes" in file)) return { bytes: file };
    checkFileOptions(file, "a file of clips", "bytes");
    return file;
  });
}

async function addClips(rig: ParsedRig, { bytes, name, resolve }: ClipFile, place: number): Promise<void> {
  const options = { name: name ?? `clips[${place}]`, ...(resolve && { resolve }) };
  await open(bytes, options, async (source, format, warnings) => {
    checkGltf(format);
    const { readGltfClips } = await import("./gltf/read-clips.ts");
    rig.clips.push(...(await readGltfClips(source, rig.joints, name)));
    checkCount(
      "keyframes",
      rig.clips.flatMap(({ tracks }) => tracks).reduce((sum, { times }) => sum + times.length, 0),
    );
    rig.warnings.push(...warnings.map((warning) => `${options.name}: ${warning}`));
  });
}

/**
 * Reads the skeleton, clips and skin of a glTF, GLB or VRM file, or of the model in a zip.
 *
 * Rejects with a `SurefootError` that names the file and the cause.
 */
export async function parseRig(bytes: FileBytes, options: RigOptions = {}): Promise<ParsedRig> {
  checkFileOptions(options, "parseRig", "clips");
  const files = clipFiles(options);
  const rig = await open(bytes, options, async (source, format, warnings) => {
    checkGltf(format);
    const { readGltfRig } = await import("./gltf/read-rig.ts");
    return { ...(await readGltfRig(source)), warnings };
  });
  // Where each clip comes in a file of its own, the model's file is named for its clip too.
  if (files.length > 0 && rig.clips.length === 1) rig.clips[0].name = clipName(rig.clips[0].name, options.name);
  for (const [place, file] of files.entries()) await addClips(rig, file, place);
  return rig;
}
