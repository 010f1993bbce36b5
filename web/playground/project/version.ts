/** Keeps a scenario's `version` true as it is edited, so that an older playground names the real cause of a refusal. */

import type { Scenario, Settings } from "../../scenarios/index.ts";

/** What version 3 adds that the panels can write. */
const SURFACE_FIELDS = ["friction", "walkable", "climbable", "water"];
const CAMERA_FIELDS = ["offset", "followTime", "swingRate"];
const SETTINGS = [
  "gravityScale",
  "fallGravityScale",
  "swimSpeed",
  "climbSpeed",
  "mantleHeight",
  "ledgeHang",
  "wallSlideSpeed",
  "wallJumpSpeed",
  "softPushing",
];

/** It may be unchecked JSON, from the editor's text: naming its faults is left to the simulation. */
function needsVersion3({ pieces, settings, camera, online }: Scenario): boolean {
  const hasAny = (object: unknown, fields: string[]): boolean => fields.some((field) => field in Object(object));
  const locomotion: Settings["locomotion"] = settings?.locomotion;
  return (
    (Array.isArray(pieces) && pieces.some((piece) => hasAny(piece, SURFACE_FIELDS))) ||
    online !== undefined ||
    hasAny(settings, SETTINGS) ||
    hasAny(camera, CAMERA_FIELDS) ||
    locomotion === "fly" ||
    locomotion === "manual"
  );
}

export function withFittingVersion(scenario: Scenario): Scenario {
  return [1, 2].includes(scenario.version) && needsVersion3(scenario) ? { ...scenario, version: 3 } : scenario;
}
