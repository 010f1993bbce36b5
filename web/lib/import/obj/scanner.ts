// Splits an OBJ file into statements and words. It works on bytes: a string for each word would
// take several times the time, and the memory of a second copy of the file.

import { decodeText } from "../text.ts";

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const SLASH = 0x2f;
const ZERO = 0x30;
const BACKSLASH = 0x5c;

/** Up to this many digits a whole number and a power of ten are exact, so their quotient is right. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
/** No word of meaning is longer, and decoding a huge one would only waste time. */
const MAX_WORD_BYTES = 512;

const DECIMAL = /^[-+]?(\d+[.,]?\d*|[.,]\d+)([ed][-+]?\d+)?$/i;
/** How C libraries print values that are not finite. */
const NOT_FINITE = /^[-+]?(nan|inf|1\.#)/i;

export class Scanner {
  /** The offset of the next byte. */
  at = 0;
  line = 1;
  /** Whether a number was written as "1,5", as exporters do under some locales. */
  sawDecimalComma = false;
  readonly #bytes: Uint8Array;
  #wordStart = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get done(): boolean {
    return this.at >= this.#bytes.length;
  }

  /** Moves past the statement's next word. False when it has no more. */
  nextWord(): boolean {
    this.#skipBlanks();
    this.#wordStart = this.at;
    for (; ; this.at++) {
      const byte = this.#byte(this.at);
      if (byte > HASH && byte < BACKSLASH) continue;
      if (byte <= SPACE || this.#wideBlank() > 0 || this.#continuedAt(this.at) > 0) break;
      // The "#" in "1.#INF" starts no comment.
      if (byte === HASH && !this.#inWindowsNan()) break;
    }
    return this.at > this.#wordStart;
  }

  /** The last word, in lower case, if it is as short as a keyword that comes by the million. */
  keyword(): string {
    const length = this.at - this.#wordStart;
    const first = this.#byte(this.#wordStart);
    if (length > 2 || first < 0x41) return this.word().toLowerCase();
    if (length === 1) return String.fromCharCode(first | 0x20);
    return String.fromCharCode(first | 0x20, this.#byte(this.#wordStart + 1) | 0x20);
  }

  word(): string {
    const end = Math.min(this.at, this.#wordStart + MAX_WORD_BYTES);
    return decodeText(this.#bytes.subarray(this.#wordStart, end));
  }

  /** The last word as a number: NaN if it spells one that is not finite, undefined if it is none. */
  number(): number | undefined {
    let at = this.#wordStart;
    const sign = this.#byte(at);
    if (sign === MINUS || sign === PLUS) at++;
    let digits = 0;
    let whole = 0;
    let point = -1;
    for (; at < this.at; at++) {
      const byte = this.#byte(at);
      if (byte >= ZERO && byte <= ZERO + 9) {
        whole = whole * 10 + (byte - ZERO);
        digits++;
      } else if (byte === DOT && point < 0) point = digits;
      else return this.#unusualNumber();
    }
    if (digits === 0 || digits > EXACT_DIGITS) return this.#unusualNumber();
    const value = whole / POWERS_OF_TEN[point < 0 ? 0 : digits - point];
    return sign === MINUS ? -value : value;
  }

  /** The whole number before the last word's first "/", or undefined if there is none. */
  index(): number | undefined {
    let at = this.#wordStart;
    const sign = this.#byte(at);
    if (sign === MINUS || sign === PLUS) at++;
    const first = at;
    let value = 0;
    for (; at < this.at && this.#byte(at) !== SLASH; at++) {
      const digit = this.#byte(at) - ZERO;
      if (digit < 0 || digit > 9) return undefined;
      value = value * 10 + digit;
    }
    if (at === first) return undefined;
    return sign === MINUS ? -value : value;
  }

  /** The rest of the statement as a name, in which only a "#" after a blank starts a comment. */
  name(): string {
    this.#skipBlanks();
    this.#wordStart = this.at;
    this.#skipToComment();
    return this.word()
      .replace(/\s+\\\s+/g, " ")
      .trim();
  }

  /** Moves past what is left of the statement, its comment and its line end. */
  nextStatement(): void {
    if (this.#byte(this.at) !== HASH) this.#skipToComment();
    while (!this.#endsLine(this.at)) this.at++;
    this.#passLineEnd(this.at);
  }

  /** The end of the file reads as a line end. */
  #byte(at: number): number {
    return at < this.#bytes.length ? this.#bytes[at] : LF;
  }

  #endsLine(at: number): boolean {
    const byte = this.#byte(at);
    return byte === LF || byte === CR;
  }

  /** CR CR LF is what a second conversion to Windows line ends leaves. */
  #passLineEnd(at: number): void {
    const doubled = this.#byte(at + 1) === CR && this.#byte(at + 2) === LF;
    if (this.#byte(at) !== CR) this.at = at + 1;
    else this.at = at + (doubled ? 3 : this.#byte(at + 1) === LF ? 2 : 1);
    this.line++;
  }

  /** The offset of the line's end if a backslash at `at` continues the line, and otherwise 0. */
  #continuedAt(at: number): number {
    if (this.#byte(at) !== BACKSLASH) return 0;
    let end = at + 1;
    while (this.#byte(end) <= SPACE && !this.#endsLine(end)) end++;
    return this.#endsLine(end) ? end : 0;
  }

  /** The length of a no-break space (from a web page) or byte-order mark (from joined files) here. */
  #wideBlank(): number {
    const byte = this.#byte(this.at);
    if (byte === 0xc2) return this.#byte(this.at + 1) === 0xa0 ? 2 : 0;
    if (byte !== 0xef) return 0;
    return this.#byte(this.at + 1) === 0xbb && this.#byte(this.at + 2) === 0xbf ? 3 : 0;
  }

  #inWindowsNan(): boolean {
    const next = String.fromCharCode(this.#byte(this.at + 1), this.#byte(this.at + 2));
    return this.#byte(this.at - 1) === DOT && /^(IN|QN|SN)/.test(next);
  }

  #skipBlanks(): void {
    while (!this.#endsLine(this.at)) {
      const byte = this.#byte(this.at);
      if (byte <= SPACE) this.at++;
      else if (byte < BACKSLASH) return;
      else if (this.#wideBlank() > 0) this.at += this.#wideBlank();
      else if (this.#continuedAt(this.at) > 0) this.#passLineEnd(this.#continuedAt(this.at));
      else return;
    }
  }

  /** A backslash that ends a word is part of a Windows path here, and continues nothing. */
  #skipToComment(): void {
    while (!this.#endsLine(this.at)) {
      const afterBlank = this.#byte(this.at - 1) <= SPACE;
      if (afterBlank && this.#byte(this.at) === HASH) return;
      const end = afterBlank ? this.#continuedAt(this.at) : 0;
      if (end > 0) this.#passLineEnd(end);
      else this.at++;
    }
  }

  #unusualNumber(): number | undefined {
    if (this.at - this.#wordStart > MAX_WORD_BYTES) return undefined;
    const word = this.word();
    if (!DECIMAL.test(word)) return NOT_FINITE.test(word) ? Number.NaN : undefined;
    if (word.includes(",")) this.sawDecimalComma = true;
    return Number(word.replace(",", ".").replace(/d/i, "e"));
  }
}
