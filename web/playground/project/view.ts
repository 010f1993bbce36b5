/** Where the camera looks, and at whom. Its settings are tuning. */

import type { Info } from "../../scenarios/index.ts";
import type { Simulation } from "../simulation/builds.ts";

export interface View {
  /** Yaw and pitch, in radians. */
  angles?: number[] | undefined;
  /** The index of the character that is followed. */
  follow?: number | undefined;
  /** The point that the editor's view orbits in its place. */
  focus?: number[] | undefined;
}

export function viewOf(simulation: Simulation): View {
  const [yaw, pitch, follow, ...focus] = simulation.view();
  return { angles: [yaw, pitch], follow, focus: focus.length > 0 ? focus : undefined };
}

/** A character that is no longer there is not followed. */
export function applyView(simulation: Simulation, { angles, follow, focus }: View): void {
  if (follow && follow < (JSON.parse(simulation.info()) as Info).characters.length) simulation.follow(follow);
  if (focus) simulation.focus(focus[0], focus[1], focus[2]);
  if (angles) simulation.setViewAngles(angles[0], angles[1]);
  simulation.frame(0, 1);
}
