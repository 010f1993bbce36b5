/** Joins two sets of changes that were made to the same JSON: those typed in its text, and those made meanwhile. */

import { isRecord, own, sameJson } from "../share/json.ts";

/** Both have changed the value at `path`, and not alike. */
export class Conflict extends Error {
  readonly path: string;

  constructor(path: string) {
    super(`${path} has also been changed in another panel since this text was typed. Apply again to take the text's.`);
    this.path = path;
  }
}

/** What has become of a list: each old item as it is now, and the new items before each and after the last. */
interface Alignment {
  versions: unknown[];
  added: unknown[][];
}

function align(base: unknown[], changed: unknown[]): Alignment {
  const alignment: Alignment = { versions: [], added: [...base, undefined].map(() => []) };
  let [from, next] = [0, 0];
  const closeGap = (end: number, found: number): void => {
    const gap = changed.slice(next, found);
    // Where some were taken out, it cannot be told which of the others was edited: all count as new.
    const edited = gap.length >= end - from ? gap.splice(0, end - from) : [];
    for (let at = from; at < end; at++) alignment.versions[at] = edited[at - from];
    alignment.added[end] = gap;
    [from, next] = [end + 1, found + 1];
  };
  for (const [at, item] of base.entries()) {
    const found = changed.findIndex((other, place) => place >= next && sameJson(item, other));
    if (found < 0) continue;
    closeGap(at, found);
    alignment.versions[at] = item;
  }
  closeGap(base.length, changed.length);
  return alignment;
}

/** At a conflict it throws, or with `typedWins` takes what was typed. */
export function merge(base: unknown, typed: unknown, present: unknown, typedWins: boolean, path = ""): unknown {
  if (sameJson(base, typed)) return present;
  if (sameJson(base, present) || sameJson(typed, present)) return typed;
  if (isRecord(typed) && isRecord(present)) {
    const old = isRecord(base) ? base : {};
    const entries = Object.keys({ ...typed, ...present }).map((key) => [
      key,
      merge(own(old, key), own(typed, key), own(present, key), typedWins, path ? `${path}.${key}` : key),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  // A list of numbers is one value, such as a position.
  if (
    Array.isArray(typed) &&
    Array.isArray(present) &&
    [...typed, ...present].every((item) => typeof item === "object")
  ) {
    const old = Array.isArray(base) ? base : [];
    const [mine, theirs] = [align(old, typed), align(old, present)];
    const items = mine.added.flatMap((added, at) => [
      ...theirs.added[at],
      ...added,
      merge(old[at], mine.versions[at], theirs.versions[at], typedWins, `${path}[${at}]`),
    ]);
    return items.filter((item) => item !== undefined);
  }
  if (typedWins) return typed;
  throw new Conflict(path);
}
