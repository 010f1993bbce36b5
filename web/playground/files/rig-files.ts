/** The files of a dropped character: telling them from a level's, reading them, and packing them for a scenario. */

import { fromUint8Array as encodeBase64 } from "js-base64";
import { baseName, type Entry } from "../../lib/import/folder.ts";
import type { Contents } from "../../lib/import/gltf/figure.ts";
import { clipName, jointKey, stemOf } from "../../lib/import/names.ts";
import { naming, open, resolveAmong } from "../../lib/import/open.ts";
import { type ClipFile, type ParsedRig, parseRig } from "../../lib/import.ts";

export interface FoundRig {
  name: string;
  rig: ParsedRig;
  /** For a scenario file: base64 of the model, or of a zip of it, its files of clips and the companions that they used. */
  data: string;
}

/** A model file, and what it holds. */
export interface Model extends Contents {
  entry: Entry;
}

/** Where a packed character keeps its files of clips. The number is their order, which corrections rely on. */
const PACKED_CLIPS = /\/clips\/(\d{4})\/[^/]+$/;
/** The share of a file's bones that a character has if the file is of its clips: without a mesh, and with one. */
const LEAST_SHARED = { clips: 0.3, character: 0.8, level: Number.POSITIVE_INFINITY };

export async function survey(entry: Entry): Promise<Model> {
  const name = baseName(entry.path);
  const contents = await open<Contents>(await naming(name, entry.read), { name }, async (source, format) =>
    format === "obj"
      ? { kind: "level", clips: [], bones: [] }
      : (await import("../../lib/import/gltf/figure.ts")).surveyGltf(source),
  );
  return { ...contents, entry, ...(PACKED_CLIPS.test(entry.path) && { kind: "clips" }) };
}

/** A download with a skin for each clip has a model in every file. Those with a clip that is new are files of clips. */
function hasClipsFor(character: Model, { kind, entry, clips, bones }: Model): boolean {
  if (PACKED_CLIPS.test(entry.path)) return true;
  const own = new Set(character.bones.map(jointKey));
  const isShared = bones.filter((bone) => own.has(jointKey(bone))).length >= LEAST_SHARED[kind] * bones.length;
  const isNew = clips.some((clip) => !character.clips.includes(clipName(clip, entry.path)));
  return isShared && (kind === "clips" || (isNew && stemOf(entry.path) !== stemOf(character.entry.path)));
}

/** The models that hold clips for a character: those that it was packed with, and then the others by name. */
export function clipFilesFor(character: Model, models: Model[]): Model[] {
  const order = ({ entry: { path } }: Model): string => PACKED_CLIPS.exec(path)?.[1] ?? `file ${path}`;
  const files = models.filter((model) => model !== character && hasClipsFor(character, model));
  return files.sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

export async function readRig(
  model: Entry,
  clipFiles: Entry[],
  entries: Entry[],
  onProgress: (share: number) => void,
): Promise<FoundRig> {
  const packed: Record<string, Uint8Array> = {};
  const take = async (entry: Entry, folder: string): Promise<Required<ClipFile> & { bytes: Uint8Array }> => {
    const [name, find] = [baseName(entry.path), resolveAmong(entries, entry)];
    const bytes = await naming(name, entry.read);
    packed[`${folder}${stemOf(name)}.gltf`] = bytes;
    const resolve = async (path: string): Promise<Uint8Array> => {
      packed[folder + path] = await find(path);
      return packed[folder + path];
    };
    return { name, bytes, resolve };
  };
  const { name, bytes, resolve } = await take(model, "");
  const clips: ClipFile[] = [];
  for (const entry of clipFiles) clips.push(await take(entry, `clips/${String(clips.length).padStart(4, "0")}/`));
  const rig = await parseRig(bytes, { name, resolve, onProgress, clips });
  if (Object.keys(packed).length === 1) return { name, rig, data: encodeBase64(bytes) };
  const { zipSync } = await import("fflate/browser");
  return { name, rig, data: encodeBase64(zipSync(packed)) };
}
