/**
 * The pieces that place a dropped level. A tag is a piece's, so a level with tagged meshes takes two: a plain one and
 * its aligning twin. To the user they are one, and whatever is done to either is done to both.
 */

import type { Piece, Scenario } from "../../scenarios/index.ts";
import { sameJson } from "../share/json.ts";
import { ALIGNING, meshNameOf, PLAIN, withLevelMeshes } from "./level.ts";
import type { FittedLevel, Scene } from "./scene.ts";

function piecesNamed({ pieces = [] }: Scenario, mesh: string): Piece[] {
  return pieces.filter((piece) => meshNameOf(piece) === mesh);
}

/** All that twins have in common. */
function placing({ name: _name, shape: _shape, align: _align, ...common }: Partial<Piece>): Partial<Piece> {
  return common;
}

function placings(scenario: Scenario, mesh: string): Partial<Piece>[] {
  return piecesNamed(scenario, mesh).map(placing);
}

function pieceOf(mesh: string, common: Partial<Piece>): Piece {
  return { name: mesh, shape: { mesh }, ...(mesh === ALIGNING && { align: true }), ...common };
}

/** False too for a scene from elsewhere whose two parts have been set apart: those stay as they are. */
function hasTwins(scenario: Scenario): boolean {
  const plain = placings(scenario, PLAIN);
  return plain.length > 0 && sameJson(plain, placings(scenario, ALIGNING));
}

/** The scene with its level fitted anew. What the editor did to the level's pieces stays. */
export function withLevel(scene: Scene, level: FittedLevel): Scene {
  const others = [...(scene.meshes ?? [])].filter(([name]) => name !== PLAIN && name !== ALIGNING);
  const fitted = withLevelMeshes({ ...scene, level, meshes: new Map(others) });
  const { scenario } = scene;
  const isThere = (mesh: string | undefined): boolean => mesh === undefined || Boolean(fitted.meshes?.has(mesh));
  const present = [...placings(scenario, PLAIN), ...placings(scenario, ALIGNING)];
  const added = [PLAIN, ALIGNING]
    .filter((mesh) => isThere(mesh) && piecesNamed(scenario, mesh).length === 0)
    .flatMap((mesh) => (present.length > 0 ? present : [{}]).map((common) => pieceOf(mesh, common)));
  const kept = (scenario.pieces ?? []).filter((piece) => isThere(meshNameOf(piece)));
  return { ...fitted, scenario: { ...scenario, pieces: [...kept, ...added] } };
}

/** An edited scenario, in which what was done to one twin is done to the other. */
export function withTwinsJoined(before: Scenario, after: Scenario): Scenario {
  if (!hasTwins(before) || hasTwins(after)) return after;
  const [leader, follower] = sameJson(placings(before, PLAIN), placings(after, PLAIN))
    ? [ALIGNING, PLAIN]
    : [PLAIN, ALIGNING];
  const wanted = placings(after, leader);
  const pieces = (after.pieces ?? []).flatMap((piece) => {
    if (meshNameOf(piece) !== follower) return [piece];
    const { name, shape, align } = piece;
    return wanted.splice(0, 1).map((common) => ({ ...(name && { name }), shape, ...(align && { align }), ...common }));
  });
  return { ...after, pieces: [...pieces, ...wanted.map((common) => pieceOf(follower, common))] };
}

/** For the index of each aligning twin, that of the piece which stands for both in the editor. */
export function twinsIn(scenario: Scenario): Map<number, number> {
  const indices = (mesh: string): number[] =>
    (scenario.pieces ?? []).flatMap((piece, index) => (meshNameOf(piece) === mesh ? [index] : []));
  const plain = indices(PLAIN);
  return new Map(hasTwins(scenario) ? indices(ALIGNING).map((twin, at) => [twin, plain[at]]) : []);
}
