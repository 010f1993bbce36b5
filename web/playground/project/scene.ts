/** A scenario with the files that were dropped into it. */

import type { Level, UpAxis } from "../../lib/import.ts";
import type { Scenario } from "../../scenarios/index.ts";
import type { Tagging } from "./level-tags.ts";

export interface Fit extends Tagging {
  scale: number;
  up: UpAxis;
}

/** A level as it was read, with the names of its meshes, and the choices made for it. */
export interface FittedLevel {
  level: Level;
  fit: Fit;
}

export interface SceneMesh {
  positions: Float32Array;
  indices: Uint32Array;
}

/** All that makes a scene. It is never changed in place: an edit opens a new one. */
export interface Scene {
  /** What `state.scenario` reports: a built-in scenario's name, or a file's. */
  readonly name: string;
  /** As at tick 0. Tuning is in the recording. */
  readonly scenario: Scenario;
  /** Meshes that pieces name, kept out of `scenario` because they are large. Compared by identity. */
  readonly meshes?: ReadonlyMap<string, SceneMesh>;
  /** The dropped level that some of `meshes` are made from. */
  readonly level?: FittedLevel;
  /** The built-in revision that this scene is, or was edited from, such as `half-pipe@1`. */
  readonly base?: string;
}
