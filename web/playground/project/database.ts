/**
 * The browser's database of projects. Its name, and those of its stores, are part of the stored format.
 *
 * A write reads nothing first, so it is whole as soon as it is asked for, and outlives a tab that closes at once.
 * It claims its revision by adding a key: if another tab has claimed that already, the whole write fails.
 */

import type { Stored, StoredScene } from "./stored.ts";

const STORES = ["scenes", "files", "runs", "revisions"] as const;

type Stores = Record<(typeof STORES)[number], IDBObjectStore>;

export function answer<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export function committed(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}

let connection: Promise<IDBDatabase> | undefined;

async function open(): Promise<IDBDatabase> {
  const opening = indexedDB.open("surefoot-projects", 1);
  opening.onupgradeneeded = () => STORES.map((name) => opening.result.createObjectStore(name));
  const database = await answer(opening);
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

/** The connection stays open, since a closing tab has no time to make one. */
export function connect(): Promise<IDBDatabase> {
  connection ??= open().catch((error: unknown) => {
    connection = undefined;
    throw error;
  });
  return connection;
}

async function transact<Result>(
  mode: IDBTransactionMode,
  work: (stores: Stores, transaction: IDBTransaction) => Result,
): Promise<Awaited<Result>> {
  const transaction = (await connect()).transaction(STORES, mode);
  const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])) as Stores;
  const attempt = async (): Promise<Awaited<Result>> => {
    try {
      return await work(stores, transaction);
    } catch (error) {
      // Half of a write must not be committed.
      if (!transaction.error) transaction.abort();
      throw error;
    }
  };
  return (await Promise.all([attempt(), committed(transaction)]))[0];
}

function runsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]);
}

/** Rejects with a `ConstraintError` if another tab has changed or deleted the project since the revision before. */
export function writeProject(id: string, { scene, files, run }: Stored, withFiles: boolean): Promise<void> {
  return transact("readwrite", (stores, transaction) => {
    stores.revisions.add(true, [id, scene.revision]);
    if (withFiles) stores.files.put(files, id);
    stores.scenes.put(scene, id);
    stores.runs.delete(runsOf(id));
    stores.runs.put(run, [id, scene.revision]);
    transaction.commit();
  });
}

/** A run belongs to one revision, so that of a tab which is behind replaces nothing. */
export function writeRun(id: string, { scene, run }: Stored): Promise<void> {
  return transact("readwrite", ({ runs }, transaction) => {
    runs.put(run, [id, scene.revision]);
    transaction.commit();
  });
}

export function readProject(id: string): Promise<Stored | undefined> {
  return transact("readonly", async ({ scenes, files, runs }) => {
    const scene: StoredScene | undefined = await answer(scenes.get(id));
    return scene && { scene, files: await answer(files.get(id)), run: await answer(runs.get([id, scene.revision])) };
  });
}

export function readScenes(): Promise<[id: string, scene: StoredScene][]> {
  return transact("readonly", async ({ scenes }) => {
    const [ids, all] = await Promise.all([answer(scenes.getAllKeys()), answer(scenes.getAll())]);
    return ids.map((id, at): [string, StoredScene] => [String(id), all[at]]);
  });
}

/** The claims stay, and the next is made too: a tab that still has the project open then saves it whole, as a copy. */
export function deleteProject(id: string): Promise<void> {
  return transact("readwrite", async ({ scenes, files, runs, revisions }) => {
    const scene: StoredScene | undefined = await answer(scenes.get(id));
    for (const store of [scenes, files]) store.delete(id);
    runs.delete(runsOf(id));
    if (scene) revisions.put(true, [id, scene.revision + 1]);
  });
}
