/** Dropped and picked files: reads them, opens what they hold, and keeps the panel that goes with it. */

import { painted } from "../app/frame-loop.ts";
import type { FilesFeature, Host, Scene } from "../app/host.ts";
import { ProjectList } from "../project/list.ts";
import { refusalOf } from "../project/refusal.ts";
import { button } from "../ui/button.ts";
import { adopt, fill, h } from "../ui/dom.ts";
import { choiceField } from "../ui/fields.ts";
import { DroppedLevel } from "./dropped-level.ts";
import css from "./files.css?inline";
import type { FoundLevel, Job, Outcome } from "./job.ts";
import { levelIn } from "./level-in-scene.ts";
import { LevelPanel, type Perform } from "./level-panel.ts";
import { read } from "./reader.ts";
import { RigSync } from "./rig-sync.ts";

const INTRODUCTION =
  "Drop or choose a .glb, an .obj, a .gltf with its companion files, a folder or a zip. " +
  "A rigged glTF or a VRM becomes the character, and files of clips are added to it. Nothing leaves this browser.";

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
  #shown = false;
  /** The project that the last drop went into. */
  #sourceOf: string | undefined;
  /** A save in the background must not write over a number that is being typed. */
  #sceneShown: Scene | undefined;
  readonly #projects: ProjectList;

  constructor(host: Host) {
    this.#host = host;
    this.#projects = new ProjectList(host);
    this.#rigSync = new RigSync(host, this.#perform);
    adopt(host.root, css);
    const choose = button("Choose files", () => host.pickFiles(), { icon: "open", primary: true });
    const element = h(
      "div",
      { class: "files" },
      h("p", { class: "note" }, INTRODUCTION),
      h("div", { class: "row" }, choose),
      this.#projects.element,
      this.#source,
      this.#rigSync.element,
    );
    this.panel = { element, show: () => this.#setShown(true), hide: () => this.#setShown(false) };
    host.signal.addEventListener("abort", () => this.#reading.abort());
    host.on("project", () => this.#followProject());
  }

  load(files: File[]): Promise<void> {
    const worn = this.#host.scene.scenario.rig ?? undefined;
    return this.#load({ files: files.map((file) => ({ path: file.webkitRelativePath || file.name, file })), worn });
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
      if (outcome.level) await this.#openLevel(outcome.level);
      this.#showSource(job, outcome);
      if (outcome.rig) await this.#rigSync.drop(outcome.rig);
    });
  }

  #change(label: string, change: () => Promise<void>): Promise<void> {
    const done = this.#settled.then(async () => {
      const progress = this.#host.progress(label);
      await painted();
      await change().finally(() => progress.done());
    });
    this.#settled = done.catch(() => {});
    return done;
  }

  readonly #complain = (error: unknown): void => this.#host.notify(refusalOf(error), "error");

  readonly #perform: Perform = (label, change) => this.#change(label, change).catch(this.#complain);

  async #openLevel({ name, level }: FoundLevel): Promise<void> {
    const dropped = new DroppedLevel(this.#host, level);
    await dropped.open(name).catch((cause: unknown) => {
      throw new Error(`Cannot open ${name}: ${refusalOf(cause)}`, { cause });
    });
    this.#showLevel(dropped);
    if (level.warnings.length > 0) this.#host.notify(level.warnings.join(" "));
  }

  #showLevel(dropped: DroppedLevel): void {
    if (this.#level?.dropped.level === dropped.level) return;
    this.#level?.panel.dispose();
    this.#level = { dropped, panel: new LevelPanel(this.#host, dropped, this.#perform) };
    this.#source.after(this.#level.panel.element);
  }

  #setShown(shown: boolean): void {
    this.#shown = shown;
    if (shown) {
      this.#projects.show();
      this.#followProject();
      // The controls of a level or a rig come after the list, which may be long.
      this.#projects.element.open = !this.#level && !this.#host.scene.scenario.rig;
    } else {
      this.#projects.hide();
      this.#level?.panel.disarm();
    }
  }

  /** Drops the controls of a level that has gone, and gives some to one that has come, by whatever way. */
  #followProject(): void {
    this.#source.hidden = this.#sourceOf !== this.#host.project.id;
    if (!this.#shown && !this.#level) return;
    const level = levelIn(this.#host.scene)?.level;
    if (level !== this.#level?.dropped.level) {
      this.#level?.panel.dispose();
      this.#level = undefined;
      if (level && this.#shown) this.#showLevel(new DroppedLevel(this.#host, level));
    } else if (this.#host.scene !== this.#sceneShown) {
      this.#level?.panel.refresh();
    }
    this.#sceneShown = this.#host.scene;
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
    const asRig = button("Open it as a character instead", () => again({ model, as: "rig" }));
    const isLevel = outcome.level?.name === name;
    const otherWay = isLevel ? outcome.animated && asRig : models.length > 0 && asLevel;
    fill(
      this.#source,
      h("h3", {}, name),
      models.length > 1 && other.element,
      otherWay && h("div", { class: "row" }, otherWay),
    );
    this.#sourceOf = this.#host.project.id;
    this.#source.hidden = this.#projects.element.open = false;
  }
}

export function create(host: Host): FilesFeature {
  return new Files(host);
}
