// A set of files that came together (a folder, a zip, a multiple pick), and the models among them.

import { SurefootError } from "../error.ts";
import { checkBytes } from "./limits.ts";
import { decodeText, quote } from "./text.ts";

export interface Entry {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

/** Best first: a download often holds the same model in several formats. */
const MODEL_KINDS = [/\.(glb|vrm)$/i, /\.gltf$/i, /\.obj$/i];
/** Worth opening only to say what they are. */
const OTHER_MODELS = /\.(fbx|blend|dae|stl|ply|usd[acz]?|3ds|max|skp)$/i;
/** Finder's resource forks carry the names of the real files. */
const CLUTTER = /(^|\/)(__MACOSX|\.git)\/|(^|\/)\._/;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.normalize("NFC").split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts;
}

/** The entries that may be models, likeliest first. Failing those, one in a format that is not ours. */
export function findModels(entries: Entry[]): Entry[] {
  const real = entries.filter(({ path }) => !CLUTTER.test(path));
  const largestFirst = real.sort((a, b) => b.size - a.size || (a.path < b.path ? -1 : 1));
  const models = MODEL_KINDS.flatMap((kind) => largestFirst.filter(({ path }) => kind.test(path)));
  if (models.length > 0) return models;
  return largestFirst.filter(({ path }) => OTHER_MODELS.test(path)).slice(0, 1);
}

/**
 * The file that `model` means by `path`. Paths are matched as the file systems that made them
 * would: macOS decomposes accents and Windows ignores case. Files picked one by one have lost their
 * folders, so a name alone will do where only one file has it.
 */
export function findCompanion(entries: Entry[], model: Entry, path: string): Entry | undefined {
  const wanted = partsOf(`${model.path}/../${path}`).join("/");
  const forms = [
    (full: string): string => full,
    (full: string): string => full.toLowerCase(),
    (full: string): string => baseName(full).toLowerCase(),
  ];
  for (const form of forms) {
    const found = entries.filter((entry) => form(partsOf(entry.path).join("/")) === form(wanted));
    if (found.length === 1) return found[0];
  }
  return undefined;
}

/** macOS stores names as UTF-8 without saying so, and they then arrive one byte a character. */
function zipPath(name: string): string {
  const codes = Array.from(name, (character) => character.charCodeAt(0));
  const repaired = codes.every((code) => code < 256) ? decodeText(Uint8Array.from(codes)) : name;
  return repaired.replaceAll("\\", "/");
}

/** Lists a zip's files. Only those that are read get unpacked. */
export async function listZip(bytes: Uint8Array): Promise<Entry[]> {
  const { unzipSync } = await import("fflate/browser");
  const unzip = (filter: (name: string, size: number) => boolean): Record<string, Uint8Array> => {
    try {
      return unzipSync(bytes, { filter: (file) => filter(file.name, file.originalSize) });
    } catch (cause) {
      const reasons = "it is cut short, damaged, locked by a password or packed by a rare method";
      throw new SurefootError(`the zip cannot be unpacked: ${reasons}`, { cause });
    }
  };

  const entries: Entry[] = [];
  unzip((name, size) => {
    const path = zipPath(name);
    const read = async (): Promise<Uint8Array> => {
      checkBytes(`${quote(path)}, unpacked,`, size);
      return Object.values(unzip((other) => other === name))[0] as Uint8Array;
    };
    if (!path.endsWith("/")) entries.push({ path, size, read });
    return false;
  });
  return entries;
}
