/** Messages and progress bars, stacked over the picture. */

import type { Progress } from "../app/host.ts";
import { iconButton } from "../ui/button.ts";
import { fill, h, setText } from "../ui/dom.ts";

/** Milliseconds that a message stays: a moment to notice it, and time to read each letter. */
const NOTICE_TIME = 2500;
const LETTER_TIME = 50;

export class Notices {
  #status = h("div", { role: "status" });
  #alert = h("div", { role: "alert" });
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly element = h("div", { class: "notices" }, this.#alert, this.#status);

  show(message: string, kind: "info" | "error" = "info"): void {
    const text = h("p", {}, message);
    if (kind === "error") {
      const dismiss = iconButton("close", "Dismiss", () => this.clearError());
      fill(this.#alert, h("div", { class: "card notice failure" }, text, dismiss));
      return;
    }
    fill(this.#status, h("div", { class: "card notice" }, text));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => fill(this.#status), NOTICE_TIME + LETTER_TIME * message.length);
  }

  /** Takes away what was said of the last scene. Progress stays. */
  clear(): void {
    fill(this.#status);
    this.clearError();
  }

  clearError(): void {
    fill(this.#alert);
  }

  progress(label: string): Progress {
    const text = h("p");
    const bar = h("progress");
    const notice = h("div", { class: "card notice working" }, text, bar);
    const update = (label: string, share?: number): void => {
      setText(text, label);
      bar.setAttribute("aria-label", label);
      if (share !== undefined && Number.isFinite(share)) bar.value = share;
      else bar.removeAttribute("value");
    };
    update(label);
    this.element.append(notice);
    return { update, done: () => notice.remove() };
  }
}
