/**
 * The difference between a built-in scenario and a changed one. Released links depend on what `applyPatch` does.
 *
 * A patch is `[value]` (replace), `[]` (remove), or an object. On an object, that holds a patch for each key that
 * changes. On a list it is `{ items }`: the new list as `[value]`, `[start, count]` of old items, and `[index, patch]`.
 */

import { isRecord, own, sameJson } from "./json.ts";

function shorter<T>(a: T, b: T): T {
  return JSON.stringify(a).length < JSON.stringify(b).length ? a : b;
}

export function makePatch(base: unknown, next: unknown): unknown {
  if (next === undefined) return [];
  if (Array.isArray(base) && Array.isArray(next)) return shorter<unknown>({ items: listSteps(base, next) }, [next]);
  if (!isRecord(base) || !isRecord(next)) return [next];
  const changed = Object.keys({ ...base, ...next }).filter((key) => !sameJson(own(base, key), own(next, key)));
  const patches = changed.map((key) => [key, makePatch(own(base, key), own(next, key))]);
  return shorter<unknown>(Object.fromEntries(patches), [next]);
}

function listSteps(base: unknown[], next: unknown[]): unknown[][] {
  const unused = new Set(base.keys());
  const sources = next.map((item) => {
    const source = [...unused].find((index) => sameJson(base[index], item));
    if (source !== undefined) unused.delete(source);
    return source;
  });
  const steps: unknown[][] = [];
  let following = 0;
  for (const [index, source] of sources.entries()) {
    const last = steps.at(-1);
    if (source === undefined) {
      // An edited item most likely stands where it stood: after the one before it.
      const edited = unused.delete(following);
      const step = [next[index]];
      steps.push(edited ? shorter([following, makePatch(base[following], next[index])], step) : step);
      if (edited) following++;
      continue;
    }
    if (typeof last?.[1] === "number" && source === following) last[1]++;
    else steps.push([source, 1]);
    following = source + 1;
  }
  return steps;
}

function malformed(): never {
  throw new TypeError("the patch does not fit its base");
}

export function applyPatch(base: unknown, patch: unknown): unknown {
  if (Array.isArray(patch)) return patch[0];
  if (!isRecord(patch)) malformed();
  if (Array.isArray(base)) return applySteps(base, patch.items);
  if (!isRecord(base)) malformed();
  const entries = Object.keys({ ...base, ...patch }).map((key) => [
    key,
    Object.hasOwn(patch, key) ? applyPatch(own(base, key), patch[key]) : base[key],
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function applySteps(base: unknown[], steps: unknown): unknown[] {
  if (!Array.isArray(steps)) malformed();
  const unused = new Set(base.keys());
  // Each old item serves once, so the result is never larger than the base and the patch together.
  const take = (index: number): unknown => (unused.delete(index) ? base[index] : malformed());
  const items: unknown[] = [];
  for (const step of steps) {
    if (!Array.isArray(step)) malformed();
    const [first, second] = step;
    if (step.length === 1) items.push(first);
    else if (typeof first !== "number") malformed();
    else if (typeof second !== "number") items.push(applyPatch(take(first), second) ?? malformed());
    else for (let offset = 0; offset < second; offset++) items.push(take(first + offset));
  }
  return items;
}
