/** What a project needs of the playground round it. */

import type { Playback } from "../simulation/playback.ts";
import type { Session } from "../simulation/session.ts";

export interface ProjectHost {
  readonly session: Session;
  readonly playback: Playback;
  readonly root: ShadowRoot;
  readonly signal: AbortSignal;
  readonly ownsPage: boolean;
  /** That of the page's address, without its `#`. */
  readonly fragment: string;
  setFragment(fragment: string, history: "push" | "replace"): void;
  /** The fragment of a link to the scene as tuned. Rejects if it is too large for one. */
  linkFragment(): Promise<string>;
  pause(): void;
  holdMoment(): void;
  notify(message: string, kind?: "info" | "error"): void;
  clearError(message?: string): void;
}
