/** The scene being edited: its selection, its history, and each change's way into the simulation. */

import type { Scenario } from "../../scenarios/index.ts";
import type { Host, Scene } from "../app/host.ts";
import { hasBeenPlayed } from "../share/capture.ts";
import { Autosave } from "../share/drafts.ts";
import { lighten } from "../share/file.ts";
import { sameJson } from "../share/json.ts";
import { reopen } from "../share/tuning.ts";
import { messageOf } from "../ui/dom.ts";
import { type Item, itemAt, replaced, type Selection } from "./items.ts";

/** Steps that can be undone. They share all that they did not change, so each is small. */
const HISTORY_LENGTH = 500;

export interface Draft {
  scene: Scene;
  selection: Selection | undefined;
}

/** A run that an edit ended, with the tick at which it stood. */
interface Run {
  recording: Uint8Array;
  tick: number;
}

/** A step of the history. */
interface Step extends Draft {
  run?: Run | undefined;
}

export interface WorkbenchListener {
  /** The scene or the selection has changed, or a change was refused. */
  onChange(): void;
  /** Called before the first of a change's loads, while the run is still where the player left it. */
  beforeEdit(): void;
}

export class Workbench {
  selection: Selection | undefined;
  /** Why the last change was refused. */
  refusal = "";

  #host: Host;
  #listener: WorkbenchListener;
  #autosave: Autosave;
  /** The last scene that is a step of the history. During a drag the host's is another. */
  #settled: Scene;
  /** The run of the settled scene, once a drag has opened another. */
  #interrupted: Run | undefined;
  #toldOfRuns = false;
  #past: Step[] = [];
  #future: Step[] = [];
  #opening: Scene | undefined;
  /** A change that needs rigid bodies waits for their download, and later ones wait for it. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: Host, listener: WorkbenchListener) {
    this.#host = host;
    this.#listener = listener;
    this.#autosave = new Autosave(host);
    this.#settled = host.scene;
    host.on("open", () => this.#opened());
  }

  get scenario(): Scenario {
    return this.#host.scene.scenario;
  }

  get item(): Item | undefined {
    return itemAt(this.scenario, this.selection);
  }

  /** Whether the scene that has just been opened is an edit. */
  get editing(): boolean {
    return this.#host.scene === this.#opening;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  select(selection: Selection | undefined): void {
    this.selection = selection;
    this.refusal = "";
    this.#listener.onChange();
  }

  /** Makes one step of the history. It gives the error if the change is refused, and then the scene is as it was. */
  edit(change: (draft: Draft) => Partial<Draft>): Promise<unknown> {
    return this.#attempt(async () => {
      const before = this.#present();
      const { scene, selection } = before;
      const after = { scene, selection, ...change({ scene: lighten(scene), selection }) };
      const same = sameJson(after.scene.scenario, before.scene.scenario);
      if (same && this.#host.scene === before.scene) return;
      await this.#settle(same ? before : after);
      if (same) return;
      this.#past = [...this.#past.slice(1 - HISTORY_LENGTH), before];
      this.#future = [];
      if (before.run) this.#tellOfRun();
    });
  }

  editScenario(change: (scenario: Scenario) => Scenario): Promise<unknown> {
    return this.edit(({ scene }) => ({ scene: { ...scene, scenario: change(scene.scenario) } }));
  }

  editItem(change: (item: Item) => Item): Promise<unknown> {
    // A box reports its change as it loses the focus, perhaps to a click that selects something else.
    const { selection } = this;
    return this.editScenario((scenario) => {
      const item = itemAt(scenario, selection);
      return selection && item ? replaced(scenario, selection, change(item)) : scenario;
    });
  }

  /** Shows the selected item changed, in the middle of a drag. `editItem` ends the drag. */
  preview(item: Item): Promise<unknown> {
    const { selection } = this;
    return this.#attempt(async () => {
      this.#interrupted = this.#present().run;
      const scene = lighten(this.#settled);
      if (selection) await this.#open({ ...scene, scenario: replaced(scene.scenario, selection, item) });
    });
  }

  undo(): Promise<unknown> {
    return this.#attempt(() => this.#travel(this.#past, this.#future));
  }

  redo(): Promise<unknown> {
    return this.#attempt(() => this.#travel(this.#future, this.#past));
  }

  #present(): Step {
    const { scene, simulation } = this.#host;
    const step = { scene: this.#settled, selection: this.selection };
    if (scene !== this.#settled) return { ...step, run: this.#interrupted };
    if (!hasBeenPlayed(simulation)) return step;
    return { ...step, run: { recording: simulation.recording(), tick: simulation.now } };
  }

  /** Once is enough for one who tries the scene after each edit. */
  #tellOfRun(): void {
    if (!this.#toldOfRuns) this.#host.notify("An edit begins a new run. Undo brings the old one back.");
    this.#toldOfRuns = true;
  }

  async #travel(from: Step[], to: Step[]): Promise<void> {
    const [present, next] = [this.#present(), from.at(-1)];
    if (!next) return;
    await this.#settle(next);
    from.pop();
    to.push(present);
  }

  #attempt(action: () => Promise<void>): Promise<unknown> {
    this.#queue = this.#queue
      .then(action)
      .catch((error: unknown) => error)
      .then((error) => {
        this.refusal = error ? messageOf(error) : "";
        if (!this.#host.signal.aborted) this.#listener.onChange();
        return error;
      });
    return this.#queue;
  }

  async #settle({ scene, selection, run }: Step): Promise<void> {
    await this.#open(scene, run);
    this.#settled = scene;
    this.selection = itemAt(scene.scenario, selection) && selection;
    this.#autosave.save();
  }

  async #open(scene: Scene, run?: Run): Promise<void> {
    this.#listener.beforeEdit();
    this.#opening = scene;
    try {
      await reopen(this.#host, scene, run);
    } finally {
      this.#opening = undefined;
    }
  }

  /** A scene from elsewhere begins a history of its own. */
  #opened(): void {
    const { scene } = this.#host;
    if (this.editing) return;
    if (scene !== this.#settled) {
      this.#settled = scene;
      this.#autosave = new Autosave(this.#host);
      [this.#past, this.#future, this.selection, this.refusal] = [[], [], undefined, ""];
    }
    this.#listener.onChange();
  }
}
