/** The Share dialog: a link, a file, the snippets that embed the scene, and its settings as code. */

import { spell } from "../../lib/import/limits.ts";
import type { Host } from "../app/host.ts";
import { changesFrom, startOf } from "../project/tuning.ts";
import { applyView, viewOf } from "../project/view.ts";
import type { Work } from "../project/work.ts";
import { seekTo } from "../simulation/session.ts";
import { button } from "../ui/button.ts";
import { adopt, fill, h, messageOf, setText } from "../ui/dom.ts";
import { choiceField, switchField } from "../ui/fields.ts";
import { formatTime } from "../ui/format.ts";
import { tabs } from "../ui/tabs.ts";
import { type Content, capture, finishSeek } from "./capture.ts";
import { copyWhenReady } from "./clipboard.ts";
import { asRust, asTypeScript } from "./code.ts";
import { CopyBox } from "./copy-box.ts";
import { fileNameOf, writeFile } from "./file.ts";
import { MAX_LINK_LENGTH, writeLink } from "./link.ts";
import { LinkError } from "./link-errors.ts";
import css from "./share.css?inline";
import { elementSnippet, frameSnippet } from "./snippets.ts";
import { trimmedLink } from "./trim.ts";

/** Characters in one message of the strictest common chat. */
const CHAT_LENGTH = 2000;
/** Milliseconds for the browser to begin reading a file that is saved. */
const DOWNLOAD_TIME = 60_000;

function codePage(host: Host): HTMLElement {
  const { settings, gravity } = changesFrom(startOf(host.engine, { version: 1 }).tuning, host.project.tuning);
  const tuned = { settings, strength: gravity.strength as number | undefined };
  const pages = Object.entries({ TypeScript: asTypeScript(tuned), Rust: asRust(tuned) }).map(([language, code]) => {
    const box = new CopyBox(`${language} code`, "Copy as code", 11);
    box.text = code;
    return [language, box.element];
  });
  const note = h("p", { class: "note" }, "Your latest settings, where they differ from the library's defaults.");
  return h("div", { class: "code" }, note, tabs("Language", Object.fromEntries(pages)));
}

/** The path is known only as far as it has been run, and a run that came from a file may never have been. */
async function wholePath({ simulation, signal }: Host, moment: number): Promise<Float32Array> {
  const [{ length }, view] = [simulation, viewOf(simulation)];
  for (const tick of [length, moment]) await seekTo(simulation, tick, signal);
  applyView(simulation, view);
  return simulation.path(0, length, 1);
}

class ShareDialog {
  readonly element: HTMLElement;

  #host: Host;
  #content: Content;
  #tick: number;
  #trimming = false;
  #fragment: string | undefined;
  #embedding = { loop: true, allControls: false };
  #link = new CopyBox("Link", "Copy link", 3, this.#saveButton());
  #frame = new CopyBox("Frame snippet", "Copy frame", 3);
  #custom = new CopyBox("Element snippet", "Copy element", 3);
  #facts = h("p", { class: "note" });
  #obstacle = h("div");
  #linkParts = h("div", {}, this.#link.element, this.#facts);
  #embedParts = h("div");
  #loop = this.#embedSwitch("loop", "Play the run in a loop");

  constructor(host: Host, page?: string) {
    this.#host = host;
    this.#tick = host.project.tick;
    // One who has paused has chosen this moment, as has one who has scrubbed to it.
    this.#content = host.project.hasRun || (host.paused && this.#tick > 0) ? "moment" : "scene";
    const controls = this.#embedSwitch("allControls", "Show every control");
    fill(this.#embedParts, this.#loop, controls, this.#frame.element, this.#custom.element);
    const sending = h("div", {}, this.#contentField(), this.#obstacle);
    const pages = { Link: h("div", {}, this.#linkParts), Embed: h("div", {}, this.#embedParts), Code: codePage(host) };
    const tabbed = tabs("What to take", pages, (name) => (sending.hidden = name === "Code"), page);
    sending.hidden = page === "Code";
    tabbed.firstElementChild?.after(sending);
    this.element = h("div", { class: "share" }, tabbed);
  }

  /** Makes the link anew, and gives it if there is one and it is in view. `copied` tells when the clipboard has it. */
  async refresh(copied?: Promise<boolean>): Promise<string | undefined> {
    try {
      // Nothing may read the run while a cut is seeking through it.
      this.element.inert = this.#trimming;
      await this.#makeLink().finally(() => (this.element.inert = false));
    } catch (error) {
      this.#showLink(undefined);
      fill(this.#obstacle, h("p", { class: "error", role: "alert" }, messageOf(error)));
    }
    void copied?.then((done) => done && this.#link.showCopied());
    const inView = this.#fragment && this.#link.element.checkVisibility?.() !== false;
    return inView ? `${this.#host.siteUrl}#${this.#fragment}` : undefined;
  }

  /** For a click or a choice, in which the clipboard must be asked at once. */
  #refreshAndCopy(): void {
    const { copied, provide } = copyWhenReady();
    provide(this.refresh(copied));
  }

  #contentField(): HTMLElement {
    const { length } = this.#host.simulation;
    const time = (tick: number): string => formatTime(tick / (this.#host.scene.scenario.stepRate ?? 60));
    return choiceField<Content>({
      label: "Include",
      value: this.#content,
      choices: [
        { value: "moment", label: `The run, paused at ${time(this.#tick)}` },
        { value: "run", label: `The run, playing (${time(length)})` },
        { value: "scene", label: "The scene as tuned" },
      ],
      onChange: (content) => {
        this.#content = content;
        this.#refreshAndCopy();
      },
    }).element;
  }

  #embedSwitch(option: "loop" | "allControls", label: string): HTMLElement {
    const onChange = (on: boolean): void => {
      this.#embedding[option] = on;
      this.#showSnippets();
    };
    return switchField({ label, value: this.#embedding[option], onChange }).element;
  }

  #shared(): Work {
    return capture(this.#host, this.#content, this.#tick);
  }

  async #makeLink(): Promise<void> {
    await finishSeek(this.#host);
    const shared = this.#shared();
    try {
      return this.#showLink(await writeLink(shared));
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
    }
    if (!this.#trimming) return this.#offerOtherWays(shared);
    const { height } = JSON.parse(this.#host.simulation.settings());
    const trimmed = await trimmedLink(shared, await wholePath(this.#host, this.#tick), height);
    if (!trimmed) return this.#offerOtherWays(shared);
    const cut = Number.isFinite(trimmed.reach) && `The level is cut to ${trimmed.reach.toFixed(0)} m about the path.`;
    this.#showLink(trimmed.fragment, cut, shared.scene.scenario.rig && "The rig is left out.");
  }

  #offerOtherWays({ scene, recording }: Work): void {
    const canTrim = !this.#trimming && Boolean(scene.meshes?.size || scene.scenario.rig);
    const trim = button(scene.meshes?.size ? "Cut down to the path" : "Link without the rig", () => {
      this.#trimming = true;
      this.#refreshAndCopy();
    });
    const longRun = (recording?.length ?? 0) > MAX_LINK_LENGTH / 2;
    const what = longRun ? "This run is too long" : `This scene is ${this.#trimming ? "still " : ""}too large`;
    const message = `${what} for a link, which holds ${spell(MAX_LINK_LENGTH)} characters. A file holds all of it.`;
    this.#showLink(undefined);
    fill(
      this.#obstacle,
      h("p", { role: "status" }, message),
      h("div", { class: "row" }, this.#saveButton(true), canTrim && trim),
    );
  }

  #showLink(fragment: string | undefined, ...remarks: unknown[]): void {
    const link = `${this.#host.siteUrl}#${fragment}`;
    this.#fragment = fragment;
    this.#linkParts.hidden = this.#embedParts.hidden = !fragment;
    this.#link.text = link;
    fill(this.#obstacle);
    const warning = link.length > CHAT_LENGTH && "Some chats cut a link this long; a file is safer there.";
    const facts = [`${spell(link.length)} characters, all in the link: nothing is uploaded.`, ...remarks, warning];
    setText(this.#facts, facts.filter(Boolean).join(" "));
    this.#showSnippets();
  }

  #showSnippets(): void {
    const { siteUrl, scriptUrl, scene } = this.#host;
    const hasRun = this.#content !== "scene";
    const title = scene.scenario.title || scene.name;
    const { loop, allControls } = this.#embedding;
    const embedding = { siteUrl, scriptUrl, title, fragment: this.#fragment ?? "", loop: loop && hasRun, allControls };
    this.#loop.hidden = !hasRun;
    this.#frame.text = frameSnippet(embedding);
    this.#custom.text = elementSnippet(embedding);
  }

  #saveButton(primary = false): HTMLElement {
    return button("Save file", () => this.#save(), { icon: "download", primary });
  }

  #save(): void {
    const shared = this.#shared();
    const href = URL.createObjectURL(new Blob([writeFile(shared)], { type: "application/json" }));
    h("a", { href, download: fileNameOf(shared.scene) }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
  }
}

/** Holds the run still while it is open, so that "this moment" stays one moment. */
export function showDialog(host: Host, page?: "Code", copied?: Promise<boolean>): Promise<string | undefined> {
  const wasPlaying = !host.paused;
  const dialog = new ShareDialog(host, page);
  host.pause();
  adopt(host.root, css);
  host.dialog("Share", dialog.element).addEventListener("close", () => wasPlaying && host.play());
  return dialog.refresh(copied);
}
