// From a file to a rig.

import { SurefootError } from "../error.ts";
import { checkFileOptions, open } from "./open.ts";
import type { FileBytes, FileOptions, ParsedRig } from "./types.ts";

/**
 * Reads the skeleton, clips and skin of a glTF or GLB file, or of the model in a zip.
 *
 * Rejects with a `SurefootError` that names the file and the cause.
 */
export async function parseRig(bytes: FileBytes, options: FileOptions = {}): Promise<ParsedRig> {
  checkFileOptions(options, "parseRig");
  return open(bytes, options, async (source, format, warnings) => {
    if (format === "obj") throw new SurefootError("it is not glTF, and a character needs the skeleton that glTF holds");
    const { readGltfRig } = await import("./gltf/read-rig.ts");
    return { ...(await readGltfRig(source)), warnings };
  });
}
