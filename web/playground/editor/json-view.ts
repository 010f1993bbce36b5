/** The scenario as text to edit. A fault is marked on its line while it is being typed. */

import type { Scenario } from "../../scenarios/index.ts";
import type { Host, Scene } from "../app/host.ts";
import { withoutPosition } from "../project/refusal.ts";
import { lighten, parseScenario } from "../share/file.ts";
import { formatJson } from "../share/json.ts";
import { button } from "../ui/button.ts";
import { fill, h, setText } from "../ui/dom.ts";
import { locate, type Span } from "./locate.ts";
import { Conflict, merge } from "./merge.ts";
import type { Workbench } from "./workbench.ts";

/** Columns that fit the widened panel. */
const WIDTH = 56;
/** Milliseconds without typing before the text is checked. */
const CHECK_DELAY = 350;

/** The rig, like a large mesh, is megabytes of base64. Both stay as they are. */
function editablePart(scene: Scene): Scenario {
  const { rig: _, ...scenario } = lighten(scene).scenario;
  return scenario;
}

export class JsonView {
  readonly element: HTMLElement;

  #host: Host;
  #bench: Workbench;
  #text = h("textarea", { "aria-label": "Scenario JSON", spellcheck: "false", autocapitalize: "off", wrap: "off" });
  /** Lies under the text box with the same text, unseen but for the mark. */
  #backdrop = h("pre", { "aria-hidden": "true" });
  #message = h("p", { class: "error", role: "status" });
  #apply = button("Apply", () => this.#applyText(), { icon: "check", primary: true });
  #revert = button("Revert", () => this.#reset(), { icon: "reset" });
  #goTo = button("Go to error", () => this.#selectFault());
  #fault: Span | undefined;
  /** The scenario's own text. What differs from it has been typed, and is never overwritten. */
  #written = "";
  /** The project that the text is of, and what was typed in others and not applied. */
  #project: string;
  #setAside = new Map<string, { typed: string; written: string }>();
  /** Whether the text has met a conflict, which the next Apply settles in its favour. */
  #warned = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host, bench: Workbench) {
    this.#host = host;
    this.#bench = bench;
    this.#project = host.project.id;
    const actions = h("div", { class: "row" }, this.#apply, this.#revert, this.#goTo);
    this.element = h(
      "div",
      { class: "json" },
      h("div", { class: "sheet" }, this.#backdrop, this.#text),
      this.#message,
      actions,
    );
    this.#text.addEventListener("input", () => this.#typed());
    this.#text.addEventListener("scroll", () => this.#alignBackdrop());
    this.#text.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#applyText();
    });
    const askFirst = (event: Event): unknown => this.#text.value !== this.#written && event.preventDefault();
    // Text that has not been applied is no part of the project, and would go with the page.
    if (host.project.saves) window.addEventListener("beforeunload", askFirst, { signal: host.signal });
    host.signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  refresh(): void {
    if (this.#project !== this.#host.project.id) this.#turnTo(this.#host.project.id);
    if (!this.element.hidden && this.#text.value === this.#written) this.#reset();
  }

  #turnTo(project: string): void {
    this.#setAside.set(this.#project, { typed: this.#text.value, written: this.#written });
    const { typed = "", written = "" } = this.#setAside.get(project) ?? {};
    [this.#project, this.#text.value, this.#written] = [project, typed, written];
    this.#typed();
  }

  #reset(): void {
    this.#written = formatJson(editablePart(this.#host.scene), WIDTH);
    if (this.#text.value !== this.#written) this.#text.value = this.#written;
    this.#typed();
  }

  #typed(): void {
    const unchanged = this.#text.value === this.#written;
    this.#apply.disabled = this.#revert.disabled = unchanged;
    this.#warned = false;
    this.#showFault(undefined);
    clearTimeout(this.#timer);
    if (!unchanged) this.#timer = setTimeout(() => this.#check(), CHECK_DELAY);
  }

  #check(): void {
    try {
      parseScenario(this.#text.value, this.#host.engine);
    } catch (error) {
      this.#showFault(error);
    }
  }

  async #applyText(): Promise<void> {
    clearTimeout(this.#timer);
    const refused = await this.#bench.edit("Apply the JSON", ({ scene }) => {
      const { rig } = scene.scenario;
      const typed = parseScenario(this.#text.value, this.#host.engine);
      // The scene may have been edited in another way while the text waited to be mended.
      const merged = merge(JSON.parse(this.#written), typed, editablePart(scene), this.#warned) as Scenario;
      return { scene: lighten({ ...scene, scenario: { ...(rig && { rig }), ...merged } }) };
    });
    this.#warned = refused instanceof Conflict;
    if (!refused) return this.#reset();
    this.#showFault(refused);
    this.#selectFault();
  }

  #showFault(error: unknown): void {
    const text = this.#text.value;
    this.#fault = error instanceof Error ? locate(text, error) : undefined;
    this.#text.setAttribute("aria-invalid", String(Boolean(error)));
    this.#goTo.hidden = !this.#fault;
    const reason = error ? withoutPosition(error) : "";
    if (!this.#fault) {
      setText(this.#message, reason);
      fill(this.#backdrop);
      return;
    }
    const { start, end } = this.#fault;
    const lines = text.slice(0, start).split("\n");
    const faulty = h("span", { class: "faulty" }, lines.pop(), h("mark", {}, text.slice(start, end).trim() || " "));
    setText(this.#message, `Line ${lines.length + 1}: ${reason}`);
    fill(this.#backdrop, h("div", {}, "\n".repeat(lines.length), faulty));
    this.#alignBackdrop();
  }

  #alignBackdrop(): void {
    const sheet = this.#backdrop.firstElementChild as HTMLElement | null;
    if (sheet) sheet.style.translate = `${-this.#text.scrollLeft}px ${-this.#text.scrollTop}px`;
  }

  #selectFault(): void {
    const mark = this.#backdrop.querySelector("mark");
    if (!this.#fault || !mark) return;
    this.#text.focus();
    this.#text.setSelectionRange(this.#fault.start, this.#fault.start);
    const { clientWidth, clientHeight } = this.#text;
    this.#text.scrollTo(Math.max(0, mark.offsetLeft - 0.7 * clientWidth), mark.offsetTop - clientHeight / 2);
  }
}
