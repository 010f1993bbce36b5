/** Version 1 of a project as the browser stores it. Released projects depend on what `fromStored` does. */

import type { Level, UpAxis } from "../../lib/import.ts";
import type { Scenario } from "../../scenarios/index.ts";
import { withLevelMeshes, withoutLevelMeshes } from "./level.ts";
import { byTag, type Tag } from "./level-tags.ts";
import type { SceneMesh } from "./scene.ts";
import type { Changes } from "./tuning.ts";
import type { Work } from "./work.ts";

const VERSION = 1;

/** What a change rewrites. */
export interface StoredScene {
  version: number;
  /** Counts the saves, from 1. */
  revision: number;
  /** Milliseconds since 1970. */
  savedAt: number;
  name: string;
  base: string | undefined;
  /** The `data` of its rig is among the files, and empty here. */
  scenario: Scenario;
  /** A tag that is missing, as all but `aligning` are in the oldest projects, is on no mesh. */
  fit: ({ scale: number; up: UpAxis } & Partial<Record<Tag, number[]>>) | undefined;
  tuning: Changes;
}

/** The megabytes, which are written only when they change. */
export interface StoredFiles {
  /** As it was read, before any scale or tag. */
  level: Level | undefined;
  meshes: [string, SceneMesh][];
  rig: string | undefined;
}

/** What play rewrites. */
export type StoredRun = Pick<Work, "recording" | "tick" | "view">;

export interface Stored {
  scene: StoredScene;
  files: StoredFiles;
  run: StoredRun | undefined;
}

export function toStored({ scene, tuning = {}, recording, tick, view }: Work, revision: number): Stored {
  const { name, base, scenario, level, meshes = [] } = withoutLevelMeshes(scene);
  const { rig } = scenario;
  return {
    scene: {
      version: VERSION,
      revision,
      savedAt: Date.now(),
      name,
      base,
      scenario: rig ? { ...scenario, rig: { ...rig, data: "" } } : scenario,
      fit: level && { ...level.fit, ...byTag((tag) => [...level.fit[tag]]) },
      tuning,
    },
    files: { level: level?.level, meshes: [...meshes], rig: rig?.data },
    run: { recording, tick, view },
  };
}

export function fromStored({ scene, files, run }: Stored): Work {
  const { version, name, base, scenario, fit, tuning } = scene;
  if (version > VERSION) {
    throw new Error(`This project was saved by a newer version of surefoot (project format ${version}).`);
  }
  const rig = scenario.rig && { ...scenario.rig, data: files.rig ?? "" };
  const level = fit && files.level && { level: files.level, fit: { ...fit, ...byTag((tag) => new Set(fit[tag])) } };
  const meshes = new Map(files.meshes);
  return {
    ...run,
    tuning,
    scene: withLevelMeshes({ name, base, scenario: rig ? { ...scenario, rig } : scenario, meshes, level }),
  };
}

export function sameFiles(a: StoredFiles, b: StoredFiles): boolean {
  const alike = ([name, mesh]: [string, SceneMesh], at: number): boolean =>
    b.meshes[at][0] === name && b.meshes[at][1] === mesh;
  return a.level === b.level && a.rig === b.rig && a.meshes.length === b.meshes.length && a.meshes.every(alike);
}
