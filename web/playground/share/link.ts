/** A scene, and perhaps a run in it, as the fragment of an address and back: `share=1/SEAL/BASE/SCENE/RUN`. */

import { loadBuiltIn, type Scenario } from "../../scenarios/index.ts";
import type { Scene } from "../app/host.ts";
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

export interface Shared {
  scene: Scene;
  recording?: Uint8Array;
  /** Where it opens paused. Without it, the recording plays from its start. */
  tick?: number;
}

export function nameOf(revision: string | undefined): string {
  return revision?.split("@")[0] ?? UNNAMED;
}

/** Rejects with a `LinkError` if it would be too long. */
export async function writeLink({ scene, recording, tick }: Shared): Promise<string> {
  const { base, name, scenario, meshes = new Map() } = scene;
  const original = base ? await loadBuiltIn(base) : undefined;
  if (!recording && meshes.size === 0 && sameJson(original, scenario)) return `scenario=${base}`;
  const document = { name: name === nameOf(base) ? undefined : name, tick, patch: makePatch(original, scenario) };
  const packed = pack({ document, meshes }, MAX_LINK_LENGTH);
  if (!packed) throw tooLargeToMake();
  const parts = [base ?? NO_BASE, toAlphanumeric(packed), ...(recording ? [toAlphanumeric(recording)] : [])];
  const fragment = `${LINK_PARAMETER}=${seal(parts.join("/"))}`;
  if (fragment.length > MAX_LINK_LENGTH) throw tooLargeToMake();
  return fragment;
}

/** Reads the value of the link's parameter. The scenario in it is left for the simulation to check. */
export async function readLink(value: string): Promise<Shared> {
  const [revision, packed = "", run] = unseal(value).split("/");
  if (revision !== NO_BASE && !/^[\w-]{1,80}@\d{1,4}$/.test(revision)) throw altered();
  const base = revision === NO_BASE ? undefined : revision;
  const original = base && (await loadBuiltIn(base));
  try {
    const { document, meshes } = unpack(fromAlphanumeric(packed));
    const { name = nameOf(base), tick } = document;
    const scenario = applyPatch(original, document.patch);
    const isTick = tick === undefined || (Number.isSafeInteger(tick) && Number(tick) >= 0);
    if (typeof name !== "string" || name === "" || !isTick || !isRecord(scenario)) throw altered();
    return {
      scene: { name, scenario: scenario as unknown as Scenario, meshes, base },
      recording: run === undefined ? undefined : fromAlphanumeric(run),
      tick: tick as number | undefined,
    };
  } catch (error) {
    if (error instanceof LinkError) throw error;
    // The seal was whole, so this was never written by a playground.
    throw error instanceof RangeError ? overLimit(error.message) : altered();
  }
}
