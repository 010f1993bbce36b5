/** Rows that show the fields of a value that is never changed in place, and give back a changed copy. */

import { isRecord, sameJson } from "../share/json.ts";
import { choiceField, type Field, numberField, switchField, textField, vectorField } from "../ui/fields.ts";
import { withFields } from "./items.ts";

/** Keys, from the value down to one of its fields. */
export type Path = readonly string[];

function read(value: unknown, path: Path): unknown {
  return path.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], value);
}

function written(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = written(read(parent, [key]), rest, value);
  if (Array.isArray(parent)) return parent.toSpliced(Number(key), 1, child);
  return key === "0" ? [child] : withFields(isRecord(parent) ? parent : {}, { [key]: child });
}

export interface Row<Value> {
  label: string;
  path: Path;
  /** What an absent field means. */
  usual: Value;
  /** It is written even at its usual value. */
  required?: boolean;
  help?: string;
}

export class Form<Subject> {
  #edit: (change: (subject: Subject) => Subject) => void;
  #updates: ((subject: Subject, force: boolean) => void)[] = [];
  /** The label of each row, by its path as an error writes it. */
  #labels = new Map<string, string>();

  constructor(edit: (change: (subject: Subject) => Subject) => void) {
    this.#edit = edit;
  }

  /** Rows whose value is unchanged are left alone unless forced, since one of them may be in use. */
  show(subject: Subject, force: boolean): void {
    for (const update of this.#updates) update(subject, force);
  }

  /** The label of the row that an error's path ends in, such as `Size x` for `fields[0].shape.zone.size[0]`. */
  labelAt(path: string): string | undefined {
    const keys = path.replace(/^\w+\[\d+\]\./, "").replace(/\[(\d+)\]/g, ".$1");
    const [, row, axis] = /^(.*)\.([012])$/.exec(keys) ?? [];
    return (
      this.#labels.get(keys) ?? (this.#labels.has(row) ? `${this.#labels.get(row)} ${"xyz"[Number(axis)]}` : undefined)
    );
  }

  number(row: Row<number> & { unit?: string }): HTMLElement {
    return this.#bind(row, (options) => numberField({ ...options, unit: row.unit }));
  }

  vector(row: Row<readonly number[]>): HTMLElement {
    return this.#bind(row, vectorField);
  }

  text(row: Row<string>): HTMLElement {
    return this.#bind(row, textField);
  }

  flag(label: string, path: Path, help?: string, usual = false): HTMLElement {
    return this.#bind<boolean>({ label, path, help, usual }, switchField);
  }

  choice(row: Row<string>, labels: Record<string, string>): HTMLElement {
    const choices = Object.entries(labels).map(([value, label]) => ({ value, label }));
    return this.#bind(row, (options) => choiceField({ ...options, choices }));
  }

  /** A switch that gives a field its first value, or takes the field away. */
  presence(label: string, path: Path, first: unknown, help: string): HTMLElement {
    const onChange = (on: boolean): void => this.#write(path, on ? first : undefined);
    const field = switchField({ label, help, value: false, onChange });
    this.#updates.push((subject) => field.set(read(subject, path) != null));
    return field.element;
  }

  #write(path: Path, value: unknown): void {
    this.#edit((subject) => written(subject, path, value) as Subject);
  }

  #bind<Value>(
    row: Row<Value>,
    make: (options: Row<Value> & { value: Value; onChange(value: Value): void }) => Field<Value>,
  ): HTMLElement {
    const { path, usual, required } = row;
    this.#labels.set(path.join("."), row.label);
    let shown = usual;
    const onChange = (value: Value): void => {
      shown = value;
      // JSON would write infinity as null, which means "the default". As a word it is refused with its range.
      const finite = JSON.parse(
        JSON.stringify(value, (_, part) => (part === Number.POSITIVE_INFINITY ? "Infinity" : part)),
      );
      this.#write(path, !required && sameJson(value, usual) ? undefined : finite);
    };
    const field = make({ ...row, value: usual, onChange });
    this.#updates.push((subject, force) => {
      const value = (read(subject, path) ?? usual) as Value;
      if (force || !sameJson(value, shown)) field.set(value);
      shown = value;
    });
    return field.element;
  }
}
