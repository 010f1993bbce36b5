/** Reads a number as people type it, in any country's style, and never guesses between two meanings. */

/** A sign, whole digits that may be grouped by one separator, then a fraction after another, then an exponent. */
const DECIMAL = /^([+-]?)(\d*|[1-9]\d{0,2}([., '_])(?:\d{2,3}\3)*\d{3})(?:([.,])(\d*))?(e[+-]?\d+)?$/i;
/** One separator before three digits: it may mark the fraction, or the thousands. */
const EITHER_WAY = /^([+-]?[1-9]\d{0,2})([.,])(\d{3})$/;

export interface NumberStyle {
  /** It may be typed after the number. */
  unit?: string | undefined;
  /** The visitor's language. The page writes decimal points, so a point is in doubt only where it groups thousands. */
  locale?: string | undefined;
}

/** Folds full-width digits, thin spaces and typographic signs into plain ones. */
function plain(text: string): string {
  return text.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'").trim();
}

/** Every number that the text can mean: one if it is clear, two if it is ambiguous, none if it is no number. */
export function readingsOf(text: string, { unit = "", locale }: NumberStyle = {}): number[] {
  // Folded, 10² would read as 102.
  if (/\d\p{No}/u.test(text)) return [];
  const [whole, suffix] = [plain(text), plain(unit)];
  const typed = suffix && whole.endsWith(suffix) ? whole.slice(0, -suffix.length).trimEnd() : whole;
  if (/^\+?(∞|inf(inity)?)$/i.test(typed)) return [Number.POSITIVE_INFINITY];
  if (/^0(x[\da-f]+|b[01]+|o[0-7]+)$/i.test(typed)) return [Number(typed)];

  const [, head, separator, tail] = EITHER_WAY.exec(typed) ?? [];
  if (separator === "," || (separator === "." && (1e6).toLocaleString(locale).includes("."))) {
    return [Number(head + tail), Number(`${head}.${tail}`)];
  }
  const [, sign, digits = "", grouping, point, fraction = "", exponent = ""] = DECIMAL.exec(typed) ?? [];
  if (digits + fraction === "" || (grouping && grouping === point)) return [];
  const value = Number(`${sign}${digits.replace(/\D/g, "")}.${fraction}${exponent}`);
  return Number.isFinite(value) ? [value] : [];
}
