import { type Character, init, OrbitCamera, type Settings, SurefootError, type Vec3, World } from "surefoot";
import { World as DynamicWorld } from "surefoot/dynamics";
import { parseLevel } from "surefoot/import";
import "surefoot/element";
import "surefoot/rapier";
import "surefoot/three";

await init();
const world: World = new DynamicWorld({ gravity: { direction: { x: 1, y: 0, z: 0 } } });
const { positions, indices } = await parseLevel(new Uint8Array(), { name: "town.glb" });
world.addCollider({ shape: { type: "mesh", positions, indices } });
const hero: Character = world.addCharacter({ acceleration: Number.POSITIVE_INFINITY, ledge: "block" });
export const settings: Settings = hero.settings;
export const eye: Vec3 = new OrbitCamera(hero, { distance: 3 }).position;
export const failure: Error = new SurefootError("typed");
document.querySelector("surefoot-playground")?.step(1);

export const wall: number | undefined = world.castRay({ sensors: true, exclude: [hero, 1] })?.collider;
const shot = world.castRay({ characters: true });
export const struck: number | undefined = shot?.character ? shot.character.id : shot?.collider;

// @ts-expect-error A cast that can hit characters may have no collider.
world.castRay({ characters: true })?.collider.toFixed();
// @ts-expect-error A misspelt setting.
hero.configure({ stepHieght: 1 });
// @ts-expect-error Not a mover.
hero.configure({ mover: "teleport" });
// @ts-expect-error A sphere has no half extents.
new World().addCollider({ shape: { type: "sphere", halfExtents: [1, 1, 1] } });
