/**
 * The pieces that place a dropped level. A tag is a piece's, so a level takes one piece for each set of tags in use:
 * its twins. To the user they are one, and whatever is done to one of them is done to all.
 */

import type { Piece, Scenario } from "../../scenarios/index.ts";
import { sameJson } from "../share/json.ts";
import { meshNameOf, withLevelMeshes } from "./level.ts";
import { LEVEL_MESHES, surfaceOf, TAGGED_FIELDS } from "./level-tags.ts";
import type { FittedLevel, Scene } from "./scene.ts";
import { withFittingVersion } from "./version.ts";

/** The fields that each twin has to itself. */
const OWN = ["name", "shape", ...TAGGED_FIELDS];

function fieldsOf(piece: Piece, kind: "own" | "common"): Partial<Piece> {
  return Object.fromEntries(Object.entries(piece).filter(([field]) => OWN.includes(field) === (kind === "own")));
}

/** All that twins have in common, for each piece that places a mesh. */
function placings({ pieces = [] }: Scenario, mesh: string): Partial<Piece>[] {
  return pieces.filter((piece) => meshNameOf(piece) === mesh).map((piece) => fieldsOf(piece, "common"));
}

/** The level's meshes that pieces place, the untagged one first. */
function placedMeshes({ pieces = [] }: Scenario): string[] {
  const placed = new Set(pieces.map(meshNameOf));
  return [...LEVEL_MESHES.keys()].filter((mesh) => placed.has(mesh));
}

function pieceOf(mesh: string, common: Partial<Piece>): Piece {
  return { name: mesh, shape: { mesh }, ...surfaceOf(mesh), ...common };
}

/** The meshes of twins. None too for a scene from elsewhere whose parts have been set apart: those stay as they are. */
function twinnedMeshes(scenario: Scenario): string[] {
  const meshes = placedMeshes(scenario);
  const alike = meshes.every((mesh) => sameJson(placings(scenario, mesh), placings(scenario, meshes[0])));
  return meshes.length > 1 && alike ? meshes : [];
}

/** The scene with its level fitted anew. What the editor did to the level's pieces stays. */
export function withLevel(scene: Scene, level: FittedLevel): Scene {
  const others = [...(scene.meshes ?? [])].filter(([name]) => !LEVEL_MESHES.has(name));
  const fitted = withLevelMeshes({ ...scene, level, meshes: new Map(others) });
  const { scenario } = scene;
  const isThere = (mesh: string | undefined): boolean => mesh === undefined || Boolean(fitted.meshes?.has(mesh));
  const placed = placedMeshes(scenario);
  const present = placed.length > 0 ? placings(scenario, placed[0]) : [{}];
  const added = [...LEVEL_MESHES.keys()]
    .filter((mesh) => isThere(mesh) && !placed.includes(mesh))
    .flatMap((mesh) => present.map((common) => pieceOf(mesh, common)));
  const kept = (scenario.pieces ?? []).filter((piece) => isThere(meshNameOf(piece)));
  return { ...fitted, scenario: withFittingVersion({ ...scenario, pieces: [...kept, ...added] }) };
}

/** Places a mesh in each of these ways, and in no other. */
function placedAs(scenario: Scenario, mesh: string, commons: Partial<Piece>[]): Scenario {
  const wanted = [...commons];
  const pieces = (scenario.pieces ?? []).flatMap((piece) =>
    meshNameOf(piece) === mesh
      ? wanted.splice(0, 1).map((common) => ({ ...fieldsOf(piece, "own"), ...common, shape: piece.shape }))
      : [piece],
  );
  return { ...scenario, pieces: [...pieces, ...wanted.map((common) => pieceOf(mesh, common))] };
}

/** An edited scenario, in which what was done to one twin is done to the others. */
export function withTwinsJoined(before: Scenario, after: Scenario): Scenario {
  const meshes = twinnedMeshes(before);
  const leader = meshes.find((mesh) => !sameJson(placings(before, mesh), placings(after, mesh)));
  if (leader === undefined) return after;
  const followers = meshes.filter((mesh) => mesh !== leader);
  return followers.reduce((scenario, mesh) => placedAs(scenario, mesh, placings(after, leader)), after);
}

/** For the index of each twin but the first, that of the first, which stands for all in the editor. */
export function twinsIn(scenario: Scenario): Map<number, number> {
  const indices = (mesh: string): number[] =>
    (scenario.pieces ?? []).flatMap((piece, index) => (meshNameOf(piece) === mesh ? [index] : []));
  const [first, ...others] = twinnedMeshes(scenario).map(indices);
  return new Map(others.flatMap((twins) => twins.map((twin, at) => [twin, first[at]])));
}
