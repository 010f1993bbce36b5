/** A text box for a number, with a line under it for when the text is not one, or could be two. */

import { button } from "./button.ts";
import { fill, h } from "./dom.ts";
import { readingsOf } from "./parse-number.ts";

/** Six digits hide the noise of a single-precision float. A whole number may be a mask, and keeps them all. */
function formatNumber(value: number): string {
  if (value === Number.POSITIVE_INFINITY) return "∞";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}

export class NumberBox {
  readonly input = h("input", { type: "text", class: "number", autocomplete: "off", spellcheck: "false" });
  readonly query = h("div", { class: "query", "aria-live": "polite" });

  #onChange: (value: number) => void;

  /** Only a number that is beyond doubt reaches `onChange`. */
  constructor(onChange: (value: number) => void, unit?: string) {
    this.#onChange = onChange;
    this.input.addEventListener("input", () => this.#dropQuery());
    this.input.addEventListener("change", () => {
      const readings = readingsOf(this.input.value, { unit });
      if (readings.length === 1) this.#accept(readings[0]);
      else this.#ask(readings);
    });
  }

  show(value: number): void {
    this.input.value = formatNumber(value);
    this.#dropQuery();
  }

  #accept(value: number): void {
    this.show(value);
    this.#onChange(value);
  }

  #ask(readings: number[]): void {
    const typed = this.input.value.trim();
    const choices = readings.map((value) =>
      button(formatNumber(value), () => {
        // The button goes with the question, and would take the focus with it.
        if (this.query.querySelector(":focus-visible")) this.input.focus();
        this.#accept(value);
      }),
    );
    const fault = typed === "" ? "Type a number." : `“${typed}” is not a number.`;
    this.input.setAttribute("aria-invalid", "true");
    fill(this.query, h("span", {}, choices.length > 0 ? `Which is “${typed}”?` : fault), ...choices);
    this.query.scrollIntoView({ block: "nearest" });
  }

  #dropQuery(): void {
    this.input.removeAttribute("aria-invalid");
    fill(this.query);
  }
}
