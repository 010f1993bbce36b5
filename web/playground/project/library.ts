/** The projects that this browser has: those in its database, and those of this tab that are not there yet. */

import { deleteProject, readProject, readScenes, writeProject, writeRun } from "./database.ts";
import { deleteDraft, listDrafts, readDraft } from "./drafts.ts";
import type { Scene } from "./scene.ts";
import { fromStored, type StoredFiles, sameFiles, toStored } from "./stored.ts";
import type { Changes } from "./tuning.ts";
import type { Work } from "./work.ts";

/** How an address names something that the browser has: `#project=ID`, or `#draft=ID` from release 0.1. */
export interface Place {
  kind: "project" | "draft";
  id: string;
}

/** A project's place in the library, as this tab knows it. */
export interface Entry {
  id: string;
  /** That of its last save, or 0. */
  revision: number;
  /** False for a scenario or a link that has only been looked at, and so is not saved. */
  kept: boolean;
  /** The fragment that leads to one that is not kept. */
  origin?: string;
  /** Those that the database holds. */
  files?: StoredFiles | undefined;
}

export interface Listing extends Place {
  scene: Pick<Scene, "name" | "scenario">;
  tuning?: Changes | undefined;
  /** None if the browser has not taken its latest changes. */
  savedAt: number | undefined;
}

export interface LibraryListener {
  /** A write has ended, and `trouble` may have changed. */
  onWritten(): void;
  /** Another tab has changed the project, so this entry now names a copy. */
  onCopied(entry: Entry): void;
}

/** Work that the database does not have yet. */
interface Unsaved {
  work: Work;
  /** More has changed than the run. */
  changed: boolean;
  /** What is being written, which may be older. */
  writing?: Work | undefined;
  failure?: unknown;
}

function newId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
}

export function newEntry(): Entry {
  return { id: newId(), revision: 0, kept: false };
}

function isNamed(error: unknown, name: string): boolean {
  return error instanceof Error && error.name === name;
}

export class Library {
  #listener: LibraryListener;
  #unsaved = new Map<Entry, Unsaved>();

  constructor(listener: LibraryListener) {
    this.#listener = listener;
  }

  /** Why some work is not saved, as a sentence for the user. */
  get trouble(): string | undefined {
    const failure = [...this.#unsaved.values()].find((unsaved) => unsaved.failure)?.failure;
    if (!failure) return undefined;
    return isNamed(failure, "QuotaExceededError")
      ? "This browser's storage is full, so your work is not saved. Delete a project under Open, or save a file from Share."
      : "This browser refuses to store projects, so your work is not saved. Save a file from Share to keep it.";
  }

  /** Whether closing the tab now might lose a change. A browser gives up a large write with its tab. */
  get atRisk(): boolean {
    return [...this.#unsaved].some(([entry, { work, changed, failure }]) => {
      const { files } = toStored(work, 0);
      return changed && (failure || !sameFiles(files, entry.files ?? { level: undefined, meshes: [], rig: undefined }));
    });
  }

  /** Writes of one project wait for each other, and only the latest of those that wait is made. */
  save(entry: Entry, work: Work, changed: boolean): void {
    const unsaved = this.#unsaved.get(entry) ?? { work, changed };
    this.#unsaved.set(entry, Object.assign(unsaved, { work, changed: changed || unsaved.changed }));
    if (!unsaved.writing) void this.#write(entry, unsaved);
  }

  /** Writes at once all that waits or has failed. */
  flush(): void {
    for (const [entry, unsaved] of this.#unsaved) {
      if (unsaved.writing !== unsaved.work) void this.#write(entry, unsaved);
    }
  }

  async read({ kind, id }: Place): Promise<{ work: Work; entry: Entry }> {
    const [entry, unsaved] = [...this.#unsaved].find(([each]) => each.id === id) ?? [];
    if (entry && unsaved) return { entry, work: unsaved.work };
    const draft = kind === "draft" && (await readDraft(id).catch(() => undefined));
    if (draft) return { work: { scene: draft }, entry: newEntry() };
    const stored = kind === "project" && (await readProject(id).catch(() => undefined));
    if (stored) {
      return {
        work: fromStored(stored),
        entry: { id, revision: stored.scene.revision, kept: true, files: stored.files },
      };
    }
    const reason = "It was deleted, or made in another browser. To send a project, use Share.";
    throw new Error(`This address names a ${kind} that this browser does not have. ${reason}`);
  }

  /** The newest first. */
  async list(): Promise<Listing[]> {
    const [projects, drafts] = await Promise.all([readScenes().catch(() => []), listDrafts().catch(() => [])]);
    const found = new Map<string, Listing>();
    for (const draft of drafts) found.set(draft.id, { kind: "draft", ...draft });
    for (const [id, scene] of projects) {
      found.set(id, { kind: "project", id, scene, tuning: scene.tuning, savedAt: scene.savedAt });
    }
    for (const [{ id }, { work, changed, failure }] of this.#unsaved) {
      const savedAt = failure ? undefined : Date.now();
      if (changed) found.set(id, { kind: "project", id, scene: work.scene, tuning: work.tuning, savedAt });
    }
    const newest = Date.now() + 1;
    return [...found.values()].sort((a, b) => (b.savedAt ?? newest) - (a.savedAt ?? newest));
  }

  async delete({ kind, id }: Place): Promise<void> {
    const [entry, unsaved] = [...this.#unsaved].find(([each]) => each.id === id) ?? [];
    if (entry) this.#unsaved.delete(entry);
    const neverStored = entry?.revision === 0 && !unsaved?.writing;
    if (!neverStored) await (kind === "draft" ? deleteDraft(id) : deleteProject(id));
    // There may be room now for what did not fit.
    this.flush();
    this.#listener.onWritten();
  }

  async #write(entry: Entry, unsaved: Unsaved): Promise<void> {
    const { work, changed } = unsaved;
    const [id, before] = [entry.id, entry.revision];
    const stored = toStored(work, changed ? ++entry.revision : before);
    unsaved.writing = work;
    let again = false;
    try {
      if (changed) await writeProject(id, stored, !entry.files || !sameFiles(entry.files, stored.files));
      else await writeRun(id, stored);
      if (changed) entry.files = stored.files;
      unsaved.failure = undefined;
      again = unsaved.work !== work;
      if (!again && this.#unsaved.get(entry) === unsaved) this.#unsaved.delete(entry);
    } catch (error) {
      again = isNamed(error, "ConstraintError");
      if (again) this.#copy(entry);
      else [entry.revision, unsaved.failure] = [before, error ?? new Error("The write was given up.")];
    }
    if (unsaved.writing === work) unsaved.writing = undefined;
    if (again && !unsaved.writing && this.#unsaved.get(entry) === unsaved) return this.#write(entry, unsaved);
    this.#listener.onWritten();
  }

  #copy(entry: Entry): void {
    Object.assign(entry, { id: newId(), revision: 0, files: undefined });
    this.#listener.onCopied(entry);
  }
}
