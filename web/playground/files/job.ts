/** Turns dropped files into a level or a rig. It touches no DOM, so it runs in a worker or without one. */

import { fromUint8Array as encodeBase64 } from "js-base64";
import { baseName, type Entry, findModels, listZip } from "../../lib/import/folder.ts";
import { identify } from "../../lib/import/identify.ts";
import { checkBytes } from "../../lib/import/limits.ts";
import { naming, open, resolveAmong } from "../../lib/import/open.ts";
import { type FileOptions, type Level, type ParsedRig, parseRig } from "../../lib/import.ts";
import { parseLevelNearOrigin } from "./origin.ts";

export interface Job {
  /** A `File` loses its folder on the way to a worker, so the path travels beside it. */
  files: { path: string; file: Blob }[];
  /** Which of several models to read. The default is the likeliest. */
  model?: string | undefined;
  /** The default is a rig if the model is mostly skinned. */
  as?: "level" | "rig" | undefined;
}

interface Found {
  name: string;
  model: string;
  /** The paths of all the models among the files. */
  models: string[];
}

export interface FoundLevel extends Found {
  level: Level;
}

export interface FoundRig extends Found {
  rig: ParsedRig;
  /** For a scenario file: base64 of the model, or of a zip of it and the companions that it used. */
  data: string;
}

export type Outcome = FoundLevel | FoundRig;

/** Enough of a file to tell what it is. */
const HEAD_BYTES = 4096;

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** The files, with each zip replaced by what it holds. A lone file may be a zip by any name. */
async function listEntries({ files }: Job): Promise<Entry[]> {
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

function looksLikeCharacter(bytes: Uint8Array, name: string): Promise<boolean> {
  return open(
    bytes,
    { name },
    async (source, format) =>
      format !== "obj" && (await import("../../lib/import/gltf/read-rig.ts")).isCharacter(source),
  );
}

async function readRig(
  model: Entry,
  bytes: Uint8Array,
  options: Omit<FileOptions, "resolve"> & { resolve(path: string): Promise<Uint8Array> },
): Promise<Pick<FoundRig, "rig" | "data">> {
  const used: Record<string, Uint8Array> = {};
  const resolve = async (path: string): Promise<Uint8Array> => {
    used[path] = await options.resolve(path);
    return used[path];
  };
  const rig = await parseRig(bytes, { ...options, resolve });
  if (Object.keys(used).length === 0) return { rig, data: encodeBase64(bytes) };
  const { zipSync } = await import("fflate/browser");
  const name = baseName(model.path).replace(/(\.gl(b|tf))?$/i, ".gltf");
  return { rig, data: encodeBase64(zipSync({ ...used, [name]: bytes })) };
}

export async function runJob(job: Job, onProgress: (share: number) => void): Promise<Outcome> {
  if (job.files.length === 0) throw new Error("There is no file to open. Drop a .glb, .gltf or .obj file.");
  const entries = await listEntries(job);
  const lone = job.files.length === 1 && entries[0]?.path === job.files[0].path;
  const candidates = lone ? entries : findModels(entries);
  const model = candidates.find(({ path }) => path === job.model) ?? candidates[0];
  if (!model) {
    const what = job.files.length === 1 ? baseName(job.files[0].path) : `these ${job.files.length} files`;
    throw new Error(`There is no .glb, .gltf or .obj file in ${what}.`);
  }

  const name = baseName(model.path);
  const found = { name, model: model.path, models: candidates.map(({ path }) => path) };
  const bytes = await naming(name, model.read);
  const options = { name, resolve: resolveAmong(entries, model), onProgress };
  const isRig = job.as ? job.as === "rig" : await looksLikeCharacter(bytes, name);
  if (isRig) return { ...found, ...(await readRig(model, bytes, options)) };
  return { ...found, level: await parseLevelNearOrigin(bytes, options) };
}
