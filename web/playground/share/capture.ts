/** The playground as its user sees it, ready to be written to a link or a file. */

import type { Host } from "../app/host.ts";
import { changesFrom, startOf, tuningOf, type Values, withTuning } from "../project/tuning.ts";
import { type View, viewOf } from "../project/view.ts";
import type { Work } from "../project/work.ts";
import { seekTo } from "../simulation/session.ts";
import { lighten, withUsedMeshes } from "./file.ts";

/** The run paused at a tick, the run playing from its start, or the scene as tuned. */
export type Content = "moment" | "run" | "scene";

type Source = Pick<Host, "engine" | "simulation" | "scene">;

/** The camera's settings that every version of a scenario has a field for. The others go beside it. */
const WRITTEN = ["distance", "pivotHeight", "fieldOfViewDegrees"];

/** Finer than a pixel, and short to write. */
function rounded(numbers: number[] | undefined): number[] | undefined {
  return numbers?.map((number) => Number(number.toFixed(4)));
}

/** Where the view differs from the one that would open without it. */
function framing({ simulation }: Source, start: View, content: Content): View | undefined {
  const { angles, follow, focus } = viewOf(simulation);
  const turned = `${rounded(angles)}` !== `${rounded(start.angles)}` && !simulation.played;
  // A run that plays brings its own view, and a view from the middle of a run says nothing of the scene's start.
  const framed = content === "moment" || (content === "scene" && (turned || focus));
  if (!framed) return follow ? { follow } : undefined;
  return { angles: rounded(angles), follow: follow || undefined, focus: rounded(focus) };
}

/** The view is known only once a seek has arrived. */
export async function finishSeek({ simulation, project, signal }: Host): Promise<void> {
  if (project.tick !== Math.min(simulation.now, simulation.length)) await seekTo(simulation, project.tick, signal);
}

/** A run holds its own tuning, so it goes with the scene as that was opened. Without one, the scene takes the tuning. */
export function capture(source: Source, content: Content, tick = source.simulation.now): Work {
  const { engine, simulation, scene } = source;
  const start = startOf(engine, scene.scenario);
  const changes = changesFrom(start.tuning, tuningOf(simulation));
  const cameraValues = (written: boolean): Values =>
    Object.fromEntries(Object.entries(changes.camera).filter(([name]) => WRITTEN.includes(name) === written));
  const [camera, rest] = [cameraValues(true), cameraValues(false)];
  const light = withUsedMeshes(lighten(scene));
  return {
    scene: { ...light, scenario: withTuning(light.scenario, { ...(content === "scene" && changes), camera }) },
    tuning: Object.keys(rest).length > 0 ? { camera: rest } : undefined,
    view: framing(source, start.view, content),
    recording: content === "scene" ? undefined : simulation.recording(),
    tick: content === "moment" ? tick : undefined,
  };
}
