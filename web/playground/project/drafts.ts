/** The drafts that release 0.1 left in the browser. They are listed, opened and deleted, and never written. */

import type { Scenario } from "../../scenarios/index.ts";
import { answer, committed } from "./database.ts";
import type { Scene } from "./scene.ts";

const STORES = ["scenes", "bulk"];

interface LargeData {
  meshes: Scene["meshes"];
  rig: Scenario["rig"];
}

/** Gives nothing where there are no drafts, and then makes no database. */
async function withDrafts<Result>(
  mode: IDBTransactionMode,
  work: (scenes: IDBObjectStore, largeData: IDBObjectStore) => Promise<Result>,
): Promise<Result | undefined> {
  const opening = indexedDB.open("surefoot-drafts");
  opening.onupgradeneeded = () => opening.transaction?.abort();
  opening.addEventListener("error", (event) => event.preventDefault());
  const database = await answer(opening).catch(() => undefined);
  if (!database) return undefined;
  const transaction = database.transaction(STORES, mode);
  database.close();
  const [scenes, largeData] = STORES.map((name) => transaction.objectStore(name));
  return (await Promise.all([work(scenes, largeData), committed(transaction)]))[0];
}

export function readDraft(id: string): Promise<Scene | undefined> {
  return withDrafts("readonly", async (...stores) => {
    const [scene, large] = (await Promise.all(stores.map((store) => answer(store.get(id))))) as [Scene?, LargeData?];
    if (!scene || !large) return undefined;
    return { ...scene, meshes: large.meshes, scenario: { ...scene.scenario, ...(large.rig && { rig: large.rig }) } };
  });
}

/** An id begins with the time at which its draft was made, in base 36. */
export async function listDrafts(): Promise<{ id: string; scene: Scene; savedAt: number }[]> {
  const found = await withDrafts("readonly", (scenes) =>
    Promise.all([answer(scenes.getAllKeys()), answer(scenes.getAll())]),
  );
  const [ids, scenes] = found ?? [[], []];
  return ids.map(String).map((id, at) => ({ id, scene: scenes[at], savedAt: Number.parseInt(id.slice(0, 8), 36) }));
}

export function deleteDraft(id: string): Promise<unknown> {
  return withDrafts("readwrite", (...stores) => Promise.all(stores.map((store) => answer(store.delete(id)))));
}
