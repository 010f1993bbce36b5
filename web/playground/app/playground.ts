/** One running playground: it joins the simulation, the picture, the controls and the interface. */

import type { State } from "../../scenarios/index.ts";
import type { Graphics } from "../graphics/index.ts";
import { Hud } from "../hud/hud.ts";
import type { Shell } from "../hud/shell.ts";
import type { Controls } from "../input/controls.ts";
import { filePicker, listenForDrops } from "../input/drop.ts";
import { Input } from "../input/input.ts";
import type { Place } from "../project/library.ts";
import { Project } from "../project/project.ts";
import { listenForUndo } from "../project/undo-buttons.ts";
import { copyWhenReady } from "../share/clipboard.ts";
import { Playback } from "../simulation/playback.ts";
import { Session, tracePathsForAWhile } from "../simulation/session.ts";
import type { PlaygroundState } from "../state.ts";
import { messageOf } from "../ui/dom.ts";
import { type FeatureLoader, featureLoader } from "./features.ts";
import { runFrames } from "./frame-loop.ts";
import type { Game, Overlay } from "./game.ts";
import type { Engine, HostEvents, PanelName, Progress, Scene, Simulation } from "./host.ts";
import { fragmentOf, type ViewOptions, withViewParameters } from "./options.ts";
import { Router } from "./router.ts";

/** Seconds between refreshes of the figures in play. Faster ones cannot be read. */
const REFRESH_PERIOD = 0.1;
/** Seconds for which a paused picture is drawn after the view is moved, while the camera eases. */
const CAMERA_SETTLE_TIME = 1;

/** Where the playground stands. */
export interface Site {
  ownsPage: boolean;
  siteUrl: string;
  scriptUrl: string;
}

export interface PlaygroundParts {
  shell: Shell;
  engine: Engine;
  graphics: Graphics;
  site: Site;
  signal: AbortSignal;
}

interface Events extends HostEvents {
  refresh: undefined;
}

export class Playground implements Game {
  readonly root: ShadowRoot;
  readonly overlay: HTMLElement;
  readonly signal: AbortSignal;
  readonly ownsPage: boolean;
  readonly siteUrl: string;
  readonly scriptUrl: string;
  readonly session: Session;
  readonly playback: Playback;
  readonly project: Project;
  readonly input: Input;
  readonly feature: FeatureLoader = featureLoader(this);
  readonly router = new Router(this);
  readonly overlays = new Set<Overlay>();

  #shell: Shell;
  #graphics: Graphics;
  #hud: Hud;
  #events = new EventTarget();
  #picker = filePicker((files) => this.attempt(() => this.router.openFiles(files)));
  #loop = false;
  /** The last error that was shown. */
  #error: string | undefined;
  #wearsRig = false;
  #needsFrame = true;
  #settling = 0;
  #sinceRefresh = 0;
  /** The tick that a seek had not reached by the end of the last frame. */
  #lastTarget: number | undefined;

  constructor({ shell, engine, graphics, site, signal }: PlaygroundParts) {
    this.root = shell.root;
    this.overlay = shell.overlay;
    this.signal = signal;
    this.ownsPage = site.ownsPage;
    this.siteUrl = site.siteUrl;
    this.scriptUrl = site.scriptUrl;
    this.#shell = shell;
    this.#graphics = graphics;
    this.session = new Session(engine, {
      onOpen: (fresh) => this.#opened(fresh),
      progress: (label) => this.progress(label),
    });
    this.input = new Input(this, shell, (point) => this.#emit("click", point));
    this.playback = new Playback(this.session, this.controls);
    this.project = new Project(this, {
      beforeEdit: () => this.#emit("edit"),
      afterChange: () => this.#syncRig(),
      onChange: () => this.#emit("project"),
    });
    this.#hud = new Hud(this, shell);
    shell.frame.append(this.#picker);
    signal.addEventListener("abort", () => {
      graphics.dispose();
      this.session.dispose();
    });
  }

  /** Shows the interface and starts the frames, once the first scene is open. */
  start(): void {
    this.#shell.reveal(this.#hud.element);
    const openDropped = (files: Promise<File[]>): Promise<void> =>
      this.attempt(async () => this.router.openFiles(await files));
    listenForDrops(this.ownsPage ? window : this.root.host, this.#shell.frame, openDropped, this.signal);
    const listener = { onFrame: (elapsed: number) => this.#frame(elapsed), onRest: () => this.input.letGo() };
    runFrames(this.root.host, listener, this.signal);
    listenForUndo(this);
    this.input.start();
    this.#draw(0);
  }

  configure({ parts, loop }: ViewOptions): void {
    this.#hud.showOnly(parts);
    if (loop !== this.#loop) this.playback.looping = loop;
    this.#loop = loop;
    this.redraw();
  }

  get simulation(): Simulation {
    return this.session.simulation;
  }

  findSpawn(): Promise<Float64Array | undefined> {
    return this.session.findSpawn(this.signal);
  }

  get engine(): Engine {
    return this.session.engine;
  }

  get scene(): Scene {
    return this.session.scene;
  }

  get controls(): Controls {
    return this.input.controls;
  }

  get paused(): boolean {
    return this.playback.paused;
  }

  get state(): PlaygroundState {
    const state: State = JSON.parse(this.simulation.state());
    return { scenario: this.scene.name, backend: this.#graphics.backend, ...state };
  }

  get loops(): boolean {
    return this.#loop;
  }

  pause(): void {
    this.playback.pause();
    this.redraw();
  }

  play(): void {
    this.playback.play();
    this.redraw();
  }

  /** Takes steps with the controls as they are now, and draws. */
  step(count: number): void {
    this.input.poll(0);
    this.#turnCamera();
    this.playback.step(count);
    this.#needsFrame = true;
    this.#draw(0);
  }

  stepBy(direction: 1 | -1): void {
    this.pause();
    if (direction > 0) this.step(1);
    else this.playback.seek((this.playback.target ?? this.simulation.now) - 1);
  }

  redraw(): void {
    this.#needsFrame = true;
  }

  settleCamera(): void {
    this.#settling = CAMERA_SETTLE_TIME;
  }

  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): () => void {
    const handler = (event: Event): void => listener((event as CustomEvent).detail);
    this.#events.addEventListener(name, handler, { signal: this.signal });
    return () => this.#events.removeEventListener(name, handler);
  }

  onRefresh(listener: () => void): () => void {
    return this.on("refresh", listener);
  }

  setOverlay(name: Overlay, on: boolean): void {
    if (on) this.overlays.add(name);
    else this.overlays.delete(name);
    if (!this.signal.aborted) this.simulation.setOverlay(name, on);
    this.redraw();
  }

  choose(name: string): Promise<void> {
    return this.attempt(() => this.router.pick(name));
  }

  openProject(place: Place): Promise<void> {
    return this.attempt(() => this.router.openStored(place));
  }

  deleteProject(place: Place): Promise<void> {
    return this.attempt(() => this.router.delete(place));
  }

  share(): Promise<void> {
    const { copied, provide } = copyWhenReady();
    const link = this.feature("share").then((share) => share.showDialog(undefined, copied));
    provide(link);
    return this.attempt(() => link);
  }

  holdMoment(): void {
    this.pause();
    if (this.input.inputFocus.engaged) this.notify("The run is paused at this moment. P plays on.");
    else this.playback.awaitsVisitor = true;
  }

  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!this.signal.aborted) this.notify(messageOf(error), "error");
    }
    this.redraw();
  }

  notify(message: string, kind?: "info" | "error"): void {
    if (kind === "error") this.#error = message;
    this.#shell.notices.show(message, kind);
  }

  /** That work is not being saved stays on show until it is. */
  clearError(message?: string): void {
    if (message ? message === this.#error : this.#error !== this.project.trouble) this.#shell.notices.clearError();
  }

  offer(card: HTMLElement): void {
    this.#shell.notices.element.prepend(card);
  }

  progress(label: string): Progress {
    return this.#shell.notices.progress(label);
  }

  openPanel(name: PanelName): Promise<void> {
    return this.#hud.drawer.open(name);
  }

  dialog(title: string, content: HTMLElement): HTMLDialogElement {
    this.controls.release("keyboard");
    return this.#shell.dialog(title, content);
  }

  pickFiles(): void {
    this.#picker.click();
  }

  lockPointer(): void {
    this.input.lockPointer();
  }

  get fragment(): string {
    return fragmentOf(location.hash);
  }

  async linkFragment(): Promise<string> {
    return fragmentOf(await (await this.feature("share")).url({}));
  }

  setFragment(fragment: string, mode: "push" | "replace"): void {
    if (!this.ownsPage) return;
    const hash = `#${withViewParameters(fragment, this.fragment)}`;
    if (hash === location.hash) return;
    if (mode === "push") history.pushState(null, "", hash);
    else history.replaceState(null, "", hash);
  }

  #emit<Name extends keyof Events>(name: Name, detail?: Events[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #opened(fresh: boolean): void {
    this.playback.reset();
    for (const name of this.overlays) this.simulation.setOverlay(name, true);
    if (fresh) {
      this.playback.looping = this.#loop;
      this.#shell.notices.clear();
    }
    this.simulation.frame(0, 1);
    this.#hud.open(fresh);
    this.#emit("open", { fresh });
    this.redraw();
  }

  /** Puts the scene's rig on the character, or takes the last scene's off. */
  async #syncRig(): Promise<void> {
    this.redraw();
    const hasRig = Boolean(this.scene.scenario.rig);
    if (!hasRig && !this.#wearsRig) return;
    this.#wearsRig = hasRig;
    await (await this.feature("files")).applyRig();
    this.redraw();
  }

  #turnCamera(): void {
    const { yaw, pitch, zoom } = this.controls.takeLook();
    if (yaw === 0 && pitch === 0 && zoom === 1) return;
    this.simulation.look(yaw, pitch);
    if (zoom !== 1) this.simulation.zoom(zoom);
    this.settleCamera();
  }

  #frame(elapsed: number): void {
    if (this.session.searching) return;
    try {
      this.input.poll(elapsed);
      this.#turnCamera();
      const { target } = this.playback;
      const moving = !this.paused || target !== undefined || this.#settling > 0;
      const dragged = this.#lastTarget !== undefined && target !== this.#lastTarget;
      this.#settling -= elapsed;
      this.playback.advance(elapsed);
      this.#lastTarget = this.playback.target;
      // Drawing the ticks on the way would slow a seek and flicker. A thumb that keeps moving needs some picture.
      if (this.#lastTarget !== undefined && !dragged) this.#emit("refresh");
      else if (moving || this.#needsFrame) this.#draw(elapsed);
    } catch (error) {
      // The same failure would come again in every frame.
      this.playback.pause();
      this.#needsFrame = false;
      this.notify(`The run has stopped: ${messageOf(error)}`, "error");
    }
  }

  #draw(elapsed: number): void {
    this.#sinceRefresh += elapsed;
    const refresh = this.paused || this.#sinceRefresh >= REFRESH_PERIOD || elapsed === 0;
    this.#needsFrame = !tracePathsForAWhile(this.simulation);
    this.simulation.frame(elapsed, this.playback.alpha);
    this.#graphics.draw(this.simulation);
    this.#needsFrame ||= this.simulation.isBehind();
    this.#emit("frame");
    if (!refresh) return;
    this.#sinceRefresh = 0;
    this.#emit("refresh");
  }
}
