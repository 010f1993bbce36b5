/** When the open project is saved, the address that leads back to it, and what is said if it cannot be saved. */

import { connect } from "./database.ts";
import type { ProjectHost } from "./host.ts";
import { type Entry, Library, newEntry } from "./library.ts";
import type { Work } from "./work.ts";

/** Milliseconds after a save in which further changes, as from a slider, are gathered. */
const GATHER_TIME = 300;
/** Milliseconds between saves of a run that goes on, and for each tick of it: a long one takes longer to pack. */
const RUN_PERIOD = 3000;
const RUN_PERIOD_A_TICK = 0.2;

export class Autosave {
  readonly library = new Library({ onWritten: () => this.#written(), onCopied: (entry) => this.#copied(entry) });
  /** Only the site's own tab saves. An embed or a frame must not fill its reader's list. */
  readonly enabled: boolean;
  entry = newEntry();

  #host: ProjectHost;
  #capture: () => Work;
  #onChange: () => void;
  #changed = false;
  #gathering: ReturnType<typeof setTimeout> | undefined;
  #runTimer: ReturnType<typeof setTimeout> | undefined;
  /** Tells whether the run or the view has moved since the last save. */
  #savedRun = "";
  #reported: string | undefined;

  constructor(host: ProjectHost, capture: () => Work, onChange: () => void) {
    this.#host = host;
    this.#capture = capture;
    this.#onChange = onChange;
    this.enabled = host.ownsPage && window.top === window;
    if (this.enabled) this.#watchPage(host.signal);
  }

  /** Saves the present project, and makes another the present one. `work` is what the former holds. */
  turnTo(entry: Entry, work: Work | undefined): void {
    if (entry === this.entry) return;
    if (work) this.#save(work);
    this.entry = entry;
    this.#savedRun = "";
    this.#reported = undefined;
  }

  /** Notes the address of a project that is not kept, for an Undo that leads back to it. */
  noteOrigin(): void {
    if (!this.entry.kept) this.entry.origin = this.#host.fragment;
  }

  /** The project has changed, and is kept from now on. */
  changed(): void {
    if (!this.enabled) return;
    const isNew = !this.entry.kept;
    this.entry.kept = this.#changed = true;
    if (isNew) this.showAddress("push");
    if (isNew || this.#gathering === undefined) this.#saveAndGather();
  }

  showAddress(mode: "push" | "replace"): void {
    const { kept, id, origin } = this.entry;
    if (this.enabled) this.#host.setFragment(kept ? `project=${id}` : (origin ?? ""), mode);
  }

  #saveAndGather(): void {
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    if (!this.#changed) return;
    this.#save();
    this.#gathering = setTimeout(() => this.#saveAndGather(), GATHER_TIME);
  }

  #save(work?: Work): void {
    if (!this.entry.kept) return;
    const { simulation } = this.#host.session;
    const run = `${simulation.now} ${simulation.length} ${simulation.view()}`;
    if (work || this.#changed || run !== this.#savedRun) {
      this.library.save(this.entry, work ?? this.#capture(), this.#changed);
    }
    [this.#changed, this.#savedRun] = [false, run];
  }

  #flush(): void {
    this.#save();
    this.library.flush();
  }

  #watchPage(signal: AbortSignal): void {
    // A refusal is reported by the first save.
    connect().catch(() => {});
    const saveRun = (): void => {
      this.#save();
      this.#runTimer = setTimeout(saveRun, RUN_PERIOD + RUN_PERIOD_A_TICK * this.#host.session.simulation.length);
    };
    this.#runTimer = setTimeout(saveRun, RUN_PERIOD);
    const beforeUnload = (event: Event): void => {
      this.#flush();
      if (this.library.atRisk) event.preventDefault();
    };
    window.addEventListener("beforeunload", beforeUnload, { signal });
    window.addEventListener("pagehide", () => this.#flush(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden && this.#flush(), { signal });
    signal.addEventListener("abort", () => {
      this.#flush();
      for (const timer of [this.#runTimer, this.#gathering]) clearTimeout(timer);
    });
  }

  #written(): void {
    if (this.#host.signal.aborted) return;
    const { trouble } = this.library;
    if (trouble !== this.#reported) {
      if (this.#reported) this.#host.clearError(this.#reported);
      if (trouble) this.#host.notify(trouble, "error");
      else this.showAddress("replace");
    }
    this.#reported = trouble;
    if (trouble && this.entry.kept) void this.#keepInAddress();
    this.#onChange();
  }

  /** Without storage, a scene that fits a link still outlasts a reload. */
  async #keepInAddress(): Promise<void> {
    const { entry } = this;
    const fragment = await this.#host.linkFragment().catch(() => `project=${entry.id}`);
    if (entry === this.entry && this.library.trouble) this.#host.setFragment(fragment, "replace");
  }

  #copied(entry: Entry): void {
    if (this.#host.signal.aborted) return;
    this.#host.notify("Another tab has changed this project, so your changes here are kept as a copy under Open.");
    if (entry === this.entry) this.showAddress("replace");
  }
}
