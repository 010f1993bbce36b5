/** Turns dropped files into a level, a rig or both. It touches no DOM, so it runs in a worker or without one. */

import { toUint8Array as decodeBase64 } from "js-base64";
import { baseName, type Entry, findModels, listZip } from "../../lib/import/folder.ts";
import { identify } from "../../lib/import/identify.ts";
import { checkBytes } from "../../lib/import/limits.ts";
import { boundingBox } from "../../lib/import/measure.ts";
import { stemOf } from "../../lib/import/names.ts";
import { naming, resolveAmong } from "../../lib/import/open.ts";
import type { Level } from "../../lib/import.ts";
import { parseLevelNearOrigin } from "./origin.ts";
import { clipFilesFor, type FoundRig, type Model, readRig, survey } from "./rig-files.ts";

export interface Job {
  /** A `File` loses its folder on the way to a worker, so the path travels beside it. */
  files: { path: string; file: Blob }[];
  /** Which of several models to read. The default is the likeliest. */
  model?: string | undefined;
  /** The default is a rig if the model mostly moves with a skeleton. */
  as?: "level" | "rig" | undefined;
  /** The scene's character, as a scenario holds it. Files that hold only clips are added to it. */
  worn?: { name: string; data: string } | undefined;
}

export interface FoundLevel {
  name: string;
  level: Level;
}

export interface Outcome {
  /** The file that was chosen, by name and by path. */
  name: string;
  model: string;
  /** The paths of all the models among the files. */
  models: string[];
  /** Whether that file has animations, and so may be a character. */
  animated: boolean;
  level?: FoundLevel | undefined;
  rig?: FoundRig | undefined;
}

/** The most models, and bytes of them, that are looked into for a character, its clips and a level. */
const MOST_SURVEYED = 200;
const MOST_SURVEYED_BYTES = 300e6;
/** Units. A narrower model that comes with a character is its sword or its hat, not a level. */
const NARROWEST_LEVEL = 4;
/** Enough of a file to tell what it is. */
const HEAD_BYTES = 4096;

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** The files, with each zip replaced by what it holds. A lone file may be a zip by any name. */
async function listEntries(files: Job["files"]): Promise<Entry[]> {
  const entries: Entry[] = [];
  const plain = files.map(({ path, file }): Entry => {
    const read = async (): Promise<Uint8Array> => {
      checkBytes(files.length > 1 ? `"${baseName(path)}"` : "it", file.size);
      return bytesOf(file);
    };
    return { path, size: file.size, read };
  });
  // A folder that has its model needs none of the archives that lie around in it.
  if (files.length > 1 && findModels(plain).length > 0) return plain;
  for (const [at, entry] of plain.entries()) {
    const { path, file } = files[at];
    const inside = await naming(baseName(path), async () => {
      if (files.length > 1 && !/\.zip$/i.test(path)) return undefined;
      const isZip = identify(await bytesOf(file.slice(0, HEAD_BYTES)), path) === "zip";
      return isZip ? listZip(await entry.read()) : undefined;
    });
    if (!inside) entries.push(entry);
    for (const held of inside ?? []) entries.push({ ...held, path: `${path}/${held.path}` });
  }
  return entries;
}

/** The files' entries, and the models among them, likeliest first. */
async function listModels(files: Job["files"]): Promise<{ entries: Entry[]; candidates: Entry[] }> {
  const entries = await listEntries(files);
  const lone = files.length === 1 && entries[0]?.path === files[0].path;
  const candidates = lone ? entries : findModels(entries);
  if (candidates.length > 0) return { entries, candidates };
  const what = files.length === 1 ? baseName(files[0].path) : `these ${files.length} files`;
  throw new Error(`There is no .glb, .gltf or .obj file in ${what}.`);
}

/** `first` must be readable. Any other that is not says so when it is chosen. */
async function surveyAll(first: Entry, candidates: Entry[]): Promise<Model[]> {
  const models = [await survey(first)];
  let bytes = 0;
  for (const entry of candidates.filter((other) => other !== first).slice(0, MOST_SURVEYED)) {
    if (bytes + entry.size > MOST_SURVEYED_BYTES) continue;
    bytes += entry.size;
    models.push(
      ...(await survey(entry).then(
        (model) => [model],
        () => [],
      )),
    );
  }
  return models;
}

async function readLevel({ entry }: Model, entries: Entry[], onProgress: (share: number) => void): Promise<FoundLevel> {
  const name = baseName(entry.path);
  const options = { name, resolve: resolveAmong(entries, entry), onProgress };
  return { name, level: await parseLevelNearOrigin(await naming(name, entry.read), options) };
}

/** The level that came with a character, if one did. The same character in another format is none. */
async function levelBeside(models: Model[], entries: Entry[]): Promise<FoundLevel | undefined> {
  const characters = models.filter(({ kind }) => kind !== "level").map(({ entry }) => stemOf(entry.path));
  const model = models.find(({ kind, entry }) => kind === "level" && !characters.includes(stemOf(entry.path)));
  const found = model && (await readLevel(model, entries, () => {}));
  const { min, max } = boundingBox(found?.level.positions ?? new Float32Array(3));
  return max.some((high, axis) => high - min[axis] >= NARROWEST_LEVEL) ? found : undefined;
}

/** The scene's character with more clips. */
async function dress(
  { worn }: Job,
  clips: Model[],
  entries: Entry[],
  onProgress: (share: number) => void,
): Promise<FoundRig> {
  const name = baseName(clips[0].entry.path);
  if (!worn) throw new Error(`${name} has clips but no model. Drop it together with its model, or after it.`);
  const own = await listModels([
    { path: worn.name, file: new Blob([decodeBase64(worn.data) as Uint8Array<ArrayBuffer>]) },
  ]);
  const models = await surveyAll(own.candidates[0], own.candidates);
  const character = models.find(({ kind }) => kind !== "clips") ?? models[0];
  const files = [...clipFilesFor(character, models), ...clips].map(({ entry }) => entry);
  return { ...(await readRig(character.entry, files, [...own.entries, ...entries], onProgress)), name: worn.name };
}

export async function runJob(job: Job, onProgress: (share: number) => void): Promise<Outcome> {
  if (job.files.length === 0) throw new Error("There is no file to open. Drop a .glb, .gltf or .obj file.");
  const { entries, candidates } = await listModels(job.files);
  const models = await surveyAll(candidates.find(({ path }) => path === job.model) ?? candidates[0], candidates);
  const chosen = models.find(({ kind }) => kind !== "clips");
  const { entry, clips } = chosen ?? models[0];
  const found = { name: baseName(entry.path), model: entry.path, animated: clips.length > 0 };
  if (!chosen) return { ...found, models: [], rig: await dress(job, models, entries, onProgress) };

  // What the user chose opens alone. Otherwise a level and a character that came together both do.
  const isRig = job.as ? job.as === "rig" : chosen.kind === "character";
  const others = job.model || job.as ? [] : models;
  const character = isRig ? chosen : others.find(({ kind }) => kind === "character");
  const clipFiles = character ? clipFilesFor(character, models) : [];
  const rig =
    character &&
    (await readRig(
      character.entry,
      clipFiles.map((file) => file.entry),
      entries,
      onProgress,
    ));
  const strays = models.filter((model) => model.kind === "clips" && !clipFiles.includes(model));
  rig?.rig.warnings.push(
    ...strays.map((stray) => `Left out ${baseName(stray.entry.path)}: its clips are for another skeleton.`),
  );
  const level = isRig ? await levelBeside(others, entries) : await readLevel(chosen, entries, onProgress);
  const isClips = (path: string): boolean =>
    models.some((model) => model.kind === "clips" && model.entry.path === path);
  return { ...found, models: candidates.map(({ path }) => path).filter((path) => !isClips(path)), rig, level };
}
