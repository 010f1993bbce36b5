/** Dropped and picked files: reads them, opens what they hold, and keeps the panel that goes with it. */

import { painted } from "../app/frame-loop.ts";
import type { FilesFeature, Host } from "../app/host.ts";
import { Autosave } from "../share/drafts.ts";
import { button } from "../ui/button.ts";
import { adopt, fill, h, messageOf } from "../ui/dom.ts";
import { choiceField } from "../ui/fields.ts";
import { DroppedLevel } from "./dropped-level.ts";
import css from "./files.css?inline";
import type { FoundLevel, Job, Outcome } from "./job.ts";
import { AS_READ, levelIn, meshesOf } from "./level-meshes.ts";
import { LevelPanel, type Perform } from "./level-panel.ts";
import { read } from "./reader.ts";
import { RigSync } from "./rig-sync.ts";

const INTRODUCTION =
  "Drop or choose a .glb, an .obj, a .gltf with its companion files, a folder or a zip. " +
  "A skinned glTF becomes the character. Nothing leaves this browser.";

class Files implements FilesFeature {
  readonly panel: FilesFeature["panel"];
  readonly #host: Host;
  readonly #rigSync: RigSync;
  readonly #source = h("div", { class: "part", hidden: true });
  #level: { dropped: DroppedLevel; panel: LevelPanel } | undefined;
  /** Aborted by the next drop. */
  #reading = new AbortController();
  /** The end of the last change to the scene. Each is several steps, which must not interleave. */
  #settled: Promise<unknown> = Promise.resolve();
  #changing = false;
  #shown = false;
  /** Gives the last drop an address, so that a reload or Back does not lose it. */
  #autosave: Autosave;

  constructor(host: Host) {
    this.#host = host;
    this.#autosave = new Autosave(host);
    this.#rigSync = new RigSync(host, this.#perform);
    adopt(host.root, css);
    const choose = button("Choose files", () => host.pickFiles(), { icon: "open", primary: true });
    const element = h(
      "div",
      { class: "files" },
      h("p", { class: "note" }, INTRODUCTION),
      h("div", { class: "row" }, choose),
      this.#source,
      this.#rigSync.element,
    );
    this.panel = { element, show: () => this.#setShown(true), hide: () => this.#setShown(false) };
    host.signal.addEventListener("abort", () => this.#reading.abort());
    host.on("open", () => this.#opened());
  }

  load(files: File[]): Promise<void> {
    return this.#load({ files: files.map((file) => ({ path: file.webkitRelativePath || file.name, file })) });
  }

  applyRig(): Promise<void> {
    return this.#rigSync.follow();
  }

  async #load(job: Job): Promise<void> {
    this.#reading.abort();
    this.#reading = new AbortController();
    const { signal } = this.#reading;
    const label = `Reading ${job.files.length === 1 ? job.files[0].path : `${job.files.length} files`}`;
    const progress = this.#host.progress(label);
    let outcome: Outcome;
    try {
      outcome = await read(job, (share) => progress.update(label, share), signal);
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    } finally {
      progress.done();
    }
    await this.#change(`Opening ${outcome.name}`, async () => {
      if (signal.aborted) return;
      this.#autosave = new Autosave(this.#host);
      if ("level" in outcome) await this.#openLevel(outcome);
      this.#showSource(job, outcome);
      if ("rig" in outcome) await this.#rigSync.drop(outcome);
    });
  }

  #change(label: string, change: () => Promise<void>): Promise<void> {
    const done = this.#settled.then(async () => {
      const progress = this.#host.progress(label);
      await painted();
      this.#changing = true;
      const before = this.#host.scene;
      try {
        await change();
        if (this.#host.scene !== before) void this.#autosave.save();
      } finally {
        this.#changing = false;
        progress.done();
        this.#followLevel();
      }
    });
    this.#settled = done.catch(() => {});
    return done;
  }

  readonly #complain = (error: unknown): void => this.#host.notify(messageOf(error), "error");

  readonly #perform: Perform = (label, change) => this.#change(label, change).catch(this.#complain);

  async #openLevel({ name, level }: FoundLevel): Promise<void> {
    const dropped = new DroppedLevel(this.#host, { level, fit: AS_READ, meshes: meshesOf(level, AS_READ) });
    await dropped.open(name).catch((cause: unknown) => {
      throw new Error(`Cannot open ${name}: ${messageOf(cause)}`, { cause });
    });
    this.#showLevel(dropped);
    if (level.warnings.length > 0) this.#host.notify(level.warnings.join(" "));
  }

  #showLevel(dropped: DroppedLevel): void {
    this.#level?.panel.dispose();
    this.#level = { dropped, panel: new LevelPanel(this.#host, dropped, this.#perform) };
    this.#source.after(this.#level.panel.element);
  }

  #setShown(shown: boolean): void {
    this.#shown = shown;
    if (!shown) this.#level?.panel.disarm();
    else if (!this.#changing) this.#followLevel();
  }

  #opened(): void {
    if (this.#changing) return;
    // The old one would write this scene over the draft of the last drop, which Back leads to.
    this.#autosave = new Autosave(this.#host);
    this.#followLevel();
  }

  /** Drops the controls of a level that has gone, and gives some to one that came back by a reload, a link or a file. */
  #followLevel(): void {
    if (this.#level && !this.#level.dropped.showing) {
      this.#level.panel.dispose();
      this.#level = undefined;
      this.#source.hidden = true;
    }
    const found = this.#shown && !this.#level && levelIn(this.#host.scene);
    if (found) this.#showLevel(new DroppedLevel(this.#host, found));
  }

  /** Names the file, and offers the other ways to read what was dropped. */
  #showSource(job: Job, outcome: Outcome): void {
    const { name, model, models } = outcome;
    const again = (change: Partial<Job>): void => void this.#load({ ...job, ...change }).catch(this.#complain);
    const choices = models.map((path) => ({ value: path, label: path }));
    const other = choiceField({
      label: "Model",
      value: model,
      choices,
      onChange: (path) => again({ model: path, as: undefined }),
    });
    const asLevel = button("Open it as a level instead", () => again({ model, as: "level" }));
    fill(
      this.#source,
      h("h3", {}, name),
      models.length > 1 && other.element,
      "rig" in outcome && h("div", { class: "row" }, asLevel),
    );
    this.#source.hidden = false;
  }
}

export function create(host: Host): FilesFeature {
  return new Files(host);
}
