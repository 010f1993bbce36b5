// A set of files that came together (a folder, a zip, a multiple pick), and the models among them.

import { SurefootError } from "../error.ts";
import { checkBytes } from "./limits.ts";
import { decodeText, quote } from "./text.ts";

export interface Entry {
  path: string;
  size: number;
  /** A zip gave the path in an unnamed code page, so only the ASCII in it can be trusted. */
  garbled?: boolean;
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
  const pattern = anySpellingOf(baseName(wanted));
  const alike = entries.filter((entry) => entry.garbled && pattern.test(baseName(entry.path)));
  return alike.length === 1 ? alike[0] : undefined;
}

/** Matches a name in any code page. In Shift JIS and its kin, a letter's second byte may read as ASCII. */
function anySpellingOf(name: string): RegExp {
  const literal = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\P{ASCII}+/gu, "\\P{ASCII}.*")}$`, "iu");
}

/** A name that is not marked as UTF-8 arrives one byte a character. From macOS it is UTF-8, and from Windows not. */
function zipPath(name: string): Pick<Entry, "path" | "garbled"> {
  const codes = Array.from(name, (character) => character.charCodeAt(0));
  const asBytes = codes.every((code) => code < 256);
  const repaired = asBytes ? decodeText(Uint8Array.from(codes)) : name;
  const garbled = asBytes && new TextEncoder().encode(repaired).length !== codes.length;
  return { path: repaired.replaceAll("\\", "/"), garbled };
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
    const { path, garbled } = zipPath(name);
    const read = async (): Promise<Uint8Array> => {
      checkBytes(`${quote(path)}, unpacked,`, size);
      return Object.values(unzip((other) => other === name))[0] as Uint8Array;
    };
    if (!path.endsWith("/")) entries.push({ path, garbled, size, read });
    return false;
  });
  return entries;
}
