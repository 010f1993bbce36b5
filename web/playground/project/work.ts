/** A project's content at one moment: what is opened, saved, shared, and kept as a step to undo. */

import type { Scene } from "./scene.ts";
import type { Changes } from "./tuning.ts";
import type { View } from "./view.ts";

export interface Work {
  scene: Scene;
  /** Where it differs from the scenario's own. A recording holds all of it but the camera's. */
  tuning?: Changes | undefined;
  /** A run of this scene, as `Simulation.recording` gave it. */
  recording?: Uint8Array | undefined;
  /** Where the run stands. Without it, a recording plays from its start. */
  tick?: number | undefined;
  view?: View | undefined;
}

export function titleOf({ scenario, name }: Pick<Scene, "scenario" | "name">): string {
  return scenario.title || name;
}
