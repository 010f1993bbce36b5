/** The colliders of a scene's meshes. Each is built once, in slices, and serves every simulation of its wasm module. */

import { inSlices } from "../../lib/slices.ts";
import type { BuiltMesh } from "../../wasm/sim/surefoot.js";
import type { SceneMesh } from "../project/scene.ts";
import type { Engine, Simulation } from "./builds.ts";

export type Meshes = ReadonlyMap<string, SceneMesh> | undefined;

export class BuiltMeshes {
  #entries: { engine: Engine; mesh: SceneMesh; built: BuiltMesh }[] = [];

  /** How many triangles `build` would have to build. */
  lacking(engine: Engine, meshes: Meshes): number {
    const lacking = [...(meshes?.values() ?? [])].filter((mesh) => !this.#find(engine, mesh));
    return lacking.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  }

  /** `check` ends it by throwing. */
  async build(engine: Engine, meshes: Meshes, check: () => void): Promise<void> {
    for (const [name, mesh] of meshes ?? []) {
      if (this.#find(engine, mesh)) continue;
      const built = await inSlices(new engine.MeshJob(name, mesh.positions, mesh.indices), check);
      this.#entries.push({ engine, mesh, built });
    }
  }

  /** Gives a simulation other meshes: those of `to` that have been built. */
  swap(engine: Engine, simulation: Simulation, from: Meshes, to: Meshes): void {
    for (const name of from?.keys() ?? []) simulation.detachMesh(name);
    for (const [name, mesh] of to ?? []) {
      const built = this.#find(engine, mesh);
      if (built) simulation.attachMesh(name, built);
    }
  }

  /** Lets go of all the others. A simulation keeps those that it has attached. */
  keepOnly(engine: Engine, meshes: Meshes): void {
    const kept = new Set([...(meshes?.values() ?? [])].map((mesh) => this.#find(engine, mesh)));
    for (const { built } of this.#entries) if (!kept.has(built)) built.free();
    this.#entries = this.#entries.filter(({ built }) => kept.has(built));
  }

  #find(engine: Engine, mesh: SceneMesh): BuiltMesh | undefined {
    return this.#entries.find((entry) => entry.engine === engine && entry.mesh === mesh)?.built;
  }
}
