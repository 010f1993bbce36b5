/**
 * The text of a link: `VERSION/SEAL/BODY`. The seal gives the body's length and checksum, which tell a link that was
 * cut short from one that was altered, and show where it ends amid whatever a chat has stuck to it.
 */

import fnv1a from "@sindresorhus/fnv1a";
import { toUint8Array as decodeBase64, fromUint8Array as encodeBase64 } from "js-base64";
import { spell } from "../../lib/import/limits.ts";
import { altered, cutShort, newer, overLimit } from "./link-errors.ts";

const VERSION = 1;
/** Digits of base 36 for each half of the seal. */
const LENGTH_DIGITS = 4;
const CHECKSUM_DIGITS = 7;
/** Characters that are read. It is far above what is written, so that a later release may write more. */
const MAX_READ_LENGTH = 1_000_000;

/** What wrapping a line, escaping Markdown and offering a place to break a word put into a link. */
const INSERTED = /[\s\\\u00ad\u200b\u2060]/g;

/** 32-bit FNV-1a. Any change of one character changes it. */
function checksum(text: string): string {
  return fnv1a(text, { size: 32 }).toString(36).padStart(CHECKSUM_DIGITS, "0");
}

export function seal(body: string): string {
  return `${VERSION}/${body.length.toString(36).padStart(LENGTH_DIGITS, "0")}${checksum(body)}/${body}`;
}

/** Each app that a link passes through may percent-encode it once more. */
function mend(text: string): string {
  const decoded = text.replace(/%(?:25)*([0-7][0-9a-f])/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return decoded.replace(INSERTED, "");
}

/** The body, exactly as it was sealed. */
export function unseal(received: string): string {
  if (received.length > MAX_READ_LENGTH) throw overLimit(`it has more than ${spell(MAX_READ_LENGTH)} characters`);
  const text = mend(received);
  const version = /^[1-9]\d{0,3}(?=\/)/.exec(text)?.[0];
  if (Number(version) > VERSION) throw newer(String(version));
  const [header, length, sum] = /^1\/([0-9a-z]{4})([0-9a-z]{7})\//.exec(text) ?? [];
  if (!header) throw /^(1(\/[0-9a-z]{0,11})?)?…?$/.test(text) ? cutShort() : altered();
  const [rest, stated] = [text.slice(header.length), Number.parseInt(length, 36)];
  const body = rest.slice(0, stated);
  if (body.length === stated && checksum(body) === sum) return body;
  // A shorter body that matches the checksum is whole: it is the length that was changed.
  throw rest.replace(/…$/, "").length < stated && checksum(rest) !== sum ? cutShort() : altered();
}

/** The three digits of base64 that are written as a 9 and their place in this list. */
const ESCAPED = "9+/";

/** Bytes as letters and digits alone. Markdown and typography would act on base64url's `_` and `-`. */
export function toAlphanumeric(bytes: Uint8Array): string {
  return encodeBase64(bytes)
    .replace(/=+$/, "")
    .replace(/[9+/]/g, (digit) => `9${ESCAPED.indexOf(digit)}`);
}

export function fromAlphanumeric(text: string): Uint8Array {
  return decodeBase64(text.replace(/9([012])/g, (_, place: string) => ESCAPED[Number(place)]));
}
