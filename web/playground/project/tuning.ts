/** What the panels can set. The run holds it, as commands; here it is read, compared, and written into a scenario. */

import type { Scenario } from "../../scenarios/index.ts";
import type { Engine, Simulation } from "../simulation/builds.ts";
import { withFittingVersion } from "./version.ts";
import { type View, viewOf } from "./view.ts";

export type Values = Record<string, number | boolean | string | null>;

const GROUPS = ["settings", "footing", "gravity", "crowd", "online", "camera"] as const;

export type Tuning = Record<(typeof GROUPS)[number], Values>;

/** Some of the values. */
export type Changes = Partial<Tuning>;

/** The user's latest values, wherever the timeline is. */
export function tuningOf(simulation: Simulation): Tuning {
  const tuning: Tuning = JSON.parse(simulation.tuning());
  // The wheel leaves digits that no one chose.
  tuning.camera.distance = Number(Number(tuning.camera.distance).toFixed(2));
  return tuning;
}

const starts = new WeakMap<Scenario, { tuning: Tuning; view: View }>();

/** The tuning and the view that a scenario starts with, by the simulation's own defaults. Its level is not built. */
export function startOf(engine: Engine, scenario: Scenario): { tuning: Tuning; view: View } {
  const known = starts.get(scenario);
  if (known) return known;
  const { version, settings, gravity, camera, characters, crowd, online, footing } = scenario;
  const simulation = new engine.Simulation();
  try {
    simulation.load(JSON.stringify({ version, settings, gravity, camera, footing, characters, online }), false);
    const tuning = { ...tuningOf(simulation), crowd: { count: crowd?.count ?? 0 } };
    const start = { tuning, view: viewOf(simulation) };
    starts.set(scenario, start);
    return start;
  } finally {
    simulation.free();
  }
}

function byGroup(make: (group: keyof Tuning) => Values): Tuning {
  return Object.fromEntries(GROUPS.map((group) => [group, make(group)])) as Tuning;
}

/** The values of `tuning` that pass a test, given the same value in `other`. */
function select(tuning: Changes, other: Changes, keep: (value: unknown, other: unknown) => boolean): Tuning {
  return byGroup((group) =>
    Object.fromEntries(
      Object.entries(tuning[group] ?? {}).filter(([name, value]) => keep(value, other[group]?.[name])),
    ),
  );
}

export function changesFrom(initial: Changes, present: Changes): Tuning {
  return select(present, initial, (value, before) => value !== before);
}

/** The values of `tuning` that `named` has too. */
export function only(tuning: Changes, named: Changes): Tuning {
  return select(tuning, named, (_, other) => other !== undefined);
}

export function without(tuning: Changes, named: Changes): Tuning {
  return select(tuning, named, (_, other) => other === undefined);
}

export function overlaid(tuning: Changes, changes: Changes): Tuning {
  return byGroup((group) => ({ ...tuning[group], ...changes[group] }));
}

/** Each value by itself, with its group and name. */
export function entriesOf(changes: Changes): { group: keyof Tuning; name: string; value: Values[string] }[] {
  return GROUPS.flatMap((group) =>
    Object.entries(changes[group] ?? {}).map(([name, value]) => ({ group, name, value })),
  );
}

/** Throws at the first value that is refused. */
export function applyTuning(simulation: Simulation, changes: Changes): void {
  // The capsule's sizes limit each other, so the settings go in together. JSON has no infinite number.
  const spelt = (_: string, value: unknown): unknown => (value === Number.POSITIVE_INFINITY ? "Infinity" : value);
  if (Object.keys(changes.settings ?? {}).length > 0) simulation.setSettings(JSON.stringify(changes.settings, spelt));
  for (const { group, name, value } of entriesOf(changes)) {
    if (group === "footing") simulation.setFootingStage(name, Boolean(value));
    if (group === "gravity") simulation.setGravityStrength(Number(value));
    if (group === "crowd") simulation.setCrowd(Number(value));
    if (group === "online") simulation.setLink(name, Number(value));
    if (group === "camera") simulation.setCameraSetting(name, Number(value));
  }
}

/** The scenario that starts as the present one has been tuned. */
export function withTuning(scenario: Scenario, changes: Changes): Scenario {
  const tuned: Record<string, unknown> = { ...scenario };
  for (const [key, values] of Object.entries(changes)) {
    if (Object.keys(values).length > 0) tuned[key] = { ...(tuned[key] as object), ...values };
  }
  // The first character takes every change, also where it has a value of its own.
  const [first, ...others] = scenario.characters ?? [];
  const overridden = Object.entries(changes.settings ?? {}).filter(([name]) => name in (first?.settings ?? {}));
  if (overridden.length > 0) {
    tuned.characters = [{ ...first, settings: { ...first.settings, ...Object.fromEntries(overridden) } }, ...others];
  }
  return withFittingVersion(tuned as unknown as Scenario);
}
