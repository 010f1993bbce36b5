import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { init, OrbitCamera, World } from "../../lib/index.ts";
import { addColliders, addPlatform, bindCamera } from "../../lib/three.ts";

let world: World;
beforeAll(() => init());
beforeEach(() => {
  world = new World();
  return () => world.free();
});

const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const box = (...size) => new THREE.Mesh(new THREE.BoxGeometry(...size), material);
const hitFromAbove = (x, z) => world.castRay({ origin: [x, 50, z], direction: [0, -1, 0], maxDistance: 100 });

/** Drops rays on a grid, and compares the world's hits with those of three.js's own raycaster. */
function expectSameSurface(root) {
  let hits = 0;
  for (let at = 0; at < 900; at++) {
    const [x, z] = [(at % 30) * 0.403 - 6, Math.floor(at / 30) * 0.397 - 6];
    const raycaster = new THREE.Raycaster(new THREE.Vector3(x, 50, z), new THREE.Vector3(0, -1, 0));
    const expected = raycaster.intersectObject(root).find(({ object }) => object.isMesh);
    expect(hitFromAbove(x, z)?.distance ?? -1).toBeCloseTo(expected?.distance ?? -1, 3);
    if (expected) hits++;
  }
  expect(hits).toBeGreaterThan(20);
}

test("a wide line, and instances that a shader places, leave no wall where their template is", () => {
  const line = new Line2(new LineGeometry().setPositions([5, 0, 0, 9, 0, 0]));
  const grass = new THREE.Mesh(new THREE.InstancedBufferGeometry().copy(new THREE.BoxGeometry()));
  const rocks = new THREE.InstancedMesh(grass.geometry, material, 1);
  rocks.setMatrixAt(0, new THREE.Matrix4().makeTranslation(3, 0, 0));
  expect([...addColliders(world, new THREE.Group().add(line, grass, rocks)).meshes.values()]).toEqual([rocks]);
  expect(hitFromAbove(0, 0)).toBeNull();
});

test("only the most detailed level of a LOD is solid, with whatever else hangs from it", () => {
  const [fine, coarse, sign] = [box(2, 2, 2), box(4, 4, 4), box(1, 1, 1)];
  const lod = new THREE.LOD().addLevel(new THREE.Group().add(coarse), 50).addLevel(fine, 0).add(sign);
  expect([...addColliders(world, lod).meshes.values()]).toEqual([fine, sign]);
  expect(hitFromAbove(0, 0).point[1]).toBeCloseTo(1, 4);
});

test("mirrored and sheared meshes collide where they are drawn", () => {
  const wedge = new THREE.Mesh(new THREE.ConeGeometry(1, 2, 5).translate(1, 0, 0.5), material);
  wedge.rotation.set(0.3, 0.8, 0);
  const mirrored = wedge.clone().translateZ(3);
  mirrored.scale.set(-1, 2, 1);
  const flat = new THREE.Mesh(new THREE.PlaneGeometry(2, 2).toNonIndexed().rotateX(1).translate(-2, 0, -3), material);
  const root = new THREE.Group().add(wedge, mirrored, flat, new THREE.Points(wedge.geometry));
  root.scale.set(1.5, 1, -0.8);
  expect(addColliders(world, root).meshes.size).toBe(3);
  expectSameSurface(root);
});

test("a mesh can be water, a ladder, ice or unwalkable", () => {
  const tags = [{ water: true }, { climbable: true }, { friction: 0.1 }, { walkable: false }];
  const meshes = tags.map((userData, at) => Object.assign(box(4, 4, 4).translateX(10 * at), { userData }));
  addColliders(world, new THREE.Group().add(...meshes), (mesh) => mesh.userData);
  const starts = [
    [0, 0, 0],
    [10, -1, 2.35],
    [20, 2.01, 1],
    [30, 2.01, 1],
  ];
  const [swimmer, climber, skater, slider] = starts.map((position) => world.addCharacter({ position }));
  for (const hero of [climber, skater]) hero.setInput({ move: [0, 1] });
  for (let step = 0; step < 30; step++) world.step(1 / 60);
  expect([swimmer.mode, climber.mode, slider.grounded]).toEqual(["swim", "climb", false]);
  // Half a second at a tenth of 40 m/s².
  expect(skater.velocity[2]).toBeCloseTo(-2, 0);
});

test("each instance collides, but for those that are hidden or deleted", () => {
  const geometry = new THREE.ConeGeometry(1, 2, 4).translate(0.3, 0, 0);
  const pose = (x, z, scale) =>
    new THREE.Matrix4()
      .makeRotationY(x)
      .scale(new THREE.Vector3(scale, 1, 1))
      .setPosition(x, 0, z);
  const instanced = new THREE.InstancedMesh(geometry, material, 4);
  for (const [at, scale] of [1, -1, 0, 1].entries()) instanced.setMatrixAt(at, pose(3 * at - 4, -3, scale));
  instanced.count = 3;
  const batched = new THREE.BatchedMesh(4, 200, 400, material);
  const kinds = [batched.addGeometry(geometry), batched.addGeometry(new THREE.BoxGeometry(2, 1, 2))];
  for (const at of [0, 1, 2]) batched.setMatrixAt(batched.addInstance(kinds[Math.min(at, 1)]), pose(3 * at - 4, 3, 1));
  batched.deleteInstance(1);
  const root = new THREE.Group().add(instanced, batched).translateY(2);
  expect(addColliders(world, root).meshes.size).toBe(4);
  expectSameSurface(root);
});

test("a batch of an older three.js is read, or else refused, and never passed over", () => {
  const batched = new THREE.BatchedMesh(2, 200, 400, material);
  const kind = batched.addGeometry(new THREE.BoxGeometry(2, 1, 2));
  const [deleted] = [batched.addInstance(kind), batched.addInstance(kind)];
  batched.deleteInstance(deleted);
  // r170 answers -1 for a deleted instance, and earlier releases have no count of instances.
  batched.getGeometryIdAt = (id) => (id === deleted ? -1 : kind);
  expect(addColliders(world, batched).meshes.size).toBe(1);
  Object.defineProperty(batched, "instanceCount", { value: undefined });
  expect(() => addColliders(world, batched)).toThrow("a BatchedMesh needs three.js r170 or later");
});

test("a function chooses each mesh's options, hits lead back to meshes, and removing takes all away", () => {
  const [floor, leaves] = [box(9, 1, 9), box(9, 1, 9).translateY(5)];
  const level = addColliders(world, new THREE.Group().add(floor, leaves), (mesh) => mesh !== leaves && { layers: 4 });
  expect(level.meshes.get(hitFromAbove(0, 0).collider)).toBe(floor);
  expect(world.castRay({ origin: [0, 9, 0], direction: [0, -1, 0], maxDistance: 20, mask: 1 })).toBeNull();
  level.remove();
  expect(hitFromAbove(0, 0)).toBeNull();
});

test("removing loses track of no collider when the game has removed one itself", () => {
  const level = addColliders(world, new THREE.Group().add(box(1, 1, 1), box(2, 2, 2), box(3, 3, 3)));
  world.removeCollider([...level.meshes.keys()][1]);
  expect(() => level.remove()).toThrow("the collider was removed");
  level.remove();
  expect(hitFromAbove(0, 0)).toBeNull();
});

test("a bad mesh is named, and nothing is added", () => {
  const broken = Object.assign(box(1, 1, 1), { name: "crate" });
  broken.geometry.attributes.position.setX(0, Number.NaN);
  expect(() => addColliders(world, new THREE.Group().add(box(9, 1, 9), broken))).toThrow('the mesh "crate" cannot be');
  expect(hitFromAbove(3, 3)).toBeNull();
  expect(() => addColliders(world, { scene: broken })).toThrow("object must be a three.js Object3D");
});

test("an option that a mesh's collider would not follow is refused, as is a camera with no orbit", () => {
  const floor = box(9, 1, 9);
  for (const options of [{ kinematic: true }, { position: [0, 5, 0] }, () => ({ scale: 2 })]) {
    expect(() => addColliders(world, floor, options)).toThrow("is not an option of a mesh, which takes align");
  }
  expect(hitFromAbove(0, 0)).toBeNull();
  expect(() => bindCamera(new THREE.PerspectiveCamera(), world.addCharacter())).toThrow("orbit must be an OrbitCamera");
});

test("a platform follows its object and carries its rider round", () => {
  const deck = box(6, 1, 6).translateY(-0.5);
  deck.scale.x = -1;
  const turntable = new THREE.Group().add(deck);
  const platform = addPlatform(world, turntable);
  const hero = world.addCharacter({ position: [2, 0.02, 0] });
  for (let step = -20; step <= 120; step++) {
    turntable.rotation.y = (Math.max(step, 0) * Math.PI) / 240;
    turntable.position.y = Math.max(step, 0) / 120;
    platform.update();
    world.step(1 / 60);
  }
  expect(new THREE.Vector3(...hero.position).distanceTo(new THREE.Vector3(0, 1, -2))).toBeLessThan(0.03);
});

test("a bound camera has the orbit's view, also under a moved parent", () => {
  const orbit = new OrbitCamera(world.addCharacter({ position: [1, 2, 3] }), { fieldOfViewDegrees: 70 });
  orbit.turn(1, 0.2);
  const camera = new THREE.PerspectiveCamera();
  new THREE.Group().add(camera).rotateX(1).translateZ(7);
  bindCamera(camera, orbit).update(1 / 60);
  expect(camera.getWorldPosition(new THREE.Vector3()).distanceTo(new THREE.Vector3(...orbit.position))).toBeLessThan(
    1e-5,
  );
  expect(
    camera.getWorldQuaternion(new THREE.Quaternion()).angleTo(new THREE.Quaternion(...orbit.rotation)),
  ).toBeLessThan(1e-3);
  expect(camera.fov).toBe(70);
});

test.each([1, -1])("a hit's triangle is three.js's faceIndex, at a scale of %d along x", (x) => {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(8, 8, 4, 4).rotateX(-Math.PI / 2), material);
  mesh.scale.x = x;
  addColliders(world, mesh);
  for (let at = -3.7; at < 4; at++) {
    const raycaster = new THREE.Raycaster(new THREE.Vector3(at, 50, 1.1), new THREE.Vector3(0, -1, 0));
    expect(hitFromAbove(at, 1.1).triangle).toBe(raycaster.intersectObject(mesh)[0].faceIndex);
  }
});

test("keys count up through a tree, or from each mesh's own", () => {
  const tree = new THREE.Group().add(box(1, 1, 1), new THREE.InstancedMesh(new THREE.BoxGeometry(), material, 2));
  const keysOf = ({ meshes }) => [...meshes.keys()].map((id) => world.colliderKey(id));
  expect(keysOf(addColliders(world, tree, { key: 10 }))).toEqual([10, 11, 12]);
  expect(keysOf(addColliders(world, tree, (mesh) => ({ key: mesh.isInstancedMesh ? 30 : 20 })))).toEqual([20, 30, 31]);
  expect(() => addColliders(world, tree, { key: 8 })).toThrow("used twice");
  expect(world.colliderWithKey(8)).toBeNull();
});
