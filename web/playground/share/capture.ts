/** The playground as it is now, ready to be written to a link or a file. */

import type { Host, Simulation } from "../app/host.ts";
import { lighten, withUsedMeshes } from "./file.ts";
import type { Shared } from "./link.ts";
import { changesFrom, initialTuning, tuningOf, withTuning } from "./tuning.ts";

type Source = Pick<Host, "engine" | "simulation" | "scene">;

/** Metres from the start past which a run is worth keeping. Settling onto the floor is less. */
const PLAYED_DISTANCE = 0.5;

/** Whether the character goes anywhere in the run. Ticks that have not been replayed yet are taken to matter. */
export function hasBeenPlayed(simulation: Simulation): boolean {
  const feet = simulation.path(0, simulation.length, 1);
  if (feet.length / 3 <= simulation.length) return true;
  return feet.some((value, at) => Math.abs(value - feet[at % 3]) > PLAYED_DISTANCE);
}

/** A run holds its own tuning, so it goes with the scene as that was opened. Without one, the scene takes the tuning. */
export function capture({ engine, simulation, scene }: Source, withRun: boolean): Shared {
  const light = withUsedMeshes(lighten(scene));
  const changes = changesFrom(initialTuning(engine, light.scenario), tuningOf(simulation));
  const tuned = { ...light, scenario: withTuning(light.scenario, withRun ? { camera: changes.camera } : changes) };
  return withRun ? { scene: tuned, recording: simulation.recording(), tick: simulation.now } : { scene: tuned };
}
