/** A row of buttons of which one is pressed. */

import { button } from "./button.ts";
import { h } from "./dom.ts";
import type { Choice, Field } from "./fields.ts";

export function segmented<Value extends string>(
  label: string,
  choices: readonly Choice<Value>[],
  onChange: (value: Value) => void,
): Field<Value> {
  const buttons = choices.map((choice) =>
    button(choice.label, () => {
      set(choice.value);
      onChange(choice.value);
    }),
  );
  function set(value: Value): void {
    for (const [index, each] of buttons.entries()) {
      each.setAttribute("aria-pressed", String(choices[index].value === value));
    }
  }
  set(choices[0].value);
  return { element: h("div", { class: "row even", role: "group", "aria-label": label }, ...buttons), set };
}

/** Pages by their names, under the buttons that choose between them. */
export function tabs(
  label: string,
  pages: Record<string, HTMLElement>,
  onChange?: (name: string) => void,
  first = Object.keys(pages)[0],
): HTMLElement {
  const names = Object.keys(pages);
  const show = (shown: string): void => {
    for (const name of names) pages[name].hidden = name !== shown;
  };
  const choices = names.map((name) => ({ value: name, label: name }));
  const chooser = segmented(label, choices, (name) => {
    show(name);
    onChange?.(name);
  });
  chooser.set(first);
  show(first);
  return h("div", {}, chooser.element, ...Object.values(pages));
}
