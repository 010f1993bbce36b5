/** Numbers and names as people read them. */

/** `1:05.25` */
export function formatTime(seconds: number): string {
  const hundredths = Math.round(seconds * 100);
  const rest = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(hundredths / 6000)}:${rest}`;
}

/** A short duration in the unit that suits it. */
export function formatMilliseconds(milliseconds: number): string {
  const micro = milliseconds * 1000;
  return milliseconds < 1 ? `${micro.toFixed(micro < 10 ? 1 : 0)} µs` : `${milliseconds.toFixed(1)} ms`;
}

/** Fixed digits, and never a minus sign on zero. */
export function fixed(value: number, digits: number): string {
  const text = value.toFixed(digits);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

/** `maxSlopeDegrees` and `rigid-body` become `Max slope` and `Rigid body`. */
export function wordsOf(name: string): string {
  const words = name
    .replace(/Degrees$/, "")
    .replace(/[A-Z]/g, " $&")
    .replaceAll("-", " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
