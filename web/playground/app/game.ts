/** What the interface's own parts see of the running playground: more than a feature does. */

import type { Controls } from "../input/controls.ts";
import type { Playback } from "../simulation/playback.ts";
import type { Session } from "../simulation/session.ts";
import type { FeatureLoader } from "./features.ts";
import type { Host } from "./host.ts";
import type { Router } from "./router.ts";

export type Overlay = "solver" | "footing" | "capsule" | "path";

export interface Game extends Host {
  readonly session: Session;
  readonly playback: Playback;
  readonly controls: Controls;
  readonly feature: FeatureLoader;
  readonly router: Router;
  /** The overlays that are on. They stay on from scene to scene. */
  readonly overlays: ReadonlySet<Overlay>;
  setOverlay(name: Overlay, on: boolean): void;
  /** Opens a built-in scenario as the visitor's choice: it plays, and enters the page's history. */
  choose(name: string): Promise<void>;
  /** Pauses, and takes one step forwards or back. */
  stepBy(direction: 1 | -1): void;
  lockPointer(): void;
  /** Keeps a paused picture drawing while the camera eases to a change. */
  settleCamera(): void;
  /** Opens the Share dialog and copies its link. Call it from a click, before any `await`. */
  share(): Promise<void>;
  /** Does what a visitor asked for, then draws. A failure becomes a message. */
  attempt(action: () => unknown): Promise<void>;
  /** Listens for the moments to refresh figures: a few a second in play, and every frame when paused. */
  onRefresh(listener: () => void): () => void;
}
