/** Text to take away: it can be read, selected, and copied with one button. */

import { button } from "../ui/button.ts";
import { h, setText } from "../ui/dom.ts";

export class CopyBox {
  readonly element: HTMLElement;

  #text: HTMLTextAreaElement;
  #status = h("span", { class: "status", role: "status" });

  /** `action` is the words on the button, and `extras` go beside it. */
  constructor(label: string, action: string, rows: number, ...extras: HTMLElement[]) {
    this.#text = h("textarea", { readonly: true, rows, spellcheck: "false", "aria-label": label });
    const copy = button(action, () => this.copy(), { icon: "copy", primary: true });
    this.element = h(
      "div",
      { class: "copy-box" },
      this.#text,
      h("div", { class: "row" }, copy, ...extras, this.#status),
    );
  }

  set text(text: string) {
    this.#text.value = text;
    setText(this.#status, "");
  }

  showCopied(): void {
    setText(this.#status, "Copied");
  }

  /** Call it within the click: Safari refuses a write that follows an `await`. */
  async copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(this.#text.value);
      this.showCopied();
    } catch {
      // A page without HTTPS has no clipboard, and a frame may be refused it.
      this.#text.select();
      setText(this.#status, document.execCommand("copy") ? "Copied" : "Selected, ready to copy");
    }
  }
}
