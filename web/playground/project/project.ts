/**
 * The one owner of the user's work: the scene with its dropped files, the tuning and the run. Every change goes through
 * here, one at a time. It succeeds whole or not at all, becomes a step to undo, and is saved.
 */

import { wordsOf } from "../ui/format.ts";
import { Autosave } from "./autosave.ts";
import { type Direction, History, type SceneStep, type Step, type TuningStep } from "./history.ts";
import type { ProjectHost } from "./host.ts";
import { withLevelMeshes, withoutLevelMeshes } from "./level.ts";
import { type Entry, type Listing, newEntry, type Place } from "./library.ts";
import { pathOf, refusalOf } from "./refusal.ts";
import type { Scene } from "./scene.ts";
import {
  type Changes,
  changesFrom,
  entriesOf,
  only,
  overlaid,
  startOf,
  type Tuning,
  tuningOf,
  without,
} from "./tuning.ts";
import { applyView, viewOf } from "./view.ts";
import type { Work } from "./work.ts";

export interface ProjectListener {
  /** The scene is about to be replaced in the same view, and the run is still where the player left it. */
  beforeEdit(): void;
  /** A change has ended, so the scene or the simulation may be another. */
  afterChange(): Promise<void>;
  /** The history, or what the browser holds, has changed. */
  onChange(): void;
}

/** Shows a scene on the way to a change, so that the simulation can be asked about it. */
export type Trial = (scene: Scene) => Promise<void>;

interface Opening {
  keepCamera?: boolean;
  keepRun?: boolean | undefined;
  /** The start of the scene that was edited. What the edit sets anew wins over the tuning. */
  editedFrom?: Tuning;
}

const GROUP_LABELS: Readonly<Record<string, string>> = { gravity: "Gravity strength", crowd: "Crowd size" };

function labelOf(changes: Changes): string {
  const [first, ...more] = entriesOf(changes);
  return first && more.length === 0 ? (GROUP_LABELS[first.group] ?? wordsOf(first.name)) : "Tuning";
}

export class Project {
  /** Whether it is as it was opened. */
  pristine = true;

  #host: ProjectHost;
  #listener: ProjectListener;
  #autosave: Autosave;
  #history = new History();
  #queue: Promise<unknown> = Promise.resolve();
  /** The work as it was, while the simulation shows a drag or is on its way through a change. */
  #settled: { work: Work; start: Tuning } | undefined;
  #gesture = 0;
  #visiting = false;
  /** The project that holds a built-in scenario only for the sake of the rig that came along. */
  #picked: Entry | undefined;

  constructor(host: ProjectHost, listener: ProjectListener) {
    this.#host = host;
    this.#listener = listener;
    this.#autosave = new Autosave(host, () => this.work, listener.onChange);
    for (const type of ["change", "click"])
      host.root.addEventListener(type, () => this.#gesture++, { signal: host.signal });
  }

  get id(): string {
    return this.#autosave.entry.id;
  }

  /** Whether this playground saves projects. */
  get saves(): boolean {
    return this.#autosave.enabled;
  }

  /** Whether the browser has this one. A scenario or a link that has only been looked at is not saved. */
  get isSaved(): boolean {
    return this.#autosave.entry.kept && !this.trouble;
  }

  /** Why some work is not saved. */
  get trouble(): string | undefined {
    return this.#autosave.library.trouble;
  }

  /** The user's latest values, wherever the timeline is. */
  get tuning(): Tuning {
    return tuningOf(this.#host.session.simulation);
  }

  /** The values that the scenario itself starts with. */
  get initialTuning(): Tuning {
    return startOf(this.#host.session.engine, this.#host.session.scene.scenario).tuning;
  }

  /** The tick that the run stands at, or that a seek is heading for. */
  get tick(): number {
    const [{ playback }, { simulation }] = [this.#host, this.#host.session];
    return Math.min(playback.target ?? simulation.now, simulation.length);
  }

  /** Whether the run is worth keeping: it has been played, or scrubbed. */
  get hasRun(): boolean {
    return this.#host.session.simulation.played || this.tick < this.#host.session.simulation.length;
  }

  get work(): Work {
    if (this.#settled) return this.#settled.work;
    const { scene, simulation } = this.#host.session;
    const run = this.hasRun && { recording: simulation.recording(), tick: this.tick };
    // A focus is the editor's, which is not open when the work comes back.
    const view = { ...viewOf(simulation), focus: undefined };
    return { scene, tuning: changesFrom(this.initialTuning, this.tuning), view, ...run };
  }

  /** What the next Undo or Redo would change, if there is one. */
  next(direction: Direction): string | undefined {
    return this.#history.next(direction)?.label;
  }

  /** Leaves this project for a scenario or a link, which becomes a project at its first change. */
  visit(work: Work): Promise<void> {
    return this.#visit(async () => {
      await this.#open(work);
      return newEntry();
    });
  }

  /** Opens a built-in scenario that wears the present rig. Such picks in a row share one project. */
  visitWithRig(scene: Scene): Promise<void> {
    return this.#visit(async () => {
      await this.#open({ scene });
      if (!this.pristine || this.#picked !== this.#autosave.entry) this.#picked = newEntry();
      return this.#picked;
    });
  }

  /** Opens what the browser has. A long run is sought over the next frames, and the page can be used meanwhile. */
  reopen(place: Place): Promise<void> {
    return this.#visit(async () => {
      if (place.id === this.id) return undefined;
      const { work, entry } = await this.#autosave.library.read(place);
      await this.#open({ ...work, tick: undefined });
      this.#resume(work);
      return entry;
    });
  }

  /** Begins another project, which takes the tuning along unless it has a run of its own. This one stays under Open. */
  begin(label: string, make: (scene: Scene, trial: Trial) => Work | Promise<Work>): Promise<void> {
    return this.#change(async (before) => {
      await this.#open({ tuning: before.tuning, ...(await make(before.scene, (scene) => this.#show(scene))) });
      if (before.scene.name !== "") this.#history.record(this.#stepTo(label, before));
      this.#turnTo(newEntry(), before);
      return true;
    });
  }

  /**
   * Changes the scene, which begins a new run with the same tuning. `keepRun` is for what the run's steps do not see,
   * such as a rig. Giving the scene back as it came changes nothing, and ends a preview.
   */
  edit(label: string, change: (scene: Scene, trial: Trial) => Scene | Promise<Scene>, keepRun = false): Promise<void> {
    return this.#change(async (before) => {
      const scene = await change(before.scene, (tried) => this.#show(tried));
      if (scene === before.scene) return false;
      await this.#show(scene, keepRun);
      this.#history.record(this.#stepTo(label, before, keepRun));
      return true;
    });
  }

  /** Shows a scene in the middle of a drag. `edit` ends the drag. */
  preview(change: (scene: Scene) => Scene): Promise<void> {
    return this.#enqueue(() => this.#show(change(this.#settle().scene)));
  }

  /** Rejects with a sentence that names the value by its label. */
  tune(changes: Changes, label = labelOf(changes)): Promise<void> {
    const gesture = this.#gesture;
    return this.#enqueue(async () => {
      const before = this.tuning;
      await this.#host.session.tune(changesFrom(before, changes)).catch((cause: unknown) => {
        const [{ name }, ...more] = entriesOf(changes);
        const isOwn = more.length === 0 && pathOf(cause).split(".").at(-1) === name;
        throw new Error(refusalOf(cause, isOwn ? label : undefined), { cause });
      });
      const replaced = changesFrom(this.tuning, before);
      if (entriesOf(replaced).length === 0) return;
      this.#history.record({ label, tuning: replaced, gesture });
      await this.#changed();
    });
  }

  travel(direction: Direction): Promise<void> {
    return this.#change(async (before) => {
      const step = this.#history.next(direction);
      if (!step) return false;
      const entry = this.#autosave.entry;
      this.#history.took(direction, await ("work" in step ? this.#restore(step, before) : this.#retake(step)));
      if (entry === this.#autosave.entry) return true;
      this.#autosave.showAddress("push");
      return "moved";
    });
  }

  list(): Promise<Listing[]> {
    return this.#autosave.library.list();
  }

  /** The project must not be the open one. */
  delete(place: Place): Promise<void> {
    return this.#enqueue(() => {
      this.#history.forget(place.id);
      return this.#autosave.library.delete(place);
    });
  }

  /** Gives the open project's address back to the page, after an anchor has taken its place. */
  restoreAddress(): void {
    if (this.#autosave.entry.kept) this.#autosave.showAddress("replace");
  }

  #enqueue(action: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(() => {
      this.#host.signal.throwIfAborted();
      this.#host.clearError();
      return action();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  #settle(): Work {
    this.#settled ??= { work: this.work, start: this.initialTuning };
    return this.#settled.work;
  }

  /** `make` says whether the work has changed, or only another project has come up. If it has not, trials are undone. */
  #change(make: (before: Work) => Promise<boolean | "moved">): Promise<void> {
    return this.#enqueue(async () => {
      const before = this.#settle();
      let outcome: boolean | "moved" = false;
      try {
        outcome = await make(before);
      } finally {
        const tried = !outcome && this.#host.session.scene !== before.scene && !this.#host.signal.aborted;
        if (tried) await this.#open({ ...before, view: undefined }, { keepCamera: true });
        this.#settled = undefined;
        if (tried) await this.#listener.afterChange();
      }
      if (outcome === true) await this.#changed();
      else if (outcome) await this.#announce();
    });
  }

  /** A slow opening, such as that of a link with a long run, gives way to the next. `open` gives nothing if it stays. */
  #visit(open: () => Promise<Entry | undefined>): Promise<void> {
    if (this.#visiting) this.#host.session.abandon();
    return this.#enqueue(async () => {
      const before = this.#autosave.entry.kept ? this.#settle() : undefined;
      this.#visiting = true;
      try {
        const entry = await open();
        if (!entry) return;
        this.#autosave.turnTo(entry, before);
      } catch (error) {
        if (error instanceof Overtaken) return;
        throw error;
      } finally {
        [this.#visiting, this.#settled] = [false, undefined];
      }
      [this.#history, this.pristine] = [new History(), true];
      if (this.#autosave.entry === this.#picked) this.#autosave.changed();
      await this.#announce();
    });
  }

  #changed(): Promise<void> {
    this.pristine = false;
    this.#picked = undefined;
    this.#autosave.changed();
    return this.#announce();
  }

  #announce(): Promise<void> {
    this.#listener.onChange();
    return this.#listener.afterChange();
  }

  #turnTo(entry: Entry, before: Work): void {
    this.#autosave.noteOrigin();
    this.#autosave.turnTo(entry, before);
  }

  #stepTo(label: string, work: Work, keepRun?: boolean): SceneStep {
    const kept = keepRun ? { scene: work.scene } : work;
    return { label, keepRun, entry: this.#autosave.entry, work: { ...kept, scene: withoutLevelMeshes(work.scene) } };
  }

  /** Takes a step of the history, and gives the one that reverses it. */
  async #restore({ label, work, entry, keepRun }: SceneStep, before: Work): Promise<Step> {
    const back = this.#stepTo(label, before, keepRun);
    const scene = withLevelMeshes(work.scene);
    if (entry === this.#autosave.entry) {
      const tuning = { ...work.tuning, camera: before.tuning?.camera ?? {} };
      await this.#open({ ...work, scene, tuning, view: undefined }, { keepCamera: true, keepRun });
    } else {
      await this.#open({ ...work, scene });
      this.#turnTo(entry, before);
      this.pristine = !entry.kept;
    }
    if (work.tick !== undefined && work.tick < this.#host.session.simulation.length) this.#host.pause();
    return back;
  }

  async #retake({ label, tuning }: TuningStep): Promise<Step> {
    const back = { label, tuning: only(this.tuning, tuning) };
    await this.#host.session.tune(tuning);
    return back;
  }

  /** Puts a changed copy of the settled scene in its place. */
  #show(scene: Scene, keepRun = false): Promise<void> {
    const { tuning } = this.#settle();
    return this.#open({ scene, tuning }, { keepCamera: true, keepRun, editedFrom: this.#settled?.start });
  }

  async #open(work: Work, { keepCamera, keepRun, editedFrom }: Opening = {}): Promise<void> {
    const { session } = this.#host;
    const { scene, recording, tick, view, tuning = {} } = work;
    if (keepCamera && !keepRun) this.#listener.beforeEdit();
    if (!(await session.open(scene, { keepCamera, keepRun, recording, tick }))) throw new Overtaken();
    if (keepRun) return;
    const start = this.initialTuning;
    const wanted = overlaid(start, editedFrom ? without(tuning, changesFrom(editedFrom, start)) : tuning);
    const hasOwn = recording ?? scene.scenario.recording;
    await session.tuneWhatFits(changesFrom(this.tuning, hasOwn ? { camera: wanted.camera } : wanted));
    if (view) applyView(session.simulation, view);
  }

  #resume({ tick, view = {} }: Work): void {
    if (tick === undefined) return;
    const [{ playback }, { simulation }] = [this.#host, this.#host.session];
    playback.seek(tick);
    applyView(simulation, view);
    if (tick < simulation.length) this.#host.holdMoment();
  }
}

class Overtaken extends Error {
  override message = "Another scene was opened meanwhile.";
}
