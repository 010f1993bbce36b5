// Finds the bytes behind a glTF's URIs: in the file itself or among its companions, never on a network.

import { toUint8Array as decodeBase64 } from "js-base64";
import { SurefootError } from "../../error.ts";
import { baseName } from "../folder.ts";
import { describeStandIn } from "../identify.ts";
import { checkBytes } from "../limits.ts";
import { quote } from "../text.ts";
import { entry, type Gltf } from "./container.ts";

/** Each run of escapes by itself, so that a stray "%" in a name spoils nothing else. */
function percentDecode(uri: string): string {
  return uri.replace(/(%[0-9a-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      return run;
    }
  });
}

function readDataUri(uri: string): Uint8Array {
  const comma = uri.indexOf(",");
  const data = uri.slice(comma + 1);
  if (!/;base64$/i.test(uri.slice(0, comma))) {
    const text = data.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    return Uint8Array.from(text, (character) => character.charCodeAt(0));
  }
  try {
    return decodeBase64(percentDecode(data));
  } catch {
    throw new SurefootError("the base64 data in it is cut short or damaged");
  }
}

/** A path that stays relative even if `resolve` makes a URL of it. An exporter's absolute path gives its name. */
function relativePath(uri: string): string {
  // URL parsers drop control characters and read backslashes as slashes.
  const decoded = percentDecode(uri)
    .replace(/\p{Cc}/gu, "")
    .replaceAll("\\", "/")
    .trim();
  const path = /^(file:|[a-z]:\/|\/(?!\/))/i.test(decoded) ? baseName(decoded).trim() : decoded;
  if (/^([a-z][a-z0-9+.-]*:|\/\/)/i.test(path)) {
    throw new SurefootError(
      `it points to the URL ${quote(uri)}, and URLs are never fetched. Pack everything into one .glb file`,
    );
  }
  return path;
}

export async function readUri({ source }: Gltf, uri: string): Promise<Uint8Array> {
  if (/^data:/i.test(uri)) return readDataUri(uri);
  const path = relativePath(uri);
  const bytes = await source.companion(path).catch((cause: unknown) => {
    if (cause instanceof SurefootError) throw cause;
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new SurefootError(`its companion file ${quote(path)} is missing (${reason})`, { cause });
  });
  checkBytes(quote(path), bytes.length);
  const standIn = describeStandIn(bytes);
  if (standIn) throw new SurefootError(`its companion file ${quote(path)} is ${standIn}`);
  return bytes;
}

export async function readBuffer(gltf: Gltf, index: number): Promise<Uint8Array> {
  const { uri } = entry(gltf.json, "buffers", index);
  const bytes = gltf.buffers.get(index) ?? (typeof uri === "string" ? await readUri(gltf, uri) : gltf.binary);
  if (!bytes) throw new SurefootError(`buffers[${index}] has no data: neither a "uri" nor a binary chunk`);
  gltf.buffers.set(index, bytes);
  return bytes;
}

/** How a message calls a buffer. */
export function bufferName({ json }: Gltf, index: number): string {
  const { uri } = entry(json, "buffers", index);
  return uri && !/^data:/i.test(uri) ? `its companion file ${quote(percentDecode(uri))}` : `buffers[${index}]`;
}
