import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { OrbitCamera, SurefootError, signedAngle, World } from "../../lib/index.ts";
import { DT, expectRefusal, onFloor, play } from "./worlds.ts";

const { NaN: NAN, POSITIVE_INFINITY: INFINITY } = Number;
const BOX = { type: "box" };
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 0, 1];
const mesh = (positions, indices) => ({ shape: { type: "mesh", positions, indices } });

describe("bad input is named, and changes nothing", () => {
  test.each([
    [/dt must be .*0\.25/, ({ world }) => world.step(-1)],
    [/dt/, ({ world }) => world.step(1e9)],
    [/dt/, ({ world }) => world.step("0.016")],
    [/dt/, ({ world }) => world.step()],
    [/elapsed/, ({ world }) => world.advance(NAN)],
    [/beforeStep must be a function/, ({ world }) => world.advance(1, 3)],
    [/advance/, ({ world }) => world.advance(1, () => world.advance(1))],
    [/stepRate/, () => new World({ stepRate: 0 })],
    [/gravity must be an object/, () => new World({ gravity: [0, -9.81, 0] })],
    [/rotation/, ({ world }) => world.setGravity({ rotation: [0, 0, 0, 0] })],
    [/rotation must be 4 finite numbers/, ({ world }) => world.setGravity({ rotation: [0, 0, 1] })],
    [/direction/, ({ world }) => world.setGravity({ direction: [0, 0, 0], strength: 3 })],
    [/strength/, ({ world }) => world.setGravity({ direction: [1, 0, 0], strength: -INFINITY })],
    [/not both/, ({ world }) => world.setGravity({ direction: [1, 0, 0], rotation: [0, 0, 0, 1] })],
    [/delta/, ({ world }) => world.rotateGravity()],
    [/type must be one of "zone"/, ({ world }) => world.addField({ type: "box" })],
    [/radius/, ({ world }) => world.addField({ type: "planet", radius: -1 })],
    [/priority/, ({ world }) => world.addField({ type: "planet", priority: 0.5 })],
    [/field/, ({ world }) => world.removeField(12345)],
    [/shape must be an object/, ({ world }) => world.addCollider({})],
    [/shape.type must be one of/, ({ world }) => world.addCollider({ shape: { type: "cone" } })],
    [/size is not an option of a box/, ({ world }) => world.addCollider({ shape: { type: "box", size: [1, 1, 1] } })],
    [/halfExtents/, ({ world }) => world.addCollider({ shape: { type: "box", halfExtents: [1, -1, 1] } })],
    [/postion is not an option/, ({ world }) => world.addCollider({ shape: BOX, postion: [0, 0, 0] })],
    [/position/, ({ world }) => world.addCollider({ shape: BOX, position: [0, NAN, 0] })],
    [/scale/, ({ world }) => world.addCollider({ shape: BOX, scale: 0 })],
    [/sensor must be true or false/, ({ world }) => world.addCollider({ shape: BOX, sensor: "no" })],
    [/layers/, ({ world }) => world.addCollider({ shape: BOX, layers: 2 ** 32 })],
    [/mass.*surefoot\/dynamics/, ({ world }) => world.addCollider({ shape: BOX, mass: 1 })],
    [/indices/, ({ world }) => world.addCollider(mesh(TRIANGLE, [0, 1, 3]))],
    [/indices/, ({ world }) => world.addCollider(mesh(TRIANGLE, [0, 1, 1.5]))],
    [/indices/, ({ world }) => world.addCollider(mesh(TRIANGLE, Int32Array.of(0, 1, -1)))],
    [/indices/, ({ world }) => world.addCollider(mesh(TRIANGLE, [0, 1]))],
    [/positions/, ({ world }) => world.addCollider(mesh([...TRIANGLE, 1], [0, 1, 2]))],
    [/positions/, ({ world }) => world.addCollider(mesh(TRIANGLE.with(4, INFINITY), [0, 1, 2]))],
    [/positions/, ({ world }) => world.addCollider(mesh({ length: 2 ** 40 }, [0, 1, 2]))],
    [/heights/, ({ world }) => world.createShape({ type: "heightfield", heights: [0, 0, 0, 0, 0], columns: 2 })],
    [/collider/, ({ world }) => world.removeCollider(987654321)],
    [/collider must be an id/, ({ world }) => world.removeCollider(undefined)],
    [/kinematic/, ({ world, floor }) => world.moveCollider(floor, { position: [0, 1, 0] })],
    [/rotation/, ({ world, floor }) => world.teleportCollider(floor, { position: [0, 1, 0], rotation: [0, 0, 0, 0] })],
    [/kinematic is not an option/, ({ world, floor }) => world.configureCollider(floor, { kinematic: true })],
    [/radius must be a number from/, ({ world }) => world.addCharacter({ radius: -1 })],
    [/radius must be a number from/, ({ world }) => world.addCharacter({ radius: "0.3" })],
    [/height/, ({ world }) => world.addCharacter({ radius: 1, height: 1.9 })],
    [/maxSlope is not an option.*maxSlopeDegrees/, ({ world }) => world.addCharacter({ maxSlope: 1 })],
    [/mover.*sweep/, ({ hero }) => hero.configure({ speed: 9, mover: "fly" })],
    [/speed/, ({ hero }) => hero.configure({ stepHeight: 0.1, speed: NAN })],
    [/airJumps/, ({ hero }) => hero.configure({ airJumps: 0.5 })],
    [/position is not an option/, ({ hero }) => hero.configure({ position: [0, 0, 0] })],
    [/yaw/, ({ hero }) => hero.setInput({ move: [0, 1], jump: true, yaw: NAN })],
    [/move must be 2 finite/, ({ hero }) => hero.setInput({ move: [0, 1, 0] })],
    [/move must be 2 finite/, ({ hero }) => hero.setInput({ move: { x: 0, y: 0, z: -1 } })],
    [/not both/, ({ hero }) => hero.setInput({ move: [0, 1], velocity: [0, 0, 1] })],
    [/velocity/, ({ hero }) => hero.teleport({ position: [1, 1, 1], velocity: [1e300, 0, 0] })],
    [/velocity/, ({ hero }) => hero.addVelocity(3)],
    [/alpha must be a number from 0 to 1/, ({ hero }) => hero.pose(NAN)],
    [/out.rotation/, ({ hero }) => hero.pose(1, { position: [], rotation: { x: 0, y: 0, z: 0 } })],
    [/velocities/, ({ world }) => world.setVelocities([1, 0])],
    [/velocities/, ({ world }) => world.setVelocities([1, 0, NAN])],
    [/out must be/, ({ world }) => world.positions(new Float64Array(2))],
    [/direction/, ({ world }) => world.castRay({ direction: [0, 0, 0] })],
    [/maxDistance/, ({ world }) => world.castShape({ shape: BOX, maxDistance: -1 })],
    [/snapshot/, ({ world }) => world.restore(world.snapshot().subarray(0, -1))],
    [/snapshot/, ({ world }) => world.restore(new World().snapshot())],
    [/snapshot must be/, ({ world }) => world.restore("saved")],
    [/character must be one of this world's/, ({ world }) => world.removeCharacter(onFloor().hero)],
    [/character must be/, () => new OrbitCamera({ id: 0 })],
    [/distance/, ({ hero }) => new OrbitCamera(hero, { distance: -1 })],
    [/axis/, () => signedAngle([1, 0, 0], [0, 1, 0])],
  ])("%s %#", (message, call) => {
    const scene = onFloor();
    const hash = scene.world.hash();
    expectRefusal(() => call(scene), message);
    expect(scene.world.hash()).toBe(hash);
  });
});

test("an `out` that is refused is left as it was", () => {
  const mesh = { position: { x: 7, y: 7, z: 7 }, rotation: { x: 0, y: 0, z: 0, order: "XYZ" } };
  expectRefusal(() => onFloor().hero.pose(1, mesh), /out.rotation/);
  expect(mesh.position).toEqual({ x: 7, y: 7, z: 7 });
});

describe("what is gone throws", () => {
  test("a removed character, also after another has taken its index", () => {
    const { world, hero } = onFloor();
    const camera = new OrbitCamera(hero);
    world.removeCharacter(hero);
    world.addCharacter();
    const calls = [() => hero.position, () => hero.setInput({}), () => hero.configure({}), () => hero.contacts()];
    for (const call of [...calls, () => world.removeCharacter(hero), () => camera.update(DT, 1)]) {
      expectRefusal(call, /character/);
    }
  });

  test("a freed world and all that was made from it", () => {
    const { world, hero } = onFloor();
    const camera = new OrbitCamera(hero);
    expectRefusal(() => world.advance(1, () => world.free()), /freed/);
    world.free();
    const calls = [() => world.step(DT), () => world.gravity, () => world.positions(), () => world.createShape(BOX)];
    for (const call of [...calls, () => hero.up, () => camera.yaw, () => camera.turn(1)]) expectRefusal(call, /freed/);
  });

  test("a freed shape and a freed camera", () => {
    const { world, hero } = onFloor();
    const [shape, camera] = [world.createShape(BOX), new OrbitCamera(hero)];
    shape.free();
    camera.free();
    expectRefusal(() => world.addCollider({ shape }), /shape has been freed/);
    expectRefusal(() => camera.position, /camera has been freed/);
  });
});

test("no value, however odd, gets anything but a result or a SurefootError", () => {
  const number = fc.oneof(fc.double(), fc.float({ min: -9, max: 9 }), fc.constantFrom(0, 1, 1e-30, 1e4, 1e9, 3e38));
  const list = (length) => fc.array(number, { minLength: length, maxLength: length });
  const value = fc.oneof(
    number,
    number,
    list(2),
    list(3),
    list(3),
    list(4),
    list(9),
    fc.boolean(),
    fc.anything({ maxDepth: 1 }),
  );
  const some = (...names) => fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 2 });
  const sizes = {
    box: ["halfExtents"],
    sphere: ["radius"],
    capsule: ["radius", "height"],
    cylinder: ["radius", "height"],
  };
  const kinds = { ...sizes, convex: ["points"], mesh: ["positions", "indices"], heightfield: ["heights", "cell"] };
  const typed = (table) =>
    fc.oneof(...Object.entries(table).map(([type, names]) => some(...names).map((given) => ({ ...given, type }))));
  const shaped = (...names) => fc.tuple(typed(kinds), some(...names)).map(([shape, rest]) => ({ shape, ...rest }));
  const settings = some(...Object.keys(onFloor().hero.settings));
  const gravity = some("rotation", "direction", "strength");
  const fields = { zone: ["halfExtents", "direction"], planet: ["radius", "position"], cylinder: ["radius", "height"] };
  const calls = {
    world: {
      step: value,
      advance: value,
      setGravity: gravity,
      rotateGravity: value,
      addField: typed(fields),
      addCollider: shaped("position", "rotation", "scale", "align", "oneWay", "conveyor"),
      removeCollider: value,
      addCharacter: fc.oneof(settings, some("position")),
      setVelocities: value,
      castRay: some("origin", "direction", "maxDistance", "mask", "characters", "exclude"),
      overlap: shaped("position", "rotation", "characters", "sensors", "exclude"),
      castShape: shaped("origin", "direction", "rotation", "maxDistance"),
      restore: fc.oneof(value, fc.uint8Array()),
    },
    hero: {
      configure: settings,
      setInput: some("move", "velocity", "yaw", "jump", "crouch"),
      setGravity: gravity,
      teleport: some("position", "velocity"),
      addVelocity: value,
      pose: value,
    },
    camera: {
      turn: value,
      zoom: value,
      update: value,
      configure: some("distance", "radius", "minPitchDegrees", "offset", "followTime", "swingRate"),
    },
  };
  const call = Object.entries(calls).flatMap(([object, methods]) =>
    Object.entries(methods).map(([method, argument]) => fc.tuple(fc.constant(object), fc.constant(method), argument)),
  );

  const survives = (script) => {
    const scene = onFloor();
    scene.camera = new OrbitCamera(scene.hero);
    for (const [object, method, argument] of script) {
      try {
        scene[object][method](argument);
      } catch (error) {
        if (!(error instanceof SurefootError)) throw error;
      }
      play(scene.world, 2 * DT);
    }
    const { position, velocity, rotation } = scene.hero;
    expect([...position, ...velocity, ...rotation, ...scene.camera.position].every(Number.isFinite)).toBe(true);
    scene.world.free();
  };
  const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
  fc.assert(fc.property(fc.array(fc.oneof(...call), { minLength: 1, maxLength: 40, size: "max" }), survives), runs);
});

describe("init", () => {
  const file = new URL("../../wasm/core/surefoot_bg.wasm", import.meta.url);
  const fresh = () => {
    vi.resetModules();
    return import("../../lib/index.ts");
  };

  test.each([
    ["a URL", () => file],
    ["a path", () => fileURLToPath(file)],
    ["bytes", () => readFileSync(file)],
    ["a compiled module", () => WebAssembly.compile(readFileSync(file))],
    ["a response", () => new Response(readFileSync(file), { headers: { "content-type": "application/wasm" } })],
  ])("takes %s, and may be called again", async (_, source) => {
    const library = await fresh();
    expect(() => new library.World()).toThrow(/await init\(\)/);
    await Promise.all([library.init(source()), library.init()]);
    const world = new library.World({ gravity: { strength: 3 } });
    await library.init();
    expect(world.gravity.strength).toBe(3);
  });

  test("names the file to copy and the call to make when its own file is missing", async () => {
    const { openOwnWasm } = await import("../../lib/wasm-source.ts");
    await expect(openOwnWasm("dynamics", () => new URL("missing.wasm", import.meta.url))).rejects.toThrow(
      /missing\.wasm.*dist\/lib\/assets\/dynamics\.wasm.*await init\("dynamics\.wasm"\)/,
    );
  });

  test("says why it failed, and can be tried again", async () => {
    const library = await fresh();
    await expect(library.init(new Response("", { status: 404 }))).rejects.toThrow(/could not be loaded.*404/);
    await expect(library.init(Uint8Array.of(1, 2, 3))).rejects.toThrow(library.SurefootError);
    await library.init();
    expect(new library.World().characters()).toEqual([]);
  });
});
