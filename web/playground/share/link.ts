/** A scene, and perhaps a run in it, as the fragment of an address and back: `share=1/SEAL/BASE/SCENE/RUN`. */

import { loadBuiltIn, type Scenario } from "../../scenarios/index.ts";
import type { Values } from "../project/tuning.ts";
import type { View } from "../project/view.ts";
import type { Work } from "../project/work.ts";
import { fromAlphanumeric, seal, toAlphanumeric, unseal } from "./envelope.ts";
import { isRecord, sameJson } from "./json.ts";
import { altered, LinkError, overLimit, tooLargeToMake } from "./link-errors.ts";
import { pack, unpack } from "./pack.ts";
import { applyPatch, makePatch } from "./patch.ts";

export const LINK_PARAMETER = "share";
/** Characters of a fragment that is written. Browsers take more, but little else carries it whole. */
export const MAX_LINK_LENGTH = 64_000;
/** In place of a built-in revision, for a scene that the link holds whole. */
const NO_BASE = "own";
/** The name of a scene that has none of its own. */
const UNNAMED = "custom";

export function nameOf(revision: string | undefined): string {
  return revision?.split("@")[0] ?? UNNAMED;
}

function isNumbers(value: unknown, length: number): boolean {
  return value === undefined || (Array.isArray(value) && value.length === length && value.every(Number.isFinite));
}

function isCount(value: unknown): value is number | undefined {
  return value === undefined || (Number.isSafeInteger(value) && Number(value) >= 0);
}

function isView(view: unknown): view is View {
  return isRecord(view) && isNumbers(view.angles, 2) && isNumbers(view.focus, 3) && isCount(view.follow);
}

/** Of `tuning` it takes only the camera's. Rejects with a `LinkError` if it would be too long. */
export async function writeLink({ scene, recording, tick, view, tuning }: Work): Promise<string> {
  const { base, name, scenario, meshes = new Map() } = scene;
  const original = base ? await loadBuiltIn(base) : undefined;
  const camera = tuning?.camera;
  if (!recording && !view && !camera && meshes.size === 0 && sameJson(original, scenario)) return `scenario=${base}`;
  const document = {
    name: name === nameOf(base) ? undefined : name,
    tick,
    view,
    camera,
    patch: makePatch(original, scenario),
  };
  const packed = pack({ document, meshes }, MAX_LINK_LENGTH);
  if (!packed) throw tooLargeToMake();
  const parts = [base ?? NO_BASE, toAlphanumeric(packed), ...(recording ? [toAlphanumeric(recording)] : [])];
  const fragment = `${LINK_PARAMETER}=${seal(parts.join("/"))}`;
  if (fragment.length > MAX_LINK_LENGTH) throw tooLargeToMake();
  return fragment;
}

/** Reads the value of the link's parameter. The scenario in it is left for the simulation to check. */
export async function readLink(value: string): Promise<Work> {
  const [revision, packed = "", run] = unseal(value).split("/");
  if (revision !== NO_BASE && !/^[\w-]{1,80}@\d{1,4}$/.test(revision)) throw altered();
  const base = revision === NO_BASE ? undefined : revision;
  const original = base && (await loadBuiltIn(base));
  try {
    const { document, meshes } = unpack(fromAlphanumeric(packed));
    const { name = nameOf(base), tick, view, camera } = document;
    const scenario = applyPatch(original, document.patch);
    if (typeof name !== "string" || name === "" || !isCount(tick) || !isRecord(scenario)) throw altered();
    if ((view !== undefined && !isView(view)) || (camera !== undefined && !isRecord(camera))) throw altered();
    return {
      scene: { name, scenario: scenario as unknown as Scenario, meshes, base },
      recording: run === undefined ? undefined : fromAlphanumeric(run),
      tick,
      view,
      tuning: camera && { camera: camera as Values },
    };
  } catch (error) {
    if (error instanceof LinkError) throw error;
    // The seal was whole, so this was never written by a playground.
    throw error instanceof RangeError ? overLimit(error.message) : altered();
  }
}
