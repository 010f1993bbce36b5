/**
 * What the playground offers to the features that it loads on demand, and what it asks of them.
 * The page knows them only by these types, so the first frame downloads none of them.
 */

import type { StagePoint } from "../input/pointer.ts";
import type { Place } from "../project/library.ts";
import type { Project } from "../project/project.ts";
import type { Scene, SceneMesh } from "../project/scene.ts";
import type { Work } from "../project/work.ts";
import type { Engine, Simulation } from "../simulation/builds.ts";
import type { Progress } from "./progress.ts";

export type { Engine, Progress, Scene, SceneMesh, Simulation, StagePoint };

/** The contents of the drawer. It is made once, and told when it comes into view and goes. */
export interface Panel {
  readonly element: HTMLElement;
  show?(): void;
  hide?(): void;
}

export type PanelName = "tune" | "camera" | "solver" | "files" | "edit";

export interface HostEvents {
  /** The scene is about to be replaced in the same view. */
  edit: undefined;
  /** A scene was opened: not `fresh` if the same one goes on, edited. `simulation` may be another object than before. */
  open: { fresh: boolean };
  /** The project, its history or the list of projects has changed. */
  project: undefined;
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
  /** The only way to change the scene or the tuning. */
  readonly project: Project;
  /** These two do as a visitor asked, so a failure becomes a message. */
  openProject(place: Place): Promise<void>;
  deleteProject(place: Place): Promise<void>;

  readonly paused: boolean;
  pause(): void;
  play(): void;
  /** Asks for a frame, after a change to the simulation while paused. */
  redraw(): void;
  /** Listens until the returned function is called, or the element is removed. */
  on<Name extends keyof HostEvents>(name: Name, listener: (detail: HostEvents[Name]) => void): () => void;

  /** Shows text as text. An error stays until it is dismissed, or until the next one. */
  notify(message: string, kind?: "info" | "error"): void;
  /** Takes away the error that shows, or with a `message` only that one. */
  clearError(message?: string): void;
  /** Shows a card among the messages, until the caller removes it. */
  offer(card: HTMLElement): void;
  progress(label: string): Progress;
  /** x, y, z and the yaw in degrees of a free place on the scene's walkable ground. The picture waits meanwhile. */
  findSpawn(): Promise<Float64Array | undefined>;
  openPanel(name: PanelName): Promise<void>;
  /** Shows a modal dialog, which is removed when it closes. */
  dialog(title: string, content: HTMLElement): HTMLDialogElement;
  /** Asks for files and treats them as dropped. Call it from a click. */
  pickFiles(): void;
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
  /** Reads a fragment (without its `#`) that is more than the name of a built-in scenario. */
  readLink(fragment: string): Promise<Work>;
  readFile(bytes: Uint8Array, name: string): Work;
  url(options: { recording?: boolean }): Promise<string>;
  /** Opens at the link, or at the settings as code. It gives the link that is to be copied, if there is one. */
  showDialog(page?: "Code", copied?: Promise<boolean>): Promise<string | undefined>;
}
