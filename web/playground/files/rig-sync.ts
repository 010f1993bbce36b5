/** Keeps three things in step: the scene's `rig`, the simulation's rig, and the panel. */

import { toUint8Array as decodeBase64 } from "js-base64";
import type { RigFile } from "../../scenarios/index.ts";
import type { Host, Scene, Simulation } from "../app/host.ts";
import { fill, h, messageOf } from "../ui/dom.ts";
import { type Corrections, DroppedRig } from "./dropped-rig.ts";
import type { Perform } from "./level-panel.ts";
import { read } from "./reader.ts";
import type { FoundRig } from "./rig-files.ts";
import { rigPanel } from "./rig-panel.ts";

export class RigSync {
  readonly element = h("div", { class: "part", hidden: true });
  readonly #host: Host;
  readonly #perform: Perform;
  /** What the panel shows: the rig that is applied, or one that waits for its legs to be chosen. */
  #shown: DroppedRig | undefined;
  #applied: { file: RigFile; simulation: Simulation } | undefined;

  constructor(host: Host, perform: Perform) {
    this.#host = host;
    this.#perform = perform;
  }

  /** Makes a dropped rig the scene's. One with no usable legs rejects, and stays in the panel to be corrected. */
  async drop({ name, data, rig }: FoundRig): Promise<void> {
    const dropped = await DroppedRig.create({ name, data }, rig);
    if (!(await this.#adopt(dropped))) throw new Error(`${dropped.problem} You can choose its legs under Open.`);
    if (dropped.found?.warnings.length) this.#host.notify(`${name}: ${dropped.found.warnings.join(" ")}`);
  }

  /** Gives the characters the scene's rig. The scene is open by now, so a bad rig leaves it with the mannequin. */
  async follow(): Promise<void> {
    const host = this.#host;
    const file = host.scene.scenario.rig;
    if (file && this.#isApplied(file)) return;
    const dropped = file ? await this.#recall(file) : undefined;
    if (host.signal.aborted || host.scene.scenario.rig !== file) return;
    if (file && dropped) dropped.corrections = (file.options ?? {}) as Corrections;
    this.#applied = file && dropped?.applyTo(host) ? { file, simulation: host.simulation } : undefined;
    if (!this.#applied) host.simulation.clearRig();
    if (dropped?.problem) host.notify(dropped.problem, "error");
    this.#show(dropped);
  }

  #isApplied({ data, options }: RigFile): boolean {
    const applied = this.#applied;
    if (applied?.simulation !== this.#host.simulation) return false;
    return applied.file.data === data && JSON.stringify(applied.file.options) === JSON.stringify(options);
  }

  async #recall(file: RigFile): Promise<DroppedRig | undefined> {
    if (this.#shown?.data === file.data) return this.#shown;
    const label = `Reading ${file.name}`;
    const progress = this.#host.progress(label);
    try {
      const files = [{ path: file.name, file: new Blob([decodeBase64(file.data)]) }];
      const found = await read({ files, as: "rig" }, (share) => progress.update(label, share), this.#host.signal);
      return await DroppedRig.create(file, (found.rig as FoundRig).rig);
    } catch (error) {
      this.#host.notify(`The scene's character was left out. ${messageOf(error)}`, "error");
      return undefined;
    } finally {
      progress.done();
    }
  }

  async #adopt(dropped: DroppedRig): Promise<boolean> {
    const usable = dropped.applyTo(this.#host);
    this.#show(dropped);
    if (!usable) return false;
    this.#applied = { file: dropped.file, simulation: this.#host.simulation };
    await this.#openWith(dropped.file);
    return true;
  }

  #openWith(rig: RigFile | undefined): Promise<void> {
    const wearing = (scene: Scene): Scene => {
      const { rig: _, ...scenario } = scene.scenario;
      return { ...scene, scenario: { ...scenario, ...(rig && { rig }) } };
    };
    return this.#host.project.edit("Character", wearing, true);
  }

  /** The controls are made anew, so the focus and the folded sections are carried over by position. */
  #show(dropped: DroppedRig | undefined): void {
    const controls = (): HTMLElement[] => [...this.element.querySelectorAll<HTMLElement>("select, button")];
    const focused = controls().indexOf(this.#host.root.activeElement as HTMLElement);
    const folded = [...this.element.querySelectorAll("details")].map(({ open }) => !open);
    this.#shown = dropped;
    this.element.hidden = !dropped;
    fill(this.element, ...(dropped ? this.#controlsFor(dropped) : []));
    for (const [at, section] of this.element.querySelectorAll("details").entries()) section.open = !folded[at];
    controls()[focused]?.focus({ preventScroll: true });
  }

  #controlsFor(dropped: DroppedRig): HTMLElement[] {
    return rigPanel(dropped, {
      correct: (corrections) =>
        this.#perform("Fitting the character", async () => {
          dropped.corrections = corrections;
          await this.#adopt(dropped);
        }),
      remove: () =>
        this.#perform("Fitting the character", async () => {
          await this.#openWith(undefined);
          this.#show(undefined);
        }),
    });
  }
}
