// Text as editors save it, brought to one encoding.
//
// A file without a byte-order mark does not say how it is encoded. Besides UTF-8, the manual promises two such kinds:
// UTF-16 and Windows-1252. A statistical detector cannot stand in for that rule. A level is nearly all digits, and
// from the few letters in its names a detector picks the wrong code page.

// Node 20's own TextDecoder reads Windows-1252 as Latin-1, which loses the euro sign, dashes and curly quotes.
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";

/** JSON and OBJ start with ASCII, so in UTF-16 every other byte is zero (RFC 4627, section 3). */
function unmarkedUtf16([a, b, c, d]: Uint8Array): string | undefined {
  if (a && b === 0 && c && d === 0) return "utf-16le";
  return a === 0 && b && c === 0 && d ? "utf-16be" : undefined;
}

/** The text as UTF-8 (or the 8-bit encoding that it already has), without a byte-order mark. */
export function toUtf8(bytes: Uint8Array): Uint8Array {
  const encoding = getBOMEncoding(bytes) ?? unmarkedUtf16(bytes);
  if (encoding === "utf-8") return bytes.subarray(3);
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

/** Reads UTF-8, or else the Western code page that older Windows programs write. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** A piece of the file, quoted and cut short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
