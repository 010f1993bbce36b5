/**
 * Keeps the open scene across a reload, and in the browser's history. The address holds it as a link where it fits,
 * and else names a draft in this browser's database.
 */

import type { Scenario } from "../../scenarios/index.ts";
import type { Host, Scene } from "../app/host.ts";
import { capture } from "./capture.ts";
import { writeLink } from "./link.ts";
import { LinkError } from "./link-errors.ts";

export const DRAFT_PARAMETER = "draft";
/** Older drafts are dropped, since each may hold a level of many megabytes. */
const MAX_DRAFTS = 8;

const VERSION = 1;
/** Two records a draft, so that an edit rewrites the scenario and leaves the megabytes alone. */
const [SCENES, BULK] = ["scenes", "bulk"];

interface Bulk {
  meshes: Scene["meshes"];
  rig: Scenario["rig"];
}

/** Runs requests in one transaction, and resolves once that has been committed. */
function transact<Result>(work: (scenes: IDBObjectStore, bulk: IDBObjectStore) => Result): Promise<Result> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("surefoot-drafts", VERSION);
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () => [SCENES, BULK].map((name) => opening.result.createObjectStore(name));
    opening.onsuccess = () => {
      const transaction = opening.result.transaction([SCENES, BULK], "readwrite");
      const result = work(transaction.objectStore(SCENES), transaction.objectStore(BULK));
      transaction.oncomplete = () => resolve(result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export async function loadDraft(id: string): Promise<Scene> {
  const found = await transact((scenes, bulk) => [scenes.get(id), bulk.get(id)]).catch(() => []);
  const [scene, bulk] = found.map((request) => request.result) as [Scene?, Bulk?];
  if (!scene || !bulk) {
    const reason = `Only the browser that made a draft has it, and keeps the last ${MAX_DRAFTS}.`;
    throw new Error(`This address names a draft that is not here. ${reason} To send a scene, use Share.`);
  }
  return { ...scene, meshes: bulk.meshes, scenario: { ...scene.scenario, ...(bulk.rig && { rig: bulk.rig }) } };
}

function sameBulk(a: Bulk, b: Bulk): boolean {
  const meshes = [...(a.meshes ?? [])];
  const alike = meshes.length === b.meshes?.size && meshes.every(([name, mesh]) => b.meshes?.get(name) === mesh);
  return alike && a.rig === b.rig;
}

/** Owns one entry of the history: the first save adds it, and later ones rewrite it. */
export class Keeper {
  #host: Host;
  #added = false;
  #draft: { id: string; bulk: Bulk } | undefined;
  #saving: Promise<void> = Promise.resolve();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Saves the scene as it is now. A failure is shown, never thrown. An embed keeps nothing. */
  save(): Promise<void> {
    const host = this.#host;
    const opened = host.scene;
    // A later scene has a save of its own, or an address of its own that must stay.
    const isCurrent = (): boolean => host.ownsPage && !host.signal.aborted && host.scene === opened;
    this.#saving = this.#saving
      .then(async () => {
        if (!isCurrent()) return;
        const fragment = await this.#fragmentOf(capture(host, false).scene);
        if (!isCurrent()) return;
        host.setFragment(fragment, this.#added ? "replace" : "push");
        this.#added = true;
      })
      .catch(() => host.notify("This browser would not store the scene, so a reload loses it. Share can save a file."));
    return this.#saving;
  }

  async #fragmentOf(scene: Scene): Promise<string> {
    try {
      // Packing a large level only to find it too large again would slow each edit.
      if (!this.#draft) return await writeLink({ scene });
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
    }
    return `${DRAFT_PARAMETER}=${await this.#store(scene)}`;
  }

  async #store({ meshes, scenario: { rig, ...scenario }, ...rest }: Scene): Promise<string> {
    const stored = this.#draft;
    // Ids sort by age. The random part keeps two tabs apart.
    const id = stored?.id ?? Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
    await transact((scenes, bulk) => {
      const listing = scenes.getAllKeys();
      listing.onsuccess = () => {
        const others = listing.result.filter((key) => key !== id);
        for (const old of others.slice(0, 1 - MAX_DRAFTS)) for (const store of [scenes, bulk]) store.delete(old);
        const intact = stored && listing.result.includes(id) && sameBulk(stored.bulk, { meshes, rig });
        if (!intact) bulk.put({ meshes, rig }, id);
        scenes.put({ ...rest, scenario }, id);
      };
    });
    this.#draft = { id, bulk: { meshes, rig } };
    return id;
  }
}
