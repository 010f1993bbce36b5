/** What is selected in the editor, and each edit's way into the project. */

import type { Scenario } from "../../scenarios/index.ts";
import type { Host, Scene } from "../app/host.ts";
import { twinsIn, withTwinsJoined } from "../project/level-pieces.ts";
import { withFittingVersion } from "../project/version.ts";
import { lighten } from "../share/file.ts";
import { sameJson } from "../share/json.ts";
import { type Item, itemAt, replaced, type Selection, titleOf } from "./items.ts";

export interface Draft {
  scene: Scene;
  selection: Selection | undefined;
}

function joined(before: Scene, after: Scene): Scene {
  return { ...after, scenario: withFittingVersion(withTwinsJoined(before.scenario, after.scenario)) };
}

export class Workbench {
  selection: Selection | undefined;
  /** The error of the last change, if it was refused. */
  refusal: unknown;

  #host: Host;
  #onChange: () => void;
  /** What was selected in each scenario of the history, to be selected again by Undo and Redo. */
  #selections = new WeakMap<Scenario, { selection: Selection | undefined }>();
  #toldOfRuns = false;

  /** `onChange` hears that the scene or the selection has changed, or that a change was refused. */
  constructor(host: Host, onChange: () => void) {
    this.#host = host;
    this.#onChange = onChange;
    host.on("open", ({ fresh }) => this.#opened(fresh));
  }

  get scenario(): Scenario {
    return this.#host.scene.scenario;
  }

  get item(): Item | undefined {
    return itemAt(this.scenario, this.selection);
  }

  select(selection: Selection | undefined): void {
    const twin = selection?.list === "pieces" ? twinsIn(this.scenario).get(selection.index) : undefined;
    this.selection = twin === undefined ? selection : { list: "pieces", index: twin };
    this.refusal = undefined;
    this.#onChange();
  }

  /** Makes one step to undo. It gives the error if the change is refused, and then the scene is as it was. */
  edit(label: string, change: (draft: Draft) => Partial<Draft>): Promise<unknown> {
    const { project } = this.#host;
    let endsRun = false;
    const editing = project.edit(label, (scene) => {
      const draft = { scene: lighten(scene), selection: this.selection };
      const after = { ...draft, ...change(draft) };
      if (sameJson(after.scene.scenario, draft.scene.scenario) && after.scene.meshes === draft.scene.meshes)
        return scene;
      const edited = joined(scene, after.scene);
      this.#selections.set(scene.scenario, draft).set(edited.scenario, { selection: after.selection });
      endsRun = project.work.recording !== undefined;
      return edited;
    });
    return this.#attempt(editing.then(() => void (endsRun && this.#tellOfRun())));
  }

  editScenario(change: (scenario: Scenario) => Scenario, label = "Edit the scene"): Promise<unknown> {
    return this.edit(label, ({ scene }) => ({ scene: { ...scene, scenario: change(scene.scenario) } }));
  }

  editItem(change: (item: Item) => Item): Promise<unknown> {
    // A box reports its change as it loses the focus, perhaps to a click that selects something else.
    const { selection, item: selected } = this;
    const edited = (scenario: Scenario): Scenario => {
      const item = itemAt(scenario, selection);
      return selection && item ? replaced(scenario, selection, change(item)) : scenario;
    };
    return this.editScenario(edited, selection && selected && `Edit ${titleOf(selection, selected)}`);
  }

  /** Shows the selected item changed, in the middle of a drag. `editItem` ends the drag. */
  preview(item: Item): void {
    const { selection } = this;
    if (!selection) return;
    const moved = (scene: Scene): Scene =>
      joined(scene, { ...scene, scenario: replaced(scene.scenario, selection, item) });
    void this.#attempt(this.#host.project.preview((scene) => moved(lighten(scene))));
  }

  /** Once is enough for one who tries the scene after each edit. */
  #tellOfRun(): void {
    if (!this.#toldOfRuns) this.#host.notify("An edit begins a new run. Undo brings the old one back.");
    this.#toldOfRuns = true;
  }

  async #attempt(change: Promise<void>): Promise<unknown> {
    this.refusal = await change.catch((error: unknown) => error);
    if (!this.#host.signal.aborted) this.#onChange();
    return this.refusal;
  }

  #opened(fresh: boolean): void {
    const { selection } = this.#selections.get(this.scenario) ?? { selection: fresh ? undefined : this.selection };
    this.selection = itemAt(this.scenario, selection) && selection;
    this.refusal = undefined;
    this.#onChange();
  }
}
