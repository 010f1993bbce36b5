/** A scene as a scenario file, and back. */

import { toUint8Array as decodeBase64, fromUint8Array as encodeBase64 } from "js-base64";
import { decodeText, toUtf8 } from "../../lib/import/text.ts";
import type { MeshData, Scenario } from "../../scenarios/index.ts";
import type { Engine, Scene, SceneMesh } from "../app/host.ts";
import type { Work } from "../project/work.ts";
import { formatJson, parseJson } from "./json.ts";
import { bytesOf } from "./pack.ts";

/** The simulation's limit, checked here before the bytes are decoded and copied. */
const MAX_FILE_BYTES = 256 * 2 ** 20;
/** A mesh of up to this many numbers was perhaps typed, and stays as it was written. */
const MAX_WRITTEN_NUMBERS = 3000;
const FILE_WIDTH = 120;

function isBulky({ positions, indices }: MeshData): boolean {
  return [positions, indices].some((numbers) => typeof numbers === "string" || numbers.length > MAX_WRITTEN_NUMBERS);
}

function arraysOf({ positions, indices }: MeshData): SceneMesh {
  const buffer = (text: string): ArrayBuffer => decodeBase64(text).buffer;
  return {
    positions: typeof positions === "string" ? new Float32Array(buffer(positions)) : Float32Array.from(positions),
    indices: typeof indices === "string" ? new Uint32Array(buffer(indices)) : Uint32Array.from(indices),
  };
}

/** Takes the recording and the bulky meshes out of a checked scenario, so that what is left is cheap to edit. */
export function lighten(scene: Scene): Scene {
  const { recording: _, meshes: written, ...scenario } = scene.scenario;
  const entries = Object.entries(written ?? {});
  const light = entries.filter(([, mesh]) => !isBulky(mesh));
  const bulky = entries.filter(([, mesh]) => isBulky(mesh)).map(([name, mesh]) => [name, arraysOf(mesh)] as const);
  return {
    ...scene,
    scenario: light.length > 0 ? { ...scenario, meshes: Object.fromEntries(light) } : scenario,
    meshes: bulky.length > 0 ? new Map([...(scene.meshes ?? []), ...bulky]) : scene.meshes,
  };
}

/** Leaves out the meshes that no piece names any more. */
export function withUsedMeshes(scene: Scene): Scene {
  const used = new Set(scene.scenario.pieces?.map(({ shape }) => "mesh" in shape && shape.mesh));
  return { ...scene, meshes: new Map([...(scene.meshes ?? [])].filter(([name]) => used.has(name))) };
}

export function writeFile({ scene, recording }: Work): string {
  const encoded = [...(scene.meshes ?? [])].map(([name, mesh]) => [
    name,
    { positions: encodeBase64(bytesOf(mesh.positions)), indices: encodeBase64(bytesOf(mesh.indices)) },
  ]);
  const { meshes: written, rig, ...rest } = scene.scenario;
  const meshes = encoded.length > 0 ? { ...written, ...Object.fromEntries(encoded) } : written;
  // The long lines come last, where they are in no reader's way.
  return `${formatJson({ ...rest, meshes, rig, recording: recording && encodeBase64(recording) }, FILE_WIDTH)}\n`;
}

/** Checks a scenario's text by the simulation's own reader, whose errors name the field at fault. */
export function parseScenario(text: string, engine: Engine): Scenario {
  engine.Simulation.check(text);
  return parseJson(text) as Scenario;
}

export function readFile(bytes: Uint8Array, fileName: string, engine: Engine): Work {
  if (bytes.length > MAX_FILE_BYTES) throw new Error(`it is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`);
  const text = decodeText(toUtf8(bytes));
  if (text.trim() === "") throw new Error("it is empty");
  const scenario = parseScenario(text, engine);
  const name = fileName.replace(/(\.scenario)?\.json$/i, "") || "custom";
  return {
    scene: lighten({ name, scenario }),
    recording: scenario.recording ? decodeBase64(scenario.recording) : undefined,
  };
}

/** A name that every file system takes. */
export function fileNameOf({ name }: Scene): string {
  const stem = name.replace(/\.(glb|gltf|obj|zip)$/i, "").replace(/[^\p{L}\p{N}]+/gu, "-");
  return `${stem.replace(/^-|-$/g, "").slice(0, 80) || "custom"}.scenario.json`;
}
