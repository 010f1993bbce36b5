/**
 * What the playground offers to the features that it loads on demand, and what it asks of them.
 * The page knows them only by these types, so the first frame downloads none of them.
 */

import type { Scenario } from "../../scenarios/index.ts";
import type { Simulation } from "../../wasm/sim/surefoot.js";
import type { StagePoint } from "../input/pointer.ts";

export type { Simulation, StagePoint };

/** The wasm module that a simulation comes from. */
export type Engine = typeof import("../../wasm/sim/surefoot.js");

export interface SceneMesh {
  positions: Float32Array;
  indices: Uint32Array;
}

/** All that makes a scene. It is never changed in place: an edit opens a new one. */
export interface Scene {
  /** What `state.scenario` reports: a built-in scenario's name, or a file's. */
  readonly name: string;
  /** As at tick 0. Tuning is in the recording. */
  readonly scenario: Scenario;
  /** Meshes that pieces name, kept out of `scenario` because they are large. Compared by identity. */
  readonly meshes?: ReadonlyMap<string, SceneMesh>;
  /** The built-in revision that this scene is, or was edited from, such as `half-pipe@1`. */
  readonly base?: string;
}

export interface OpenOptions {
  /** For an edit of the present scene: the view stays, and so do the panels and the pause. */
  keepCamera?: boolean;
  /** For a change that the simulation's steps do not see, such as a rig: the view stays, and the run goes on. */
  keepRun?: boolean;
  /** A run of this scene, as `Simulation.recording` gave it. */
  recording?: Uint8Array;
  /** Opens paused at this tick of the recording. Without it, a recording plays from its start. */
  tick?: number;
}

export interface Progress {
  /** `share` runs from 0 to 1. Leave it out where it is not known. */
  update(label: string, share?: number): void;
  done(): void;
}

/** The contents of the drawer. It is made once, and told when it comes into view and goes. */
export interface Panel {
  readonly element: HTMLElement;
  show?(): void;
  hide?(): void;
}

export type PanelName = "tune" | "camera" | "solver" | "files" | "edit";

export interface HostEvents {
  /** A scene was opened. `simulation` may be another object than before. */
  open: undefined;
  /** A frame was drawn: the time to move whatever is laid over the stage. */
  frame: undefined;
  /** A click or tap on the stage that was not a drag. */
  click: StagePoint;
}

export interface Host {
  readonly root: ShadowRoot;
  /** Covers the picture exactly and lets the pointer through. Children opt in with `pointer-events`. */
  readonly overlay: HTMLElement;
  /** Aborted when the element is removed. Give it to every listener outside the shadow root. */
  readonly signal: AbortSignal;
  /** Whether this is the site's own page, whose address and storage the playground may use. */
  readonly ownsPage: boolean;
  /** The address of the site's page, without a fragment: where links lead. */
  readonly siteUrl: string;
  /** The address of the script that defines the element, for a snippet that embeds it. */
  readonly scriptUrl: string;

  /** Replaced when a scene needs rigid bodies, so read it each time. */
  readonly simulation: Simulation;
  readonly engine: Engine;
  readonly scene: Scene;
  /** Opens a scene. If it rejects, the present scene goes on. It shows no message itself. */
  open(scene: Scene, options?: OpenOptions): Promise<void>;

  readonly paused: boolean;
  pause(): void;
  play(): void;
  /** Asks for a frame, after a change to the simulation while paused. */
  redraw(): void;
  /** Listens until the returned function is called, or the element is removed. */
  on<Name extends keyof HostEvents>(name: Name, listener: (detail: HostEvents[Name]) => void): () => void;

  /** Shows text as text. An error stays until it is dismissed, or until the next one. */
  notify(message: string, kind?: "info" | "error"): void;
  progress(label: string): Progress;
  openPanel(name: PanelName): Promise<void>;
  /** Shows a modal dialog, which is removed when it closes. */
  dialog(title: string, content: HTMLElement): HTMLDialogElement;
  /** Asks for files and treats them as dropped. Call it from a click. */
  pickFiles(): void;
  /** Writes the page's fragment without opening it, keeping `embed` and `backend`. Idle in an embed. */
  setFragment(fragment: string, history: "push" | "replace"): void;
}

/** `files/index.ts`: dropped levels and rigs. */
export interface FilesFeature {
  /** Rejects with the sentence to show, and then the scene is as it was. */
  load(files: File[]): Promise<void>;
  /** Called after opening a scene that has a `rig`, and the first one after it that has none. */
  applyRig(): Promise<void>;
  readonly panel: Panel;
}

/** `editor/index.ts` */
export interface EditorFeature {
  readonly panel: Panel;
}

/** `share/index.ts`: links and scenario files. Each method rejects with the sentence to show. */
export interface ShareFeature {
  /** Opens a fragment (without its `#`) that is more than the name of a built-in scenario. */
  openLink(fragment: string): Promise<void>;
  openFile(bytes: Uint8Array, name: string): Promise<void>;
  /** Gives an address to the open scene, a built-in scenario that was picked in `before` and took its rig along. */
  keepPick(before: Scene): Promise<void>;
  url(options: { recording?: boolean }): Promise<string>;
  /** Opens at the link, or at the settings as code. */
  showDialog(page?: "Code"): Promise<void>;
}
