/** `<surefoot-playground>`: its attributes, its methods, and its life from insertion to removal. */

import { SurefootError } from "../lib/error.ts";
import type { Scenario } from "../scenarios/scenario.generated.ts";
import { addressesOf } from "./addresses.ts";
import { whenNear } from "./app/frame-loop.ts";
import { createPlayground, openFirst } from "./app/launch.ts";
import { DEFAULT_SCENARIO, fragmentOf, type ViewOptions, viewOptions } from "./app/options.ts";
import type { Playground, Site } from "./app/playground.ts";
import { Shell } from "./hud/shell.ts";
import type { PlaygroundState } from "./state.ts";
import { messageOf } from "./ui/dom.ts";

const TAG = "surefoot-playground";
/** Steps in one call of `step`: over four hours of play, and more would hang the page. */
const MOST_STEPS = 1_000_000;
/** A fragment that the playground wrote, as against one of its host page's own. */
const LINK = /^#(share|scenario)=/;

/** @internal Where the element was loaded from, and which element, if any, is the site's own page. */
export interface Origin {
  scriptUrl: string;
  page?: Element | null;
}

let origin: Origin = { scriptUrl: "" };

/** The element's time in a document, from insertion to removal. Putting a removed element back begins another. */
class Mount {
  readonly abort = new AbortController();
  playground: Playground | undefined;
  /** Starts the downloads without waiting to be scrolled near. */
  hurry: () => void = () => {};
  readonly hurried = new Promise<void>((resolve) => {
    this.hurry = resolve;
  });
  begin: (start: Promise<Playground>) => void = () => {};
  readonly started = new Promise<Playground>((resolve) => {
    this.begin = resolve;
  });
  ready: Promise<void> = this.started.then(() => {});
  connected = false;

  constructor() {
    // The failure is on the screen. Only one who asks for `ready` should hear of it again.
    this.ready.catch(() => {});
  }
}

export class SurefootPlayground extends HTMLElement {
  static readonly observedAttributes = ["scenario", "src", "controls", "loop"];

  #root = this.attachShadow({ mode: "open" });
  #mount = new Mount();
  #startPaused = false;

  /** Resolves when the scene that the attributes ask for can be played. Rejects if the browser cannot run it. */
  get ready(): Promise<void> {
    return this.#mount.ready;
  }

  /** A copy of the run's present state. */
  get state(): PlaygroundState {
    return this.#running("state").state;
  }

  pause(): void {
    this.#startPaused = true;
    this.#mount.playground?.pause();
  }

  play(): void {
    this.#startPaused = false;
    this.#mount.playground?.play();
  }

  /** Takes steps at once with the keys that are held, and draws. */
  step(count = 1): void {
    if (!Number.isInteger(count) || count < 0 || count > MOST_STEPS) {
      throw new SurefootError(`count must be a whole number from 0 to ${MOST_STEPS}`);
    }
    this.#running("step").step(count);
  }

  /** Opens a built-in scenario by name, a scenario, a share link or the address of a scenario file. */
  load(source: string | URL | Scenario): Promise<void> {
    return this.#request((playground) => playground.router.open(source));
  }

  /** The same as dropping the files. */
  loadFiles(files: Iterable<File> | ArrayLike<File>): Promise<void> {
    // A FileList can be emptied while the playground is still loading.
    const list = Array.from(files ?? []);
    return this.#request((playground) => playground.router.openFiles(list));
  }

  /** A link to the scene as tuned. With `recording` it carries the run, and opens paused at the present tick. */
  shareUrl(options: { recording?: boolean } = {}): Promise<string> {
    return this.#request(async (playground) => (await playground.feature("share")).url(options));
  }

  /** Gives the playground the keyboard, as a click does. */
  override focus(): void {
    this.#mount.playground?.input.inputFocus.take();
  }

  connectedCallback(): void {
    const mount = this.#mount;
    if (mount.connected) return;
    mount.connected = true;
    mount.begin(this.#start(mount));
  }

  disconnectedCallback(): void {
    // Moving an element removes it and inserts it again in one go, and its run should survive that.
    queueMicrotask(() => {
      if (!this.isConnected && this.#mount.connected) this.#stop();
    });
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before === after) return;
    if (name === "scenario" || name === "src") this.#follow(this.#attributeSource());
    else this.#mount.playground?.configure(this.#options());
  }

  get #ownsPage(): boolean {
    return this === origin.page;
  }

  #options(): ViewOptions {
    const parameters = new URLSearchParams(this.#ownsPage ? fragmentOf(location.hash) : "");
    return viewOptions((name) => parameters.get(name) ?? this.getAttribute(name), !this.#ownsPage);
  }

  #source(): string {
    return ((this.#ownsPage || this.#isLinkedTo()) && location.hash) || this.#attributeSource();
  }

  /** Where links lead to the page that bundles the element, the first element on it opens them. */
  #isLinkedTo(): boolean {
    return LINK.test(location.hash) && this.#site().scriptUrl === "" && this === document.querySelector(TAG);
  }

  #attributeSource(): string {
    return this.getAttribute("src") || this.getAttribute("scenario") || DEFAULT_SCENARIO;
  }

  #site(): Site {
    const ownsPage = this.#ownsPage;
    const site = ownsPage ? location.href : this.getAttribute("site");
    return { ownsPage, ...addressesOf(origin.scriptUrl, site, location.href) };
  }

  async #start(mount: Mount): Promise<Playground> {
    const { signal } = mount.abort;
    const shell = new Shell(this.#root);
    signal.addEventListener("abort", mount.hurry);
    try {
      if (!this.#ownsPage) await Promise.race([whenNear(this, signal), mount.hurried]);
      signal.throwIfAborted();
      const options = this.#options();
      const playground = await createPlayground({ shell, signal, site: this.#site(), options });
      let opened: string | undefined;
      while (opened !== this.#source()) {
        opened = this.#source();
        await openFirst(playground, opened);
        // The scene itself may have rewritten the address.
        if (this.#ownsPage) break;
      }
      signal.throwIfAborted();
      if (this.#startPaused) playground.pause();
      playground.configure(this.#options());
      playground.start();
      mount.playground = playground;
      window.addEventListener("hashchange", () => this.#followAddress(options), { signal });
      return playground;
    } catch (error) {
      shell.fail(messageOf(error));
      throw error;
    }
  }

  #stop(): void {
    this.#mount.abort.abort(new SurefootError("The playground was removed from its page."));
    this.#mount = new Mount();
    this.#root.replaceChildren();
  }

  /** Another back end needs another canvas, so the playground then starts afresh. */
  #followAddress(startedWith: ViewOptions): void {
    if (!this.#ownsPage && !this.#isLinkedTo()) return;
    if (this.#options().backend === startedWith.backend) {
      this.#follow(this.#source());
    } else {
      this.#stop();
      this.connectedCallback();
    }
  }

  #follow(source: string): void {
    const { playground } = this.#mount;
    if (!playground) return;
    playground.configure(this.#options());
    if (!this.#startPaused) playground.play();
    this.#mount.ready = playground.attempt(() => playground.router.open(source));
  }

  #running(member: string): Playground {
    const { playground } = this.#mount;
    if (!playground) throw new SurefootError(`${member} needs a running playground: await its ready first`);
    return playground;
  }

  /** Runs a script's request once the playground is up. A failure is shown as well as thrown. */
  async #request<Result>(action: (playground: Playground) => Promise<Result>): Promise<Result> {
    const mount = this.#mount;
    mount.hurry();
    const playground = await mount.started;
    try {
      return await action(playground);
    } catch (error) {
      playground.notify(messageOf(error), "error");
      throw error instanceof SurefootError ? error : new SurefootError(messageOf(error), { cause: error });
    }
  }
}

/** @internal Registers the element, unless another copy of this script already has. */
export function define(from: Origin): void {
  if (customElements.get(TAG)) return;
  origin = from;
  customElements.define(TAG, SurefootPlayground);
}
