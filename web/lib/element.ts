/** Importing this module defines `<surefoot-playground>`. */

import { define, type SurefootPlayground } from "../playground/element.ts";

export { SurefootPlayground } from "../playground/element.ts";
export type { PlaygroundState } from "../playground/state.ts";
export type { Scenario } from "../scenarios/scenario.generated.ts";

declare global {
  interface HTMLElementTagNameMap {
    "surefoot-playground": SurefootPlayground;
  }
}

define({ scriptUrl: import.meta.url });
