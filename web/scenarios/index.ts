// The built-in scenarios, and the types of the format and of what the simulation reports.
import type { Scenario, Settings } from "./scenario.generated.ts";

export type { Info, Lane, Pick, Readouts, Solver, State } from "./reports.generated.ts";
export type * from "./scenario.generated.ts";

export interface BuiltIn {
  name: string;
  title: string;
  /** The newest. Links name a revision, so a released file never changes: a change is the next revision's file. */
  revision: number;
}

export const BUILT_IN: readonly BuiltIn[] = [
  { name: "gravity-flip", title: "Gravity flip", revision: 2 },
  { name: "half-pipe", title: "Half-pipe", revision: 1 },
  { name: "tilt-world", title: "Tilt the world", revision: 2 },
  { name: "planets", title: "Planets", revision: 2 },
  { name: "obstacle-course", title: "Obstacle course", revision: 2 },
  { name: "parkour", title: "Parkour", revision: 1 },
  { name: "vehicles", title: "Vehicles", revision: 1 },
  { name: "online", title: "Online", revision: 1 },
  { name: "crowd", title: "Crowd", revision: 1 },
  { name: "stepping-stones", title: "Stepping stones", revision: 1 },
  { name: "crates", title: "Crates", revision: 1 },
  { name: "compare", title: "Three movers", revision: 2 },
];

const files = import.meta.glob<Scenario>("./built-in/*.json", { import: "default" });

/** A copy of a built-in scenario, by its name (`half-pipe`) or its name and revision (`half-pipe@1`). */
export async function loadBuiltIn(reference: string): Promise<Scenario> {
  const [, name = reference, revision] = /^(.*)@(\d+)$/.exec(reference) ?? [];
  const newest = BUILT_IN.find((entry) => entry.name === name);
  if (!newest) {
    const names = BUILT_IN.map((entry) => entry.name).join(", ");
    throw new Error(`There is no scenario named "${name.slice(0, 80)}". The built-in ones are ${names}.`);
  }
  const wanted = Number(revision ?? newest.revision);
  const load = files[`./built-in/${name}.${wanted}.json`];
  if (load) return structuredClone(await load());
  throw new Error(
    wanted > newest.revision
      ? `Revision ${wanted} of ${name} is from a newer version of surefoot; this one has up to ${newest.revision}.`
      : `There is no revision ${wanted} of ${name}.`,
  );
}

/** `half-pipe@1` for itself, and the newest revision for `half-pipe`. */
export function revisionOf(reference: string): string {
  const newest = BUILT_IN.find(({ name }) => name === reference);
  return newest ? `${reference}@${newest.revision}` : reference;
}

/** m/s², where a scenario names none. */
export const USUAL_GRAVITY = 9.81;

/**
 * Whether a scenario needs the build with rigid bodies. It may be unchecked JSON: naming its faults is left to the
 * simulation. A recording that switches mover is found only as it loads.
 */
export function needsDynamics(scenario: Scenario): boolean {
  const some = <T>(list: T[] | undefined, test: (item: T) => boolean): boolean =>
    Array.isArray(list) && list.some((item) => item != null && test(item));
  const rigid = (settings?: Settings): boolean => settings?.mover === "rigid-body";
  return (
    rigid(scenario?.settings) ||
    some(scenario?.pieces, (piece) => piece.mass != null) ||
    some(scenario?.characters, (character) => rigid(character.settings)) ||
    some(scenario?.actions, ({ effect }) => some((effect as { cycle?: Settings[] } | undefined)?.cycle, rigid))
  );
}
