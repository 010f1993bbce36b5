// Text as editors save it, brought to one encoding.

/** UTF-16 is known by its byte-order mark, or by the zero half of its first ASCII characters. */
function utf16Order(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  const [a, b, c, d] = bytes;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return "utf-16be";
  return undefined;
}

/** The text as UTF-8 (or the 8-bit encoding that it already has), without a byte-order mark. */
export function toUtf8(bytes: Uint8Array): Uint8Array {
  const order = utf16Order(bytes);
  if (order) return new TextEncoder().encode(new TextDecoder(order).decode(bytes));
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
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

/** Throws on text that is not base64. */
export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** A piece of the file, quoted and cut short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

/** A multiple of three, so that the pieces' encodings join, and few enough to pass as arguments. */
const BASE64_PIECE = 3 * 8192;

export function encodeBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += BASE64_PIECE) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + BASE64_PIECE)));
  }
  return text;
}
