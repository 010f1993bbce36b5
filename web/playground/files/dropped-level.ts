/** A dropped level in the playground: opens it, and opens it again for each change made to it. */

import type { Level } from "../../lib/import.ts";
import type { Character, Pick as Picked, Scenario, State } from "../../scenarios/index.ts";
import type { Host, SceneMesh, StagePoint } from "../app/host.ts";
import { CLEARANCE, feetAgainst } from "../math/placement.ts";
import { eulerToBasis } from "../math/vector.ts";
import { reopen } from "../share/tuning.ts";
import { type Fit, type FittedLevel, meshAlong, meshesOf, piecesOf } from "./level-meshes.ts";

type Spawn = Pick<Character, "position" | "yawDegrees">;

const CAPTION = "Your own level, read in this browser. Scale, up axis, start and aligning surfaces are under Open.";
const MAX_TITLE = 80;

export class DroppedLevel {
  readonly level: Level;
  readonly #host: Host;
  #fit: Fit;
  #meshes: ReadonlyMap<string, SceneMesh>;

  constructor(host: Host, { level, fit, meshes }: FittedLevel) {
    this.#host = host;
    this.level = level;
    this.#fit = fit;
    this.#meshes = meshes;
  }

  get fit(): Fit {
    return this.#fit;
  }

  /** Whether the scene is this level, edited or not. */
  get showing(): boolean {
    return [...this.#meshes].some(([name, mesh]) => this.#host.scene.meshes?.get(name) === mesh);
  }

  /** Replaces the scene. A dropped character stays. */
  async open(name: string): Promise<void> {
    const { rig } = this.#host.scene.scenario;
    const title = Array.from(name).slice(0, MAX_TITLE).join("");
    const pieces = piecesOf(this.#meshes);
    const scenario: Scenario = { version: 1, title, caption: CAPTION, pieces, ...(rig && { rig }) };
    await this.#host.open({ name, scenario, meshes: this.#meshes });
    await this.#findStart();
  }

  /** Keeps whatever else was added to the scene. The character stays where it is unless the level moves. */
  async refit(change: Partial<Fit>): Promise<void> {
    const { scene, simulation } = this.#host;
    const fit = { ...this.#fit, ...change };
    const moved = fit.scale !== this.#fit.scale || fit.up !== this.#fit.up;
    const { character }: State = JSON.parse(simulation.state());
    const own = meshesOf(this.level, fit);
    const others = [...(scene.meshes ?? [])].filter(([name]) => !this.#meshes.has(name));
    const scenario = { ...scene.scenario, pieces: piecesOf(own, scene.scenario.pieces) };
    await reopen(this.#host, { ...scene, scenario, meshes: new Map([...others, ...own]) });
    this.#fit = fit;
    this.#meshes = own;
    if (moved) await this.#findStart();
    else if (character.grounded && character.up[1] > 1 - 1e-3) await this.#startAt({ position: character.position });
  }

  /** Makes the surface under a click the start. False if there is none. */
  async placeAt({ x, y }: StagePoint): Promise<boolean> {
    const { simulation } = this.#host;
    const picked: Picked | null = JSON.parse(simulation.pick(x, y));
    if (!picked) return false;
    const { radius, height }: { radius: number; height: number } = JSON.parse(simulation.settings());
    const [, up] = eulerToBasis(this.#host.scene.scenario.gravity?.rotation);
    await this.#startAt({ position: feetAgainst(picked, { radius, height, up }) });
    return true;
  }

  /** Switches aligning on or off for the mesh under a click. False if there is none. */
  async toggleAt({ x, y }: StagePoint): Promise<boolean> {
    const { scene, simulation } = this.#host;
    const mesh = meshAlong(this.level, this.#fit, scene.scenario.pieces ?? [], simulation.ray(x, y));
    if (mesh !== undefined) await this.setAligning(mesh, !this.#fit.aligning.has(mesh));
    return mesh !== undefined;
  }

  setAligning(mesh: number, on: boolean): Promise<void> {
    const aligning = new Set(this.#fit.aligning);
    if (on) aligning.add(mesh);
    else aligning.delete(mesh);
    return this.refit({ aligning });
  }

  async #findStart(): Promise<void> {
    const { simulation } = this.#host;
    const found = simulation.findSpawn();
    const [minX, , minZ, maxX, maxY, maxZ] = simulation.bounds();
    const onTop: Spawn = { position: [(minX + maxX) / 2, maxY + CLEARANCE, (minZ + maxZ) / 2] };
    await this.#startAt(found ? { position: [found[0], found[1], found[2]], yawDegrees: found[3] } : onTop);
    // Turns the view the way that the character faces.
    this.#host.simulation.restart();
    if (found) return;
    this.#host.notify("This level has no walkable ground with room to stand. Check its scale and up axis under Open.");
  }

  #startAt(spawn: Spawn): Promise<void> {
    const { scene } = this.#host;
    const [hero, ...others] = scene.scenario.characters ?? [];
    const scenario = { ...scene.scenario, characters: [{ ...hero, ...spawn }, ...others] };
    return reopen(this.#host, { ...scene, scenario });
  }
}
