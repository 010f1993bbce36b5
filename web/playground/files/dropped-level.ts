/** A dropped level in the playground: the project that it begins, and each change that is made to it. */

import type { Level } from "../../lib/import.ts";
import type { Character, Pick as Picked, Scenario } from "../../scenarios/index.ts";
import type { Host, Scene, StagePoint } from "../app/host.ts";
import { CLEARANCE, feetAgainst } from "../math/placement.ts";
import { eulerToBasis } from "../math/vector.ts";
import { AS_READ } from "../project/level.ts";
import { withLevel } from "../project/level-pieces.ts";
import type { Tag } from "../project/level-tags.ts";
import type { Trial } from "../project/project.ts";
import type { Fit } from "../project/scene.ts";
import { levelIn } from "./level-in-scene.ts";
import { meshAlong } from "./mesh-along.ts";

type Spawn = Pick<Character, "position" | "yawDegrees">;

const CAPTION = "Your own level, read in this browser. Scale, up axis, start and surface tags are under Open.";
const NO_GROUND = "This level has no walkable ground with room to stand. Check its scale and up axis under Open.";
const MAX_TITLE = 80;

function startingAt(scene: Scene, spawn: Spawn): Scene {
  const [hero, ...others] = scene.scenario.characters ?? [];
  return { ...scene, scenario: { ...scene.scenario, characters: [{ ...hero, ...spawn }, ...others] } };
}

export class DroppedLevel {
  readonly level: Level;
  readonly #host: Host;
  #hasGround = true;

  constructor(host: Host, level: Level) {
    this.#host = host;
    this.level = level;
  }

  get fit(): Fit {
    return levelIn(this.#host.scene)?.fit ?? AS_READ;
  }

  /** Begins a project. A dropped character and the tuning go along. */
  async open(name: string): Promise<void> {
    await this.#host.project.begin(`Open ${name}`, async ({ scenario: { rig } }, trial) => {
      const title = Array.from(name).slice(0, MAX_TITLE).join("");
      const scenario: Scenario = { version: 1, title, caption: CAPTION, ...(rig && { rig }) };
      return {
        scene: await this.#withStart(withLevel({ name, scenario }, { level: this.level, fit: AS_READ }), trial),
      };
    });
    if (!this.#hasGround) this.#host.notify(NO_GROUND);
  }

  /** Resizes or turns the level, and finds a start on it. Whatever else was added to the scene stays. */
  async refit(change: Partial<Fit>): Promise<void> {
    const before = this.#host.scene;
    await this.#host.project.edit("up" in change ? "Up axis" : "Scale", (scene, trial) => {
      const fit = { ...this.fit, ...change };
      if (fit.scale === this.fit.scale && fit.up === this.fit.up) return scene;
      return this.#withStart(withLevel(scene, { level: this.level, fit }), trial);
    });
    if (this.#host.scene === before) return;
    // Turns the view the way that the character faces.
    this.#host.simulation.restart();
    if (!this.#hasGround) this.#host.notify(NO_GROUND);
  }

  /** Makes the surface under a click the start. False if there is none. */
  async placeAt({ x, y }: StagePoint): Promise<boolean> {
    const { simulation, project } = this.#host;
    const picked: Picked | null = JSON.parse(simulation.pick(x, y));
    if (!picked) return false;
    const [radius, height] = [project.tuning.settings.radius, project.tuning.settings.height].map(Number);
    const [, up] = eulerToBasis(this.#host.scene.scenario.gravity?.rotation);
    await project.edit("Start", (scene) =>
      startingAt(scene, { position: feetAgainst(picked, { radius, height, up }) }),
    );
    return true;
  }

  /** Switches a tag on or off for the mesh under a click. False if there is none. */
  async toggleAt({ x, y }: StagePoint, tag: Tag): Promise<boolean> {
    const { scene, simulation } = this.#host;
    const mesh = meshAlong(this.level, this.fit, scene.scenario.pieces ?? [], simulation.ray(x, y));
    if (mesh !== undefined) await this.setTag(mesh, tag, !this.fit[tag].has(mesh));
    return mesh !== undefined;
  }

  setTag(mesh: number, tag: Tag, on: boolean): Promise<void> {
    return this.#host.project.edit(`Tag ${this.level.meshes[mesh].name}`, (scene) => {
      const meshes = new Set(this.fit[tag]);
      if (on) meshes.add(mesh);
      else meshes.delete(mesh);
      return withLevel(scene, { level: this.level, fit: { ...this.fit, [tag]: meshes } });
    });
  }

  async #withStart(scene: Scene, trial: Trial): Promise<Scene> {
    await trial(scene);
    const found = await this.#host.findSpawn();
    const [minX, , minZ, maxX, maxY, maxZ] = this.#host.simulation.bounds();
    const onTop: Spawn = { position: [(minX + maxX) / 2, maxY + CLEARANCE, (minZ + maxZ) / 2] };
    this.#hasGround = Boolean(found);
    return startingAt(scene, found ? { position: [found[0], found[1], found[2]], yawDegrees: found[3] } : onTop);
  }
}
