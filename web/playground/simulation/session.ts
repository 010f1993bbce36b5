/** The open scene and the simulation that runs it. A change either succeeds whole or leaves both alone. */

import { inSlices } from "../../lib/slices.ts";
import type { Info, Readouts } from "../../scenarios/index.ts";
import { needsDynamics } from "../../scenarios/index.ts";
import type { Progress } from "../app/progress.ts";
import type { Scene } from "../project/scene.ts";
import { applyTuning, type Changes, entriesOf, tuningOf } from "../project/tuning.ts";
import { applyView, viewOf } from "../project/view.ts";
import type { Work } from "../project/work.ts";
import type { Engine, Simulation } from "./builds.ts";
import { type Build, loadEngine } from "./builds.ts";
import { BuiltMeshes } from "./built-meshes.ts";

export type SettingValue = number | boolean | string | null;

export interface OpenOptions extends Pick<Work, "recording" | "tick"> {
  /** For an edit of the present scene: the view stays, and so do the panels and the pause. */
  keepCamera?: boolean | undefined;
  /** For a change that the simulation's steps do not see, such as a rig: the view stays, and the run goes on. */
  keepRun?: boolean | undefined;
}

export interface SessionListener {
  /** `fresh` is false when the same scene goes on, edited or on another build. */
  onOpen(fresh: boolean): void;
  progress(label: string): Progress;
}

/**
 * Milliseconds of catching up between two chances for the browser to draw and listen. A seek that needs more waits for
 * a frame as well, so this is just short of the 50 ms that browsers count as a long task.
 */
const SEEK_SLICE = 48;
/** Milliseconds of each frame that go to tracing the paths of a change of tuning, until they are whole. */
const TRACE_SLICE = 10;
/** Steps between two looks at the clock. */
const SEEK_STEPS = 4;

/** Building fewer triangles than this is over before a notice could be read. */
const NOTICED_TRIANGLES = 50_000;

/** Moves towards a tick for one slice of time. True once it is there. */
export function seekForAWhile(simulation: Simulation, tick: number): boolean {
  const deadline = performance.now() + SEEK_SLICE;
  while (!simulation.seek(tick, SEEK_STEPS)) {
    if (performance.now() > deadline) return false;
  }
  return true;
}

/** Goes all the way to a tick, and lets the browser draw and listen on the way. */
export async function seekTo(simulation: Simulation, tick: number, signal: AbortSignal): Promise<void> {
  while (!seekForAWhile(simulation, tick)) {
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
  }
}

/** Works on the new and the old path for a part of a frame. True once both are whole. */
export function tracePathsForAWhile(simulation: Simulation): boolean {
  const deadline = performance.now() + TRACE_SLICE;
  while (!simulation.tracePaths(SEEK_STEPS)) {
    if (performance.now() > deadline) return false;
  }
  return true;
}

function lacksRigidBodies(error: unknown): boolean {
  return error instanceof Error && "needsDynamics" in error && error.needsDynamics === true;
}

export class Session {
  engine: Engine;
  simulation: Simulation;
  scene: Scene = { name: "", scenario: { version: 1 } };
  info: Info;
  /** The scene is only being searched for a start, and is neither to be played nor drawn. */
  searching = false;

  #build: Build = "sim";
  readonly #meshes = new BuiltMeshes();
  #listener: SessionListener;
  /** Counts openings, so that a slow one gives way to whatever came after it. */
  #turn = 0;

  constructor(engine: Engine, listener: SessionListener) {
    this.engine = engine;
    this.simulation = new engine.Simulation();
    this.info = JSON.parse(this.simulation.info());
    this.#listener = listener;
  }

  readouts(): Readouts {
    return JSON.parse(this.simulation.readouts());
  }

  settings(): Record<string, SettingValue> {
    return JSON.parse(this.simulation.settings());
  }

  /** False if a later opening overtook this one. */
  async open(scene: Scene, options: OpenOptions = {}): Promise<boolean> {
    const turn = ++this.#turn;
    const { keepCamera = false, recording } = options;
    if (options.keepRun) {
      this.engine.Simulation.check(JSON.stringify(scene.scenario));
      this.#opened(scene, false);
      return true;
    }
    const build = needsDynamics(scene.scenario) ? "dynamics" : keepCamera ? this.#build : "sim";
    const reloads = build === this.#build && !recording && !scene.scenario.recording;
    try {
      if (!(await (reloads ? this.#reload(scene, keepCamera, turn) : this.#replace(build, scene, options, turn))))
        return false;
    } catch (error) {
      if (build === "dynamics" || !lacksRigidBodies(error)) throw error;
      if (!(await this.#replace("dynamics", scene, options, turn))) return false;
    }
    this.#opened(scene, !keepCamera);
    return true;
  }

  /** Throws at a value that is refused. The rigid-body mover first moves the run to the build that has it. */
  async tune(changes: Changes): Promise<void> {
    try {
      applyTuning(this.simulation, changes);
    } catch (error) {
      if (this.#build === "dynamics" || !lacksRigidBodies(error)) throw error;
      if (await this.#moveToDynamics()) applyTuning(this.simulation, changes);
    }
  }

  /** For tuning that comes from another scene, which may have had a crowd or a taller character. */
  async tuneWhatFits(changes: Changes): Promise<void> {
    await this.tune(changes).catch(async () => {
      for (const { group, name, value } of entriesOf(changes)) {
        await this.tune({ [group]: { [name]: value } }).catch(() => {});
      }
    });
  }

  async findSpawn(signal: AbortSignal): Promise<Float64Array | undefined> {
    this.searching = true;
    try {
      return await inSlices(this.simulation.findSpawn(), () => signal.throwIfAborted());
    } finally {
      this.searching = false;
    }
  }

  /** Makes an opening that is under way give up. */
  abandon(): void {
    this.#turn++;
  }

  dispose(): void {
    this.abandon();
    this.#meshes.keepOnly(this.engine, undefined);
    this.simulation.free();
  }

  #opened(scene: Scene, fresh: boolean): void {
    this.scene = scene;
    this.#meshes.keepOnly(this.engine, scene.meshes);
    this.info = JSON.parse(this.simulation.info());
    this.#listener.onOpen(fresh);
  }

  /** The present scene plays on meanwhile. False if a later opening overtook this one. */
  async #buildMeshes(engine: Engine, { meshes }: Scene, turn: number): Promise<boolean> {
    const triangles = this.#meshes.lacking(engine, meshes);
    const label = `Building ${triangles.toLocaleString("en-US")} triangles`;
    const progress = triangles >= NOTICED_TRIANGLES ? this.#listener.progress(label) : undefined;
    try {
      await this.#meshes.build(engine, meshes, () => {
        if (turn !== this.#turn) throw new Error("overtaken");
      });
    } catch (error) {
      if (turn === this.#turn) throw error;
    } finally {
      progress?.done();
    }
    return turn === this.#turn;
  }

  /** Loads into the present simulation, whose meshes the renderer already has. */
  async #reload(scene: Scene, keepCamera: boolean, turn: number): Promise<boolean> {
    if (!(await this.#buildMeshes(this.engine, scene, turn))) return false;
    const { follow } = viewOf(this.simulation);
    try {
      this.#meshes.swap(this.engine, this.simulation, this.scene.meshes, scene.meshes);
      this.simulation.load(JSON.stringify(scene.scenario), keepCamera);
    } catch (error) {
      this.#meshes.swap(this.engine, this.simulation, scene.meshes, this.scene.meshes);
      throw error;
    }
    if (keepCamera) applyView(this.simulation, { follow });
    return true;
  }

  async #moveToDynamics(): Promise<boolean> {
    const turn = ++this.#turn;
    // The run goes on during the download, so it is read only afterwards.
    await this.#engineOf("dynamics");
    if (turn !== this.#turn) return false;
    const run = { recording: this.simulation.recording(), tick: this.simulation.now, keepCamera: true };
    if (!(await this.#replace("dynamics", this.scene, run, turn))) return false;
    this.#opened(this.scene, false);
    return true;
  }

  async #engineOf(build: Build): Promise<Engine> {
    const progress = build === "dynamics" ? this.#listener.progress("Loading rigid bodies") : undefined;
    try {
      return await loadEngine(build);
    } finally {
      progress?.done();
    }
  }

  /** Prepares another simulation beside the present one, and takes it only when all has gone well. */
  async #replace(build: Build, scene: Scene, options: OpenOptions, turn: number): Promise<boolean> {
    const engine = await this.#engineOf(build);
    if (!(await this.#buildMeshes(engine, scene, turn))) return false;
    let spare = new engine.Simulation();
    try {
      this.#meshes.swap(engine, spare, undefined, scene.meshes);
      spare.load(JSON.stringify(scene.scenario), false);
      if (options.recording) spare.loadRecording(options.recording);
      if (options.tick) await this.#catchUp(spare, Math.min(options.tick, spare.length), turn);
      if (turn !== this.#turn) return false;
      if (options.keepCamera) this.#copyCameraTo(spare);
      [this.simulation, spare] = [spare, this.simulation];
      this.engine = engine;
      this.#build = build;
      return true;
    } finally {
      spare.free();
    }
  }

  async #catchUp(simulation: Simulation, tick: number, turn: number): Promise<void> {
    if (seekForAWhile(simulation, tick)) return;
    const label = "Replaying the run";
    const progress = this.#listener.progress(label);
    try {
      while (turn === this.#turn && !seekForAWhile(simulation, tick)) {
        progress.update(label, simulation.now / tick);
        await new Promise((resolve) => setTimeout(resolve));
      }
    } finally {
      progress.done();
    }
  }

  #copyCameraTo(simulation: Simulation): void {
    applyTuning(simulation, { camera: tuningOf(this.simulation).camera });
    applyView(simulation, viewOf(this.simulation));
  }
}
