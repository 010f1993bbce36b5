/** Panels that follow the run while they are in view, and cost nothing while they are not. */

import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import type { Field } from "../ui/fields.ts";

export interface LiveOptions {
  refresh(): void;
  show?(): void;
  hide?(): void;
}

export function livePanel(game: Game, element: HTMLElement, options: LiveOptions): Panel {
  let stop: (() => void) | undefined;
  return {
    element,
    show() {
      options.show?.();
      options.refresh();
      stop = game.onRefresh(options.refresh);
    },
    hide() {
      stop?.();
      options.hide?.();
    },
  };
}

/** Keeps fields showing values that other things change too, such as a key or a seek. */
export class Bindings {
  #updates: ((force: boolean) => void)[] = [];

  /** A field is written only when its value changes, which leaves half-typed text alone. */
  add<Value>(field: Field<Value>, read: () => Value): HTMLElement {
    let shown: Value | undefined;
    this.#updates.push((force) => {
      const value = read();
      if (force || value !== shown) field.set(value);
      shown = value;
    });
    return field.element;
  }

  /** `force` writes every field, to take back an entry that was refused. */
  update(force = false): void {
    for (const update of this.#updates) update(force);
  }
}
