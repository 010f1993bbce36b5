import { BoxGeometry, Object3D, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { OrbitCamera, signedAngle, World } from "../../lib/index.ts";
import { DT, expectNear, expectRefusal, onFloor, play } from "./worlds.ts";

const AT_ONCE = { acceleration: Number.POSITIVE_INFINITY };
const QUARTER_TURN_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

describe("vectors", () => {
  test("go in as arrays, typed arrays and objects", () => {
    const world = new World();
    for (const position of [[1, 2, 3], Float32Array.of(1, 2, 3), { x: 1, y: 2, z: 3 }, new Vector3(1, 2, 3)]) {
      expectNear(world.addCharacter({ position }).position, [1, 2, 3]);
    }
    world.setGravity({ rotation: new Quaternion(...QUARTER_TURN_Z) });
    expectNear(world.gravity.rotation, QUARTER_TURN_Z);
  });

  test("come out as copies that outlive later calls and the growth of wasm memory", () => {
    const { world, hero } = onFloor();
    hero.teleport({ position: [1, 2, 3] });
    const [position, all] = [hero.position, world.positions()];
    world.setVelocities([0, 0, 0]);
    world.createShape({ type: "heightfield", heights: new Float32Array(700 * 700) }).free();
    hero.teleport({ position: [4, 5, 6] });
    expect(Array.isArray(position)).toBe(true);
    expectNear([...position, ...all], [1, 2, 3, 1, 2, 3]);
    expectNear(world.positions(), [4, 5, 6]);
    expect(() => world.setVelocities([1, 0, 0])).not.toThrow();
  });

  test("keep double precision far from the origin", () => {
    expectNear(new World().addCharacter({ position: [1e6 + 0.001, 0, 0] }).position, [1e6 + 0.001, 0, 0], 1e-6);
  });

  test("fill an `out` of arrays or of three.js objects in place", () => {
    const { hero } = onFloor({ position: [3, 0.05, 4] });
    const out = { position: new Float32Array(3), rotation: [] };
    const { position, rotation } = out;
    expect(hero.pose(1, out)).toBe(out);
    expectNear([...position, ...rotation], [...hero.pose(1).position, ...hero.modelRotation]);
    const object = new Object3D();
    hero.pose(1, { position: object.position, rotation: object.quaternion });
    expectNear(object.position.toArray(), [3, 0, 4], 0.03);
  });
});

describe("shapes", () => {
  const cube = new BoxGeometry(2, 2, 2);
  const corners = cube.attributes.position.array;
  const top = [
    [-1, 1, -1],
    [0, 1, 1],
    [1, 1, -1],
  ];
  test.each([
    ["a box", { type: "box", halfExtents: [1, 1, 1] }],
    ["a sphere", { type: "sphere", radius: 1 }],
    ["a capsule", { type: "capsule", radius: 0.5, height: 2 }],
    ["a cylinder", { type: "cylinder", radius: 0.5, height: 2 }],
    ["a hull", { type: "convex", points: corners }],
    ["a mesh with 16-bit indices", { type: "mesh", positions: corners, indices: cube.index.array }],
    ["a mesh of listed points", { type: "mesh", positions: top }],
    ["a parsed level", { type: "mesh", positions: top.flat(), indices: [0, 1, 2], warnings: [] }],
    ["a height field", { type: "heightfield", heights: [0, 1, 2, 0, 1, 2], columns: 3, cell: 2 }],
  ])("%s has its top where its size, scale and position put it", (_, shape) => {
    const world = new World();
    const collider = world.addCollider({ shape, position: [5, 1, 0], scale: 2 });
    const hit = world.castRay({ origin: [5, 10, 0] });
    expect(hit.collider).toBe(collider);
    expectNear([hit.distance, ...hit.point], [7, 5, 3, 0], 1e-3);
  });

  test("a shared shape lives on in its colliders after its handle is freed", () => {
    const world = new World();
    const shape = world.createShape({ type: "box" });
    const ids = [0, 5].map((x) => world.addCollider({ shape, position: [x, 0, 0] }));
    shape.free();
    expect([0, 5].map((x) => world.castRay({ origin: [x, 2, 0] }).collider)).toEqual(ids);
  });
});

describe("colliders and casts", () => {
  test("a cast stops at its distance and sees only its mask's layers", () => {
    const { world, floor } = onFloor();
    expect(world.castRay({ origin: [0, 5, 0], direction: [0, -9, 0], maxDistance: 4.9 })).toBeNull();
    world.configureCollider(floor, { layers: 1 << 31 });
    expect(world.castRay({ origin: [0, 5, 0], mask: ~(1 << 31) })).toBeNull();
    const out = { normal: [0, 0, 0] };
    const { normal } = out;
    expect(world.castRay({ origin: [0, 5, 0], mask: 1 << 31 }, out)).toBe(out);
    expectNear(normal, [0, 1, 0]);
  });

  test("a turned shape is cast as it is turned", () => {
    const { world } = onFloor();
    const cast = { shape: { type: "capsule", radius: 0.5, height: 4 }, origin: [0, 5, 0] };
    expectNear(
      [world.castShape(cast).distance, world.castShape({ ...cast, rotation: QUARTER_TURN_Z }).distance],
      [3, 4.5],
      0.01,
    );
  });

  test("a moved platform carries its rider, and a teleported one does not", () => {
    const world = new World();
    const lift = world.addCollider({ shape: { type: "box", halfExtents: [5, 0.5, 5] }, kinematic: true });
    const hero = world.addCharacter({ position: [0, 0.55, 0] });
    play(world, 0.5);
    world.moveCollider(lift, { position: [1, 0, 0] });
    // The pose is due at the end of this time, and four whole steps fit in it.
    world.advance(4.5 * DT);
    expectNear([hero.position[0], ...world.colliderPose(lift).position], [4 / 4.5, 4 / 4.5, 0, 0], 1e-3);
    world.step(DT);
    expectNear([hero.position[0], ...world.colliderPose(lift).position], [1, 1, 0, 0], 1e-3);
    world.teleportCollider(lift, { position: [3, 0, 0] });
    play(world, 0.2);
    expect(hero.position[0]).toBeCloseTo(1, 2);
    expect(hero.groundCollider).toBe(lift);
  });

  test("a removed floor drops the character, and its id is not given out again", () => {
    const { world, floor, hero } = onFloor();
    world.removeCollider(floor);
    expect(world.addCollider({ shape: { type: "sphere" }, position: [9, 0, 0] })).not.toBe(floor);
    play(world, 0.5);
    expect([hero.grounded, hero.groundNormal, hero.groundCollider]).toEqual([false, null, null]);
  });
});

describe("a character", () => {
  test("has the documented defaults, and takes back the settings that it gives", () => {
    const { hero } = onFloor();
    const documented = { radius: 0.3, height: 1.8, maxSlopeDegrees: 45, stepHeight: 0.35, snapDistance: 0.3, speed: 4 };
    expect(hero.settings).toMatchObject({ ...documented, jumpSpeed: 5, acceleration: 40, airAcceleration: 12 });
    const changes = {
      stepHeight: 0.4,
      braking: Number.POSITIVE_INFINITY,
      locomotion: "skate",
      collideWithCharacters: false,
    };
    hero.configure(changes);
    hero.configure(hero.settings);
    expect(hero.settings).toMatchObject({ ...changes, radius: 0.3 });
  });

  test("keeps its input, and omitted fields stay", () => {
    const { world, hero } = onFloor(AT_ONCE);
    hero.setInput({ move: [0, 1] });
    hero.setInput({ yaw: Math.PI / 2, jump: undefined });
    play(world, 1);
    expectNear(hero.velocity, [-4, 0, 0], 0.01);
    hero.setInput({ velocity: [0, 7, 2] });
    play(world, 0.1);
    expectNear(hero.velocity, [0, 0, 2], 0.01);
  });

  test("jumps once for a request that `false` does not cancel, and reports it", () => {
    const { world, hero } = onFloor();
    hero.setInput({ jump: true });
    hero.setInput({ jump: false });
    play(world, 3);
    const events = world.drainEvents();
    expect(events.map(({ type }) => type).sort()).toEqual(["jumped", "landed", "left-ground"]);
    expect(events.every(({ character }) => character === hero)).toBe(true);
    expect(events.at(-1).speed).toBeCloseTo(5, 0);
    expect(world.drainEvents()).toEqual([]);
  });

  test("reports the sensors that it passes and what it touches", () => {
    const { world, hero, floor } = onFloor(AT_ONCE);
    const sensor = world.addCollider({ shape: { type: "box" }, position: [2, 1, 0], sensor: true });
    const wall = world.addCollider({ shape: { type: "box", halfExtents: [0.5, 5, 5] }, position: [6, 0, 0] });
    hero.setInput({ velocity: [4, 0, 0] });
    play(world, 2);
    expect(world.drainEvents()).toMatchObject([
      { type: "entered-sensor", sensor },
      { type: "left-sensor", sensor },
    ]);
    const contact = hero.contacts().find(({ collider }) => collider === wall);
    expectNear([contact.point[0], ...contact.normal], [5.5, -1, 0, 0], 0.02);
    expect([contact.character, hero.groundCollider]).toEqual([null, floor]);
  });

  test("names the character that blocks it", () => {
    const { world, hero } = onFloor();
    const other = world.addCharacter({ position: [2, 0.02, 0] });
    hero.setInput({ velocity: [2, 0, 0] });
    play(world, 1);
    expect(hero.contacts().some(({ character }) => character === other)).toBe(true);
  });

  test("crouches to its crouch height, and takes an impulse", () => {
    const { world, hero } = onFloor({ crouchHeight: 1 });
    hero.setInput({ crouch: true });
    play(world, 0.5);
    expect([hero.crouching, hero.height]).toEqual([true, 1]);
    hero.addVelocity([0, 6, 0]);
    world.step(DT);
    expect(hero.velocity[1]).toBeCloseTo(6 - 9.81 * DT, 0);
  });
});

describe("gravity", () => {
  const fall = (world, hero) => {
    hero.teleport({ position: [0, 0, 0] });
    play(world, 0.5);
    return hero.velocity;
  };

  test("is set by direction, turned by deltas, and keeps what is left out", () => {
    const world = new World({ gravity: { strength: 2 } });
    const hero = world.addCharacter();
    world.setGravity({ direction: [5, 0, 0] });
    expectNear([...world.gravity.rotation, world.gravity.strength], [...QUARTER_TURN_Z, 2]);
    world.rotateGravity(QUARTER_TURN_Z);
    expectNear(fall(world, hero), [0, 1, 0], 0.02);
  });

  test("is a character's own until it is set to null", () => {
    const world = new World({ gravity: { strength: 2 } });
    const hero = world.addCharacter();
    hero.setGravity({ direction: [0, 0, 1], strength: 4 });
    expectNear(fall(world, hero), [0, 0, 2], 0.02);
    hero.setGravity(null);
    expectNear(fall(world, hero), [0, -1, 0], 0.02);
  });

  test.each([
    [{ type: "zone", direction: [1, 0, 0] }, [2, 0, 0]],
    [{ type: "planet", position: [0, 500, 0], radius: 600 }, [0, 2, 0]],
    [{ type: "cylinder", position: [0, 0, -500], radius: 600, outward: true }, [0, 0, 2]],
  ])("follows the field of highest priority until it is removed: %j", (field, velocity) => {
    const world = new World({ gravity: { strength: 2 } });
    const hero = world.addCharacter();
    const id = world.addField({ ...field, priority: 2, strength: 4 });
    world.addField({ type: "zone", direction: [-1, 0, 0], priority: -1 });
    expectNear(fall(world, hero), velocity, 0.05);
    world.removeField(id);
    expectNear(fall(world, hero), [-1, 0, 0], 0.05);
  });

  test("signedAngle covers the whole circle, for directions and for rotations", () => {
    for (const angle of [-3, -1, 0, 2, 3]) {
      expect(signedAngle([1, 0, 0], [Math.cos(angle), 5, -Math.sin(angle)], [0, 2, 0])).toBeCloseTo(angle, 4);
      const turned = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
      expect(signedAngle(new Quaternion(), turned, [0, 1, 0])).toBeCloseTo(angle, 4);
    }
  });
});

describe("the bulk calls", () => {
  test.each([2, 40])("move %i characters by index, and a freed index is refilled", (count) => {
    const { world, hero } = onFloor();
    const add = (x) => world.addCharacter({ position: [x, 0.02, 0], ...AT_ONCE });
    const others = Array.from({ length: count - 1 }, (_, i) => add(i + 1));
    world.removeCharacter(hero);
    const crowd = [add(0), ...others];
    expect(crowd.map(({ index }) => index)).toEqual([...crowd.keys()]);
    expect(crowd[0].id).not.toBe(hero.id);
    play(world, 0.5);
    world.setVelocities(Float32Array.from(crowd.flatMap((_, i) => [0, 0, i / 10])));
    play(world, 1);
    const expected = crowd.flatMap((_, i) => [i, 0, i / 10]);
    for (const out of [undefined, [], new Float32Array(3 * count)]) expectNear(world.positions(out), expected, 0.03);
  });

  test("work on a world with no characters", () => {
    const world = new World();
    world.setVelocities([]);
    expect(world.positions().length).toBe(0);
  });
});

describe("advance", () => {
  test("takes whole steps, keeps the rest, and lets beforeStep use the world", () => {
    const world = new World({ stepRate: 100, gravity: { strength: 0 } });
    const hero = world.addCharacter();
    const steps = [];
    const beforeStep = (dt) => {
      steps.push(dt);
      hero.teleport({ position: [steps.length, 0, 0] });
    };
    expect(world.advance(0.025, beforeStep)).toBeCloseTo(0.5, 3);
    expect(world.advance(0.0075, beforeStep)).toBeCloseTo(0.25, 3);
    expect(steps).toEqual([0.01, 0.01, 0.01]);
    expect(hero.position[0]).toBe(3);
  });

  test("does not try to catch up with an hour", () => {
    let steps = 0;
    new World().advance(3600, () => steps++);
    expect(steps).toBeGreaterThan(0);
    expect(steps).toBeLessThanOrEqual(30);
  });

  test("passes on what beforeStep throws, and works afterwards", () => {
    const { world, hero } = onFloor(AT_ONCE);
    const fail = () => {
      throw new RangeError("the game's own");
    };
    expect(() => world.advance(0.1, fail)).toThrow(RangeError);
    hero.setInput({ velocity: [6, 0, 0] });
    world.advance(3.5 * DT);
    expectNear([hero.position[0]], [0.35], 0.06);
  });

  test("interpolates the pose between the last two steps", () => {
    const { world, hero } = onFloor(AT_ONCE);
    hero.setInput({ velocity: [6, 0, 0] });
    world.step(DT);
    expectNear(
      [0, 0.25, 1].map((alpha) => hero.pose(alpha).position[0]),
      [0, 0.025, 0.1],
    );
  });

  test("stepCharacter moves one character alone", () => {
    const world = new World();
    const [mine, theirs] = [0, 5].map((x) => world.addCharacter({ position: [x, 0, 0] }));
    world.stepCharacter(mine, 0.1);
    expect([mine.position[1] < 0, theirs.position[1]]).toEqual([true, 0]);
  });
});

describe("rollback", () => {
  test("replays to the same hash, and handles stay valid across removing and adding", () => {
    const { world, hero } = onFloor();
    hero.setInput({ move: [1, 1], jump: true });
    const [saved, before] = [world.snapshot(), world.hash()];
    const run = () => {
      play(world, 0.5);
      world.removeCharacter(hero);
      const late = world.addCharacter({ position: [0, 2, 0] });
      play(world, 0.5);
      return { hash: world.hash(), late };
    };
    const first = run();
    expect(first.hash).toMatch(/^[0-9a-f]{16}$/);
    expect(first.hash).not.toBe(before);
    world.restore(saved.buffer);
    expect([world.hash(), hero.grounded]).toEqual([before, true]);
    expect(world.characters()[0]).toBe(hero);
    expect(() => first.late.position).toThrow(/character/);
    expect(run().hash).toBe(first.hash);
  });

  test("a client gets the server's characters from its snapshot", () => {
    const [server, client] = [onFloor(), onFloor()];
    const joined = server.world.addCharacter({ position: [4, 1, 0], speed: 7 });
    client.world.restore(Buffer.concat([Buffer.alloc(3), server.world.snapshot()]).subarray(3));
    const copy = client.world.characters().find(({ id }) => id === joined.id);
    expect([copy.position, copy.settings.speed]).toEqual([joined.position, 7]);
    expect(client.world.hash()).toBe(server.world.hash());
  });

  test("a snapshot names a large kinematic mesh, and holds it when asked to", () => {
    const ship = new World();
    const heights = Float32Array.from({ length: 41 * 41 }, (_, index) => Math.sin(index) / 7);
    ship.addCollider({ shape: { type: "heightfield", heights }, kinematic: true });
    const [named, whole, hash] = [ship.snapshot(), ship.snapshot({ meshes: true }), ship.hash()];
    expect(named.length).toBeLessThan(2000);
    expectRefusal(() => ship.snapshot({ meshes: 1 }), /meshes/);
    ship.restore(named);
    ship.free();

    // No world has the mesh now, as in another program.
    const stranger = new World();
    expectRefusal(() => stranger.restore(named), /names a large kinematic mesh/);
    stranger.restore(whole);
    expect(stranger.hash()).toBe(hash);
  });
});

describe("the camera", () => {
  test("orbits behind the head, turns, and is no part of the hash", () => {
    const { world, hero } = onFloor();
    const hash = world.hash();
    const camera = new OrbitCamera(hero, { distance: 3, pivotHeight: 1 });
    camera.pitch = 0;
    camera.turn(Math.PI / 2, 0);
    camera.update(10, 1);
    expectNear([...camera.position, camera.yaw], [3, 1.8, 0, Math.PI / 2], 0.03);
    expect(camera.pose()).toEqual({ position: camera.position, rotation: camera.rotation });
    expect(world.hash()).toBe(hash);
  });

  test("stays in front of a wall, and zooms", () => {
    const { world, hero } = onFloor();
    world.addCollider({ shape: { type: "box", halfExtents: [9, 9, 0.5] }, position: [0, 0, 2.5] });
    const camera = new OrbitCamera(hero, { distance: 5 });
    expect(camera.position[2]).toBeLessThan(2);
    camera.zoom(2);
    camera.configure({ radius: 0.1 });
    expect(camera.settings).toMatchObject({ distance: 10, radius: 0.1 });
  });
});
