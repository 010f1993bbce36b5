// A glTF's animations as linear or stepped tracks on a rig's joints.

import type { GLTF } from "@gltf-transform/core";
import { SurefootError } from "../../error.ts";
import { checkCount } from "../limits.ts";
import type { ParsedRig, RigTrack } from "../types.ts";
import type { AccessorReader, Numbers } from "./accessors.ts";
import { entry, type Gltf } from "./container.ts";

const WIDTHS: Record<string, number> = { translation: 3, rotation: 4, scale: 3 };
/** Splines are sampled this often a second, and at most this often between two keys. */
const SPLINE_SAMPLES = 60;

type Keys = Pick<RigTrack, "times" | "values">;

/** `stored` holds an in-tangent, a value and an out-tangent for each key. */
function sampleSpline(keyTimes: Numbers, stored: Numbers, width: number): Keys {
  const times: number[] = [];
  const values: number[] = [];
  for (let key = 0; key < keyTimes.length; key++) {
    const next = Math.min(key + 1, keyTimes.length - 1);
    const span = keyTimes[next] - keyTimes[key];
    const samples = Math.max(Math.round(Math.min(span, 1) * SPLINE_SAMPLES), 1);
    for (let sample = 0; sample < samples; sample++) {
      const t = sample / samples;
      times.push(keyTimes[key] + t * span);
      for (let part = 0; part < width; part++) {
        const at = (which: number, slot: number): number => stored[(which * 3 + slot) * width + part];
        const leaving = (1 - t) ** 2 * ((1 + 2 * t) * at(key, 1) + t * span * at(key, 2));
        values.push(leaving + t ** 2 * ((3 - 2 * t) * at(next, 1) + (t - 1) * span * at(next, 0)));
      }
    }
    checkCount("keyframes", times.length);
  }
  return { times: Float32Array.from(times), values: Float32Array.from(values) };
}

function readKeys(times: Numbers, values: Numbers, width: number, spline: boolean, path: string): Keys {
  if (values.length !== times.length * width * (spline ? 3 : 1)) {
    throw new SurefootError(`${path} has ${times.length} times, and another number of values`);
  }
  return spline
    ? sampleSpline(times, values, width)
    : { times: Float32Array.from(times), values: Float32Array.from(values) };
}

/** The node and the property that a channel sets, directly or through `KHR_animation_pointer`. */
function targetOf({ target }: GLTF.IAnimationChannel): { node: number; path: string } {
  const { pointer } = (target.extensions?.KHR_animation_pointer ?? {}) as { pointer?: unknown };
  if (pointer === undefined) return { node: target.node ?? -1, path: target.path };
  const [, node = -1, path = "pointer"] =
    /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)$/.exec(String(pointer)) ?? [];
  return { node: Number(node), path };
}

/** The nodes that any animation moves, turns or scales. */
export function animatedNodes({ json }: Gltf): Set<number> {
  const channels = (json.animations ?? []).flatMap((_, index) => entry(json, "animations", index).channels ?? []);
  const targets = channels.map(targetOf).filter(({ node, path }) => node >= 0 && Object.hasOwn(WIDTHS, path));
  return new Set(targets.map(({ node }) => node));
}

/** Asks for the tracks that move `joints` (by node). Call the result once the reader has read. */
export function wantClips(
  { json, source }: Gltf,
  reader: AccessorReader,
  joints: Map<number, number>,
): () => ParsedRig["clips"] {
  let keyframes = 0;
  const clips = (json.animations ?? []).map((_, index) => {
    const { name, channels = [], samplers = [] } = entry(json, "animations", index);
    const tracks = channels.flatMap((channel): (() => RigTrack)[] => {
      const [target, { sampler }] = [targetOf(channel), channel];
      if (target.path === "pointer") source.warn("Left out animations of materials, visibility and other properties.");
      const joint = joints.get(target.node);
      const width = WIDTHS[target.path];
      if (joint === undefined || typeof width !== "number") return [];
      const where = `animations[${index}].samplers[${sampler}]`;
      if (!samplers[sampler]) throw new SurefootError(`it refers to ${where}, which it does not have`);
      const { input, output, interpolation } = samplers[sampler];
      const times = reader.want(input, "SCALAR");
      const values = reader.want(output, width === 4 ? "VEC4" : "VEC3");
      const read = (): RigTrack => {
        const keys = readKeys(times(), values(), width, interpolation === "CUBICSPLINE", where);
        keyframes += keys.times.length;
        checkCount("keyframes", keyframes);
        return { joint, path: target.path as RigTrack["path"], ...keys, step: interpolation === "STEP" };
      };
      return [read];
    });
    return { name: String(name ?? ""), tracks };
  });
  return () => clips.map(({ name, tracks }) => ({ name, tracks: tracks.map((read) => read()) }));
}
