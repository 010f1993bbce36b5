/** The Edit panel: joins the workbench, the gizmo and the view to buttons, clicks and keys. */

import type { EditorFeature, Host, Panel, StagePoint } from "../app/host.ts";
import { controlNeeds } from "../input/keyboard.ts";
import { button, iconButton, relabel } from "../ui/button.ts";
import { adopt, h, setText } from "../ui/dom.ts";
import { switchField } from "../ui/fields.ts";
import { segmented, tabs } from "../ui/tabs.ts";
import { Commands } from "./commands.ts";
import { MOVE_STEP, type Tool, TURN_STEP } from "./drags.ts";
import css from "./editor.css?inline";
import { EditorCamera } from "./editor-camera.ts";
import { Gizmo } from "./gizmo.ts";
import { Inspector } from "./inspector.ts";
import { positionOf, type Selection } from "./items.ts";
import { JsonView } from "./json-view.ts";
import { Outline, palette } from "./outline.ts";
import { listenForPanning } from "./panning.ts";
import { Workbench } from "./workbench.ts";

const TOOLS = [
  { value: "move", label: "Move" },
  { value: "turn", label: "Turn" },
  { value: "resize", label: "Resize" },
] as const;

const HELP =
  "Click a piece or a dot to select it. W, A, S, D, Q and E, or a drag with the right button, move the view. " +
  "P tries the scene, and an edit goes back to its start.";
const TOUCH_HELP = "Tap a piece or a dot to select it. Two fingers move the view.";

class Editor implements Panel {
  readonly element: HTMLElement;

  #host: Host;
  #camera: EditorCamera;
  #bench: Workbench;
  #commands: Commands;
  #gizmo: Gizmo;
  #inspector: Inspector;
  #json: JsonView;
  #outline = new Outline((selection) => this.#choose(selection));
  #tools = segmented<Tool>("Tool", TOOLS, (tool) => this.#useTool(tool));
  #play = iconButton("play", "Try it", () => (this.#host.paused ? this.#host.play() : this.#host.pause()));
  #add = button("Add", () => this.#showPalette(Boolean(this.#palette.hidden)), { icon: "plus" });
  #palette = palette((template) => {
    this.#showPalette(false);
    this.#add.focus();
    this.#commands.add(template);
  });
  #place = button("Place", () => this.#arm(!this.#placing));
  #delete = iconButton("trash", "Delete", () => this.#commands.delete());
  #refusal = h("p", { class: "error", role: "status" });
  #forItem = h("div");
  #forScene = h("div");
  #placing = false;
  #resumes = false;
  /** Aborted when the panel is hidden. */
  #shown: AbortController | undefined;

  constructor(host: Host) {
    adopt(host.root, css);
    this.#host = host;
    this.#camera = new EditorCamera(host);
    this.#bench = new Workbench(host, () => this.#refresh());
    this.#commands = new Commands(host, this.#bench, this.#camera);
    this.#gizmo = new Gizmo(host, this.#bench);
    this.#inspector = new Inspector(this.#bench);
    this.#json = new JsonView(host, this.#bench);
    const pages = tabs("View", { Build: this.#buildPage(), JSON: this.#json.element }, () => this.#refresh());
    pages.firstElementChild?.append(this.#play);
    this.element = h("div", { class: "editor" }, pages);
    host.on("edit", () => this.#shown && this.#camera.lookAt());
    host.on("open", ({ fresh }) => (fresh ? this.#camera.follow() : this.#camera.hold()));
    host.on("project", () => this.#shown && !this.#gizmo.dragging && this.#json.refresh());
    host.on("frame", () => this.#frame());
    host.on("click", (point) => this.#shown && this.#clicked(point));
  }

  show(): void {
    const host = this.#host;
    this.#shown = new AbortController();
    const { signal } = this.#shown;
    this.#resumes = !host.paused;
    host.pause();
    host.overlay.append(this.#gizmo.element);
    // Before the panel's own Escape. The site's page has the keys even when nothing in it has the focus.
    const keys: EventTarget = host.ownsPage ? window : host.root;
    keys.addEventListener("keydown", (event) => this.#pressed(event as KeyboardEvent), { signal, capture: true });
    window.addEventListener("keyup", (event) => this.#camera.release(event.code), { signal });
    window.addEventListener("blur", () => this.#camera.release(), { signal });
    listenForPanning(host, (across, down) => this.#camera.pan(across, down), signal);
    this.#refresh();
  }

  hide(): void {
    this.#shown?.abort();
    this.#shown = undefined;
    if (this.#host.signal.aborted) return;
    this.#gizmo.cancel();
    this.#gizmo.element.remove();
    this.#arm(false);
    this.#camera.follow();
    this.#host.simulation.select(-1);
    if (this.#resumes) this.#host.play();
  }

  #buildPage(): HTMLElement {
    const commands = this.#commands;
    const snap = switchField({
      label: `Snap to ${MOVE_STEP} m and ${TURN_STEP}°`,
      help: "Hold Alt in a drag for the opposite.",
      value: true,
      onChange: (on) => (this.#gizmo.snap = on),
    });
    const lookAt = button("Look at", () => commands.frame());
    const duplicate = iconButton("copy", "Duplicate", () => commands.duplicate());
    this.#place.title = "Then click a surface to set it down there";
    this.#forItem.append(
      this.#tools.element,
      h("div", { class: "row even" }, this.#place, lookAt, duplicate, this.#delete),
      snap.element,
    );
    this.#forScene.append(
      h("p", { class: "note without-touch" }, HELP),
      h("p", { class: "note with-touch" }, TOUCH_HELP),
      h(
        "div",
        { class: "row even" },
        button("Place the spawn", () => this.#placeSpawn()),
        button("New scene", () => commands.startAfresh()),
      ),
    );
    this.#showPalette(false);
    this.#arm(false);
    const menus = h("div", { class: "row menus" }, this.#outline.element, this.#add);
    return h("div", {}, menus, this.#palette, this.#forItem, this.#forScene, this.#inspector.element, this.#refusal);
  }

  #refresh(): void {
    if (!this.#shown) return;
    const { scenario, selection } = this.#bench;
    this.#host.simulation.select(selection?.list === "pieces" ? selection.index : -1);
    this.#delete.disabled = !this.#commands.canDelete;
    this.#forItem.hidden = !selection;
    this.#forScene.hidden = Boolean(selection);
    if (!selection) this.#arm(false);
    this.#outline.show(scenario, selection);
    this.#inspector.refresh();
    setText(this.#refusal, this.#inspector.refusal);
    this.#gizmo.refresh();
    if (!this.#gizmo.dragging) this.#json.refresh();
    this.#host.redraw();
  }

  #frame(): void {
    if (!this.#shown) return;
    const { paused } = this.#host;
    this.#resumes ||= !paused;
    relabel(this.#play, paused ? "play" : "pause", paused ? "Try it" : "Back to editing");
    this.#camera.frame();
    this.#gizmo.draw();
  }

  #showPalette(open: boolean): void {
    this.#palette.hidden = !open;
    this.#add.setAttribute("aria-expanded", String(open));
  }

  #useTool(tool: Tool): void {
    this.#gizmo.tool = tool;
    this.#tools.set(tool);
    this.#host.redraw();
  }

  /** Whether the next click sets the selected item down. */
  #arm(on: boolean): void {
    this.#placing = on;
    this.#place.setAttribute("aria-pressed", String(on));
    this.#gizmo.element.classList.toggle("placing", on);
    if (on) this.#host.notify("Choose a surface to set it down on.");
  }

  #placeSpawn(): void {
    this.#bench.select({ list: "characters", index: 0 });
    this.#arm(true);
  }

  /** What is chosen from the list is brought into the picture, if it is not there. */
  #choose(selection: Selection | undefined): void {
    this.#host.pause();
    this.#bench.select(selection);
    const { item } = this.#bench;
    const seen = item && this.#host.simulation.project(...positionOf(item));
    if (!seen || Math.max(Math.abs(seen[0] - 0.5), Math.abs(seen[1] - 0.5)) > 0.25) this.#commands.frame();
  }

  #clicked(point: StagePoint): void {
    if (this.#placing) {
      if (this.#commands.placeAt(point, this.#gizmo.snap)) this.#arm(false);
      return;
    }
    const picked = this.#commands.pick(point);
    if (picked) this.#host.pause();
    this.#bench.select(picked ? { list: "pieces", index: picked.piece } : undefined);
  }

  #pressed(event: KeyboardEvent): void {
    const [target] = event.composedPath();
    const command = event.ctrlKey || event.metaKey;
    // A list has no use for shortcuts, and is often what has the focus.
    if (controlNeeds(event) && !(command && target instanceof HTMLSelectElement)) return;
    if (!command && !event.altKey && this.#host.paused) this.#camera.press(event.code);
    const action = command ? this.#shortcut(event) : !event.altKey && this.#host.paused && this.#plainKey(event.code);
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** By the letter and not by its place, as in every other program. */
  #shortcut({ key }: KeyboardEvent): (() => unknown) | undefined {
    const letter = key?.toLowerCase();
    // Undo and Redo wait for the end of a drag.
    if (this.#gizmo.dragging) return letter === "z" || letter === "y" ? () => {} : undefined;
    return letter === "d" ? () => this.#commands.duplicate() : undefined;
  }

  #plainKey(code: string): (() => unknown) | undefined {
    const commands = this.#commands;
    if (this.#gizmo.dragging) return code === "Escape" ? () => this.#gizmo.cancel() : undefined;
    if (!this.#bench.selection) return undefined;
    const actions: Record<string, () => unknown> = {
      Escape: () => (this.#placing ? this.#arm(false) : this.#bench.select(undefined)),
      Delete: () => commands.delete(),
      Backspace: () => commands.delete(),
      KeyF: () => commands.frame(),
      Digit1: () => this.#useTool("move"),
      Digit2: () => this.#useTool("turn"),
      Digit3: () => this.#useTool("resize"),
      ArrowRight: () => commands.nudge([1, 0, 0]),
      ArrowLeft: () => commands.nudge([-1, 0, 0]),
      PageUp: () => commands.nudge([0, 1, 0]),
      PageDown: () => commands.nudge([0, -1, 0]),
      ArrowUp: () => commands.nudge([0, 0, 1]),
      ArrowDown: () => commands.nudge([0, 0, -1]),
    };
    return actions[code];
  }
}

export function create(host: Host): EditorFeature {
  return { panel: new Editor(host) };
}
