// The names of joints and clips, as different exporters write them.

import { baseName } from "./folder.ts";

/** What exporters call a clip that nobody named. */
const UNTELLING = /^$|mixamo\.com|take ?\d+|layer ?\d+|^(armature\|?)?(action|animation|scene)[ ._\d]*$/i;

/** A file's name without its folders and its extension. */
export function stemOf(path: string): string {
  return baseName(path).replace(/\.\w+$/, "");
}

/** A clip's own name if it tells anything, and otherwise its file's. */
export function clipName(own: string, file: string | undefined): string {
  return file && UNTELLING.test(own) ? stemOf(file) : own;
}

/** A joint's name without what exporters change: a namespace such as "mixamorig:", case and punctuation. */
export function jointKey(name: string): string {
  return name.toLowerCase().replace(/^.*[:|]|^mixamorig\d*|[^\p{L}\p{N}]/gu, "");
}
