/** What the editor's buttons and keys do to the scene. */

import type { Pick } from "../../scenarios/index.ts";
import type { Host, StagePoint } from "../app/host.ts";
import type { Body, Surface } from "../math/placement.ts";
import { addScaled, dot, eulerToBasis, normalize, ORIGIN, type Vector, vector, WORLD_AXES } from "../math/vector.ts";
import { titleOf } from "../project/work.ts";
import { MOVE_STEP } from "./drags.ts";
import { characterOf, type EditorCamera, rayAt } from "./editor-camera.ts";
import { BLANK, type Item, itemAt, itemsOf, positionOf, replaced, type Template } from "./items.ts";
import { alignedTo, copyBeside, movedTo, placedOn } from "./transforms.ts";
import type { Workbench } from "./workbench.ts";

/** Metres from the focus past which the surface in the middle of the picture is too far to put a new item on. */
const FARTHEST_PLACE = 12;
/** Metres beyond the focus at which a new item goes instead. */
const NEAR_PLACE = 4;

/** The world's axis, or its opposite, that is nearest to a direction. */
function nearestAxis(direction: Vector): Vector {
  const [axis] = WORLD_AXES.toSorted((a, b) => Math.abs(dot(b, direction)) - Math.abs(dot(a, direction)));
  return addScaled(ORIGIN, axis, Math.sign(dot(axis, direction)));
}

/** On a surface that is square to an axis, the other two go to the grid. */
function onGrid({ point, normal }: Surface): Surface {
  const snapped = (axis: number): number => Math.round(point[axis] / MOVE_STEP) * MOVE_STEP;
  return { normal, point: vector((axis) => (Math.abs(normal[axis]) < 1e-3 ? snapped(axis) : point[axis])) };
}

export class Commands {
  #host: Host;
  #bench: Workbench;
  #camera: EditorCamera;

  constructor(host: Host, bench: Workbench, camera: EditorCamera) {
    this.#host = host;
    this.#bench = bench;
    this.#camera = camera;
  }

  /** A scenario always has a character. */
  get canDelete(): boolean {
    const { selection, scenario } = this.#bench;
    return selection !== undefined && (selection.list !== "characters" || itemsOf(scenario, "characters").length > 1);
  }

  pick({ x, y }: StagePoint): Pick | null {
    return JSON.parse(this.#host.simulation.pick(x, y));
  }

  add({ label, list, item }: Template): void {
    const surface = onGrid(this.#surfaceInView());
    // Where gravity curves, up is wherever the ground faces.
    const curved = this.#bench.scenario.fields?.some(({ shape }) => !("zone" in shape));
    const up = curved ? surface.normal : nearestAxis(characterOf(this.#host).up);
    const placed = placedOn(list === "pieces" ? alignedTo(item, up) : item, list, surface, this.#body());
    this.#bench.edit(`Add ${label.toLowerCase()}`, ({ scene }) => {
      const selection = { list, index: itemsOf(scene.scenario, list).length };
      return { scene: { ...scene, scenario: replaced(scene.scenario, selection, placed) }, selection };
    });
  }

  duplicate(): void {
    this.#replaceSelected("Duplicate", (item) => [item, copyBeside(item)]);
  }

  delete(): void {
    if (this.canDelete) this.#replaceSelected("Delete", () => []);
  }

  /** Sets the selected item down on the surface under a click. False if there is none. */
  placeAt(point: StagePoint, snap: boolean): boolean {
    const [surface, { selection }] = [this.pick(point), this.#bench];
    if (!surface || !selection) return false;
    this.#bench.editItem((item) => placedOn(item, selection.list, snap ? onGrid(surface) : surface, this.#body()));
    return true;
  }

  /** Moves the selected item one step along the world's axes that are nearest to the view's right, up and ahead. */
  nudge([right, up, ahead]: Vector): void {
    const [centre, side] = [rayAt(this.#host, 0.5, 0.5).direction, rayAt(this.#host, 1, 0.5).direction];
    const upwards = nearestAxis(characterOf(this.#host).up);
    const rightwards = nearestAxis(addScaled(side, centre, -dot(side, centre)));
    const forwards = vector((axis) => (upwards[axis] || rightwards[axis] ? 0 : Math.sign(centre[axis])));
    const way = addScaled(addScaled(addScaled(ORIGIN, rightwards, right), upwards, up), forwards, ahead);
    this.#bench.editItem((item) => movedTo(item, addScaled(positionOf(item), way, MOVE_STEP)));
  }

  /** Brings the selected item to the middle of the picture. */
  frame(): void {
    if (this.#bench.item) this.#camera.lookAt(positionOf(this.#bench.item));
  }

  /** Begins another project. The character keeps its look and its tuning. */
  async startAfresh(): Promise<void> {
    const { project, scene } = this.#host;
    const wasSaved = project.isSaved;
    await project.begin("New scene", ({ scenario: { rig } }) => ({
      scene: { name: "custom", scenario: { ...BLANK, ...(rig && { rig }) } },
    }));
    if (wasSaved) this.#host.notify(`${titleOf(scene)} is kept under Open.`);
  }

  /** The last of the new items is selected. */
  #replaceSelected(label: string, make: (item: Item) => Item[]): void {
    this.#bench.edit(label, ({ scene, selection }) => {
      const item = itemAt(scene.scenario, selection);
      if (!item || !selection) return {};
      const items = make(item);
      return {
        scene: { ...scene, scenario: replaced(scene.scenario, selection, ...items) },
        selection: items.length > 0 ? { ...selection, index: selection.index + items.length - 1 } : undefined,
      };
    });
  }

  #body(): Body {
    const { radius, height } = JSON.parse(this.#host.simulation.settings());
    return { radius, height, up: eulerToBasis(this.#bench.scenario.gravity?.rotation)[1] };
  }

  /** What lies in the middle of the picture or, failing that, a place ahead at the level of the feet. */
  #surfaceInView(): Surface {
    const [seen, { focus }] = [this.pick({ x: 0.5, y: 0.5 }), this.#camera];
    if (seen && Math.hypot(...addScaled(seen.point, focus, -1)) < FARTHEST_PLACE) return seen;
    const [{ up, position }, { direction }] = [characterOf(this.#host), rayAt(this.#host, 0.5, 0.5)];
    const ahead = addScaled(focus, normalize(addScaled(direction, up, -dot(direction, up))), NEAR_PLACE);
    const height = dot(addScaled(ahead, position, -1), up);
    return { point: Math.abs(height) < FARTHEST_PLACE ? addScaled(ahead, up, -height) : ahead, normal: up };
  }
}
