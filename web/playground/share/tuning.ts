/** What the panels have changed since a scene was opened. It lives in the run; here it is taken out and put elsewhere. */

import type { Readouts, Scenario } from "../../scenarios/index.ts";
import type { Engine, Host, OpenOptions, Scene, Simulation } from "../app/host.ts";

export type Values = Record<string, number | boolean | string | null>;

/** All that the panels can set, in groups. */
export interface Tuning {
  settings: Values;
  footing: Values;
  gravity: Values;
  crowd: Values;
  camera: Values;
}

export function tuningOf(simulation: Simulation): Tuning {
  const { footing, gravityStrength, crowd }: Readouts = JSON.parse(simulation.readouts());
  const { distance, fieldOfViewDegrees } = JSON.parse(simulation.cameraSettings());
  return {
    settings: JSON.parse(simulation.settings()),
    footing,
    gravity: { strength: gravityStrength },
    crowd: { count: crowd },
    camera: { distance: Number(distance.toFixed(2)), fieldOfViewDegrees },
  };
}

/** The tuning that a scenario starts with, by the simulation's own defaults. Its level is not built. */
export function initialTuning(engine: Engine, scenario: Scenario): Tuning {
  const { version, settings, gravity, camera, characters, crowd, footing } = scenario;
  const simulation = new engine.Simulation();
  try {
    simulation.load(JSON.stringify({ version, settings, gravity, camera, footing, characters }), false);
    return { ...tuningOf(simulation), crowd: { count: crowd?.count ?? 0 } };
  } finally {
    simulation.free();
  }
}

/** The values of `tuning` that pass a test, given the same value in `other`. */
function select(tuning: Tuning, other: Tuning, keep: (value: unknown, other: unknown) => boolean): Tuning {
  const group = (key: keyof Tuning): Values =>
    Object.fromEntries(Object.entries(tuning[key]).filter(([name, value]) => keep(value, other[key][name])));
  return {
    settings: group("settings"),
    footing: group("footing"),
    gravity: group("gravity"),
    crowd: group("crowd"),
    camera: group("camera"),
  };
}

export function changesFrom(initial: Tuning, present: Tuning): Tuning {
  return select(present, initial, (value, before) => value !== before);
}

/** The scenario that starts as the present one has been tuned. */
export function withTuning(scenario: Scenario, changes: Partial<Tuning>): Scenario {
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
  return tuned as unknown as Scenario;
}

/** Makes the changes again in a scene that has just been opened, but for those that the new scene sets anew. */
export function retune(simulation: Simulation, changes: Tuning, initialBefore: Tuning): void {
  const setAnew = changesFrom(initialBefore, tuningOf(simulation));
  const kept = select(changes, setAnew, (_, value) => value === undefined);
  let commands = [
    ...Object.entries(kept.settings).map(
      ([name, value]) =>
        () =>
          simulation.setSetting(name, JSON.stringify(value)),
    ),
    ...Object.entries(kept.footing).map(
      ([name, on]) =>
        () =>
          simulation.setFootingStage(name, Boolean(on)),
    ),
    ...Object.values(kept.gravity).map((strength) => () => simulation.setGravityStrength(Number(strength))),
    ...Object.values(kept.crowd).map((count) => () => simulation.setCrowd(Number(count))),
  ];
  // The capsule's sizes limit each other, so one that is refused at first may fit after the rest.
  for (let left = Number.POSITIVE_INFINITY; commands.length < left; ) {
    left = commands.length;
    commands = commands.filter(isRefused);
  }
}

/**
 * Opens a changed copy of the present scene in the same view. That begins a new run, so what was tuned in the old one
 * is tuned again. Rejects if it is refused or overtaken.
 */
export async function reopen(
  host: Host,
  scene: Scene,
  run: Pick<OpenOptions, "recording" | "tick"> = {},
): Promise<void> {
  const initial = initialTuning(host.engine, host.scene.scenario);
  const changes = changesFrom(initial, tuningOf(host.simulation));
  await host.open(scene, { ...run, keepCamera: true });
  if (host.scene !== scene) throw new Error("Another scene was opened meanwhile.");
  retune(host.simulation, changes, initial);
}

function isRefused(command: () => void): boolean {
  try {
    command();
    return false;
  } catch {
    return true;
  }
}
