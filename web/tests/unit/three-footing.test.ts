// Walks skinned models over stairs through `surefoot/three`, and measures their skinned vertices against the treads.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { parseRig } from "../../lib/import.ts";
import { init, Rig, World } from "../../lib/index.ts";
import { addColliders, addFooting } from "../../lib/three.ts";
import { listSamples, rigFiles } from "./files/samples.ts";

const ROBOT = { name: "robot.glb", path: fileURLToPath(new URL("../../examples/three/robot.glb", import.meta.url)) };
const [RISE, RUN, STEPS] = [0.15, 0.35, 8];
const FRAME = 1 / 60;

let world: World;
beforeAll(() => {
  vi.stubGlobal("ProgressEvent", Event);
  return init();
});
beforeEach(() => {
  world = new World();
  return () => world.free();
});

/** Node cannot decode images, so the loader is given a blank for each texture. */
async function load(path) {
  const loader = new GLTFLoader().register(() => ({ name: "blank", loadTexture: async () => new THREE.Texture() }));
  return loader.setMeshoptDecoder(MeshoptDecoder).parseAsync(new Uint8Array(await readFile(path)).buffer, "");
}

/** The stairs climb from z = 0 towards -z, to a landing. */
const treadAt = (z) => RISE * Math.min(Math.max(Math.ceil(-z / RUN), 0), STEPS);

/** A point's height over its tread. Inside the stairs it is negative: the way out, up or through the riser. */
function clearance({ y, z }) {
  if (y >= treadAt(z) || y <= 0) return y - treadAt(z);
  return Math.max(y - treadAt(z), z + (Math.ceil(y / RISE) - 1) * RUN);
}

function addStairs() {
  const slabs = Array.from({ length: STEPS + 1 }, (_, step) => {
    const front = step === 0 ? 20 : -(step - 1) * RUN;
    return new THREE.Mesh(
      new THREE.BoxGeometry(6, RISE, front + 20).translate(0, (step - 0.5) * RISE, (front - 20) / 2),
    );
  });
  addColliders(world, new THREE.Group().add(...slabs));
}

/** For each leg, the skinned vertices that follow its ankle, or a bone below it, most. */
function feetOf(model, ankles) {
  const meshes = model.getObjectsByProperty("isSkinnedMesh", true);
  return ankles.map((ankle) =>
    meshes.flatMap((mesh) => {
      const { skinIndex, skinWeight } = mesh.geometry.attributes;
      return Array.from({ length: skinIndex.count }, (_, vertex) => ({ mesh, vertex })).filter(({ vertex }) => {
        const [weights, places] = [skinWeight, skinIndex].map((attribute) =>
          new THREE.Vector4().fromBufferAttribute(attribute, vertex).toArray(),
        );
        const bone = mesh.skeleton.bones[places[weights.indexOf(Math.max(...weights))]];
        return ankle.getObjectById(bone.id);
      });
    }),
  );
}

/** The height of a foot's lowest vertex over the tread beneath it. */
function gapOf(foot) {
  const point = new THREE.Vector3();
  return foot.reduce((gap, { mesh, vertex }) => {
    mesh.localToWorld(mesh.getVertexPosition(vertex, point));
    return Math.min(gap, clearance(point));
  }, Number.POSITIVE_INFINITY);
}

const where = (object) => object.getWorldPosition(new THREE.Vector3());

/** Walks up the stairs and down again. Measures planted feet, by their soles and by their skin, in leg lengths. */
async function walkStairs(path, { mixed = true, stages } = {}) {
  addStairs();
  const { scene, animations } = await load(path);
  const hero = world.addCharacter({ position: [0, 0.02, 2] });
  const mixer = new THREE.AnimationMixer(scene);
  const feet = addFooting(world, hero, scene, { clips: animations, stages, ...(mixed && { mixer }) });
  const { walk, run } = feet.footing.rig.roles;
  const clip = animations[walk ?? run];
  const speed = Math.min(feet.speedOf(clip), 1.4);
  if (mixed) mixer.clipAction(clip).play().timeScale = speed / feet.speedOf(clip);

  const soles = feetOf(
    scene,
    feet.legs.map(({ ankle }) => ankle),
  );
  const gaps = { sole: [], skin: [] };
  for (const [direction, end] of [
    [-1, -STEPS * RUN - 1.5],
    [1, 1.5],
  ]) {
    hero.setInput({ velocity: [0, 0, direction * speed] });
    for (let frame = 0; (end - hero.position[2]) * direction > 0; frame++) {
      expect(frame).toBeLessThan(3000);
      world.step(FRAME);
      mixer.update(FRAME);
      feet.update(FRAME);
      scene.updateMatrixWorld();
      if (Math.abs(hero.position[2] + (STEPS * RUN) / 2) > (STEPS * RUN) / 2) continue;
      for (const [leg, solved] of feet.footing.legs.entries()) {
        if (!solved.planted) continue;
        const { hip, knee, ankle } = feet.legs[leg];
        const length = where(hip).distanceTo(where(knee)) + where(knee).distanceTo(where(ankle));
        const drawn = (point) =>
          where(ankle)
            .add(new THREE.Vector3(...point))
            .sub(new THREE.Vector3(...solved.ankle));
        gaps.sole.push(Math.abs(Math.min(clearance(drawn(solved.heel)), clearance(drawn(solved.toe)))) / length);
        gaps.skin.push(Math.abs(gapOf(soles[leg])) / length);
      }
    }
  }
  expect(gaps.sole.length).toBeGreaterThan(50);
  const skin = gaps.skin.sort((a, b) => a - b);
  // A paw's rounded tip leaves a gap as it rolls, so four legs are judged by their usual gap and two by their worst.
  return { worstSole: Math.max(...gaps.sole), skin: feet.legs.length > 2 ? skin[skin.length >> 1] : skin.at(-1) };
}

describe.each([ROBOT, ...listSamples("rigs")])("$name on stairs", ({ path }) => {
  test.each([
    ["after its mixer", true],
    ["without a mixer", false],
  ])("keeps planted feet within 2% of leg length of the tread %s", async (_, mixed) => {
    const { worstSole, skin } = await walkStairs(path, { mixed });
    expect(worstSole).toBeLessThan(0.02);
    expect(skin).toBeLessThan(0.02);
  });
});

test("with the legs' stage off, the same walk misses the treads", async () => {
  expect((await walkStairs(ROBOT.path, { stages: { legs: false, pelvis: false } })).worstSole).toBeGreaterThan(0.1);
});

test("corrections do not pile up on bones that the mixer leaves alone, and removing undoes them", async () => {
  addStairs();
  const { scene, animations } = await load(ROBOT.path);
  const hips = scene.getObjectByName("hips");
  const rest = hips.position.clone();
  const hero = world.addCharacter({ position: [0, 4 * RISE + 0.02, -3.05 * RUN] });
  const feet = addFooting(world, hero, scene, { clips: animations, mixer: new THREE.AnimationMixer(scene) });
  const heightAfter = (frames) => {
    for (let frame = 0; frame < frames; frame++) feet.update(FRAME, world.advance(FRAME));
    return hips.position.y;
  };
  expect(heightAfter(120)).not.toBe(rest.y);
  expect(heightAfter(0) - heightAfter(240)).toBeCloseTo(0, 3);
  feet.remove();
  expect(hips.position.distanceTo(rest)).toBeLessThan(1e-6);
});

test("a skin gives the same soles without getComponent, which three.js r160 lacks on interleaved data", async () => {
  const { scene } = await load(ROBOT.path);
  const { placement } = addFooting(world, world.addCharacter(), scene).footing;
  scene.traverse(({ geometry }) => {
    for (const attribute of Object.values(geometry?.attributes ?? {})) attribute.getComponent = undefined;
  });
  expect(addFooting(world, world.addCharacter(), scene).footing.placement).toEqual(placement);
});

test("a model that cannot be used says why", async () => {
  const { scene, animations } = await load(ROBOT.path);
  const hero = world.addCharacter();
  const mesh = scene.getObjectByProperty("isSkinnedMesh", true);
  expect(() => addFooting(world, hero, new THREE.Group())).toThrow("model must hold a SkinnedMesh");
  expect(() => addFooting(world, hero, mesh)).toThrow("model must hold the bones");
  expect(() => addFooting(world, hero, scene, { roles: { walk: animations[0] } })).toThrow(
    "roles.walk must be one of clips",
  );
  expect(() => addFooting(world, hero, scene, { animations })).toThrow("animations");
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]);
  for (const clips of [animations[0], [action]]) {
    expect(() => addFooting(world, hero, scene, { mixer, clips })).toThrow("clips must be an array of AnimationClips");
  }
  expect(() => addFooting(world, hero, scene, { mixer: action })).toThrow("mixer must be an AnimationMixer");
});

test("a humanoid with no clips borrows the mannequin's, by its VRM bone map if it has one", async () => {
  addStairs();
  const gltf = await load(ROBOT.path);
  const { scene, parser } = gltf;
  const node = (name) => ({ node: parser.json.nodes.findIndex((each) => each.name === name) });
  // The map leaves out the toes, and names the right leg first.
  const bones = { UpperLeg: "thigh", LowerLeg: "shin", Foot: "foot" };
  const humanBones = Object.entries(bones).flatMap(([bone, name]) => [
    [`left${bone}`, node(`${name}R`)],
    [`right${bone}`, node(`${name}L`)],
  ]);
  parser.json.extensions = { VRMC_vrm: { humanoid: { humanBones: Object.fromEntries(humanBones) } } };
  const hero = world.addCharacter({ position: [0, 0, 15] });
  const feet = addFooting(world, hero, scene, { vrm: gltf });
  expect(feet.legs.map(({ hip, toe }) => [hip.name, toe])).toEqual([
    ["thighR", undefined],
    ["thighL", undefined],
  ]);
  expect(feet.footing.rig.borrowed).toEqual(expect.arrayContaining(["idle", "walk", "run", "jump"]));
  expect(() => addFooting(world, hero, scene, { vrm: scene })).toThrow("vrm must be the result of GLTFLoader");
  expect(addFooting(world, hero, scene, { borrow: false }).footing.rig.borrowed).toEqual([]);
});

const downloads = Object.entries(rigFiles()).filter(([name]) => /kenney|mech|spider|viverse-mannequin/.test(name));
test.skipIf(downloads.length === 0).each(downloads)(
  "%s has the legs and the size that parseRig gives it",
  async (_, path) => {
    addStairs();
    const [{ scene, animations }, data] = [await load(path), await parseRig(await readFile(path))];
    const rig = new Rig(data);
    const hero = world.addCharacter({ position: [0, 0, 15] });
    const { scale } = world.addFooting(hero, { rig }).placement;
    const feet = addFooting(world, hero, scene, { clips: animations });
    expect(feet.legs.map(({ ankle }) => ankle.userData.name)).toEqual(
      rig.legs.map(({ ankle }) => data.joints[ankle].name),
    );
    expect(feet.footing.placement.scale / scale).toBeCloseTo(1, 2);
    for (let frame = 0; frame < 30; frame++) feet.update(FRAME, world.advance(FRAME));
    scene.updateMatrixWorld();
    expect(Math.abs(new THREE.Box3().setFromObject(scene, true).min.y)).toBeLessThan(0.03);
  },
);
