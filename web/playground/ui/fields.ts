/** Labelled form rows for panels, on native controls so that keyboards and screen readers work. */

import { type Child, h } from "./dom.ts";
import { NumberBox } from "./number-box.ts";

/** A row of a panel. `set` shows a value that changed elsewhere, without calling back. */
export interface Field<Value> {
  readonly element: HTMLElement;
  set(value: Value): void;
}

export interface FieldOptions<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
  /** One sentence on what the value does. */
  help?: string | undefined;
}

export interface NumberOptions extends FieldOptions<number> {
  /** The slider's ends. Without them there is only the box. Typing can go past them. */
  range?: readonly [number, number] | undefined;
  step?: number | undefined;
  unit?: string | undefined;
  /** Calls back when the slider is let go, not while it moves: for changes that are costly. */
  onRelease?: boolean;
}

export interface Choice<Value extends string> {
  value: Value;
  label: string;
}

let rows = 0;

function row(
  kind: string,
  { label, help }: { label: string; help?: string | undefined },
  control: HTMLElement,
  ...extras: Child[]
): HTMLElement {
  control.id = `field-${rows++}`;
  if (help) control.setAttribute("aria-description", help);
  const caption = h("label", { for: control.id }, label);
  return h("div", { class: `field ${kind}`, title: help }, caption, control, ...extras);
}

export function numberField(options: NumberOptions): Field<number> {
  const { label, range, step = "any", unit = "" } = options;
  const slider = range && h("input", { type: "range", min: range[0], max: range[1], step, "aria-label": label });
  const box = new NumberBox((value) => {
    set(value);
    options.onChange(value);
  }, unit);
  function set(value: number): void {
    box.show(value);
    if (slider) slider.value = String(Math.min(value, range[1]));
  }
  slider?.addEventListener("input", () => box.show(slider.valueAsNumber));
  slider?.addEventListener(options.onRelease ? "change" : "input", () => options.onChange(slider.valueAsNumber));
  set(options.value);
  return { element: row("numeric", options, box.input, h("span", { class: "unit" }, unit), box.query, slider), set };
}

/** Several numbers in one row, such as a position. */
export function vectorField(options: FieldOptions<readonly number[]>): Field<readonly number[]> {
  let current = options.value;
  const boxes = current.map((_, axis) => {
    const box = new NumberBox((value) => {
      current = current.map((old, index) => (index === axis ? value : old));
      options.onChange(current);
    });
    box.input.setAttribute("aria-label", `${options.label} ${"xyzw"[axis]}`);
    return box;
  });
  function set(value: readonly number[]): void {
    current = value;
    for (const [axis, box] of boxes.entries()) box.show(value[axis] ?? 0);
  }
  set(current);
  const caption = h("span", {}, options.label);
  const inputs = h("div", { class: "field vector", title: options.help }, caption, ...boxes.map(({ input }) => input));
  return { element: h("div", {}, inputs, ...boxes.map(({ query }) => query)), set };
}

export function switchField(options: FieldOptions<boolean>): Field<boolean> {
  const input = h("input", { type: "checkbox", role: "switch" });
  input.checked = options.value;
  input.addEventListener("change", () => options.onChange(input.checked));
  return {
    element: row("switch", options, input),
    set(value) {
      input.checked = value;
    },
  };
}

export function choiceField<Value extends string>(
  options: FieldOptions<Value> & { choices: readonly Choice<Value>[] },
): Field<Value> {
  const items = options.choices.map(({ value, label }) => h("option", { value }, label));
  const select = h("select", {}, ...items);
  select.value = options.value;
  select.addEventListener("change", () => options.onChange(select.value as Value));
  return {
    element: row("choice", options, select),
    set(value) {
      select.value = value;
    },
  };
}

export function textField(options: FieldOptions<string>): Field<string> {
  const input = h("input", { type: "text", autocomplete: "off" });
  input.value = options.value;
  input.addEventListener("change", () => options.onChange(input.value));
  return {
    element: row("text", options, input),
    set(value) {
      input.value = value;
    },
  };
}

/** A titled group of rows that folds away. It starts open. */
export function section(title: string, ...children: Child[]): HTMLDetailsElement {
  return h("details", { class: "section", open: true }, h("summary", {}, title), ...children);
}
