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
/** The stores' names are part of the stored format. */
const [SCENES, LARGE_DATA] = ["scenes", "bulk"];

interface LargeData {
  meshes: Scene["meshes"];
  rig: Scenario["rig"];
}

/** Runs requests in one transaction, and resolves once that has been committed. */
function transact<Result>(work: (scenes: IDBObjectStore, largeData: IDBObjectStore) => Result): Promise<Result> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("surefoot-drafts", VERSION);
    opening.onerror = () => reject(opening.error);
    opening.onupgradeneeded = () => [SCENES, LARGE_DATA].map((name) => opening.result.createObjectStore(name));
    opening.onsuccess = () => {
      const transaction = opening.result.transaction([SCENES, LARGE_DATA], "readwrite");
      const result = work(transaction.objectStore(SCENES), transaction.objectStore(LARGE_DATA));
      transaction.oncomplete = () => resolve(result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export async function loadDraft(id: string): Promise<Scene> {
  const found = await transact((scenes, largeData) => [scenes.get(id), largeData.get(id)]).catch(() => []);
  const [scene, largeData] = found.map((request) => request.result) as [Scene?, LargeData?];
  if (!scene || !largeData) {
    const reason = `Only the browser that made a draft has it, and keeps the last ${MAX_DRAFTS}.`;
    throw new Error(`This address names a draft that is not here. ${reason} To send a scene, use Share.`);
  }
  return {
    ...scene,
    meshes: largeData.meshes,
    scenario: { ...scene.scenario, ...(largeData.rig && { rig: largeData.rig }) },
  };
}

function sameLargeData(a: LargeData, b: LargeData): boolean {
  const meshes = [...(a.meshes ?? [])];
  const alike = meshes.length === b.meshes?.size && meshes.every(([name, mesh]) => b.meshes?.get(name) === mesh);
  return alike && a.rig === b.rig;
}

/** Owns one entry of the history: the first save adds it, and later ones rewrite it. */
export class Autosave {
  #host: Host;
  #added = false;
  #draft: { id: string; largeData: LargeData } | undefined;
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
    await transact((scenes, largeData) => {
      const listing = scenes.getAllKeys();
      listing.onsuccess = () => {
        const others = listing.result.filter((key) => key !== id);
        for (const old of others.slice(0, 1 - MAX_DRAFTS)) for (const store of [scenes, largeData]) store.delete(old);
        const intact = stored && listing.result.includes(id) && sameLargeData(stored.largeData, { meshes, rig });
        if (!intact) largeData.put({ meshes, rig }, id);
        scenes.put({ ...rest, scenario }, id);
      };
    });
    this.#draft = { id, largeData: { meshes, rig } };
    return id;
  }
}
