import { describe, expect, test } from "vitest";
import { World } from "../../../lib/index.ts";
import { mirrorRapier } from "../../../lib/rapier.ts";
import { expectNear, expectRefusal } from "../worlds.ts";
import { about, CURRENT, game, VERSIONS, xyz } from "./game.ts";

const groups = (memberships, filter) => ((memberships << 16) | filter) >>> 0;

/** So many far colliders that only what is near a character, or awake, is seen at once. */
function crowded(rapier, options) {
  const scene = game(rapier, options);
  for (let at = 0; at < 200; at++) scene.physics.createCollider(scene.cuboid(1, 1, 1).setTranslation(3 * at, 1, 50));
  const ahead = () => scene.world.castRay({ origin: [0, 0.5, 0], direction: [1, 0, 0] })?.distance;
  return { ...scene, ahead, step: () => scene.play(1 / 60) };
}

describe.each(VERSIONS)("changes in Rapier %s", (_, rapier) => {
  test("bodies come, fall, sleep, wake and go", () => {
    const { physics, world, bridge, crate, play, ahead, step } = crowded(rapier);
    const body = crate([10, 3, 0], 10);
    play(4);
    expect(body.isSleeping()).toBe(true);
    expect(ahead()).toBeCloseTo(9.5, 1);
    const { collider: id } = world.castRay({ origin: [10, 5, 0] });
    expect(bridge.colliders.get(id)).toBe(body.collider(0));
    body.setLinvel(xyz([6, 0, 0]), true);
    step();
    expect(ahead()).toBeCloseTo(body.translation().x - 0.5, 2);
    // The new one takes the old one's slot in Rapier, so no count changes.
    physics.removeRigidBody(body);
    crate([20, 0.5, 0], 10);
    step();
    expect([bridge.colliders.has(id), Math.round(ahead() * 10)]).toEqual([false, 195]);
  });

  const CHANGES = {
    disabled: [(wall) => wall.collider(0).setEnabled(false), undefined],
    "on a disabled body": [(wall) => wall.setEnabled(false), undefined],
    "made a sensor": [(wall) => wall.collider(0).setSensor(true), undefined],
    "put in no group": [(wall) => wall.collider(0).setCollisionGroups(0), undefined],
    "put in no solver group": [(wall) => wall.collider(0).setSolverGroups(0), undefined],
    teleported: [(wall) => wall.setTranslation(xyz([wall.translation().x + 30, 0.5, 0]), false), 30],
    "shifted on its body": [(wall) => wall.collider(0).setTranslationWrtParent(xyz([0.2, 0, 0])), 0.2],
    resized: [(wall) => wall.collider(0).setHalfExtents(xyz([0.2, 0.5, 0.5])), 0.3],
    "given a new shape": [(wall) => wall.collider(0).setShape(new rapier.Ball(0.4)), 0.1],
  };

  test.each(Object.keys(CHANGES))("a collider that is %s is followed at once when near, and soon when far", (name) => {
    const [change, shift] = CHANGES[name];
    for (const [x, steps] of [
      [1.5, 1],
      [40, 100],
    ]) {
      const { add, cuboid, play, ahead } = crowded(rapier);
      const wall = add("fixed", [x, 0.5, 0], cuboid(0.5, 0.5, 0.5));
      play(0.1);
      change(wall);
      play(steps / 60);
      expect(ahead()).toEqual(shift && expect.closeTo(x - 0.5 + shift, 3));
    }
  });

  test("a body that is enabled again, or brought near, blocks at once", () => {
    const { add, cuboid, play, ahead, step } = crowded(rapier);
    const [door, wall] = [1.2, 60].map((x) => add("fixed", [x, 0.5, 0], cuboid(0.5, 0.5, 0.5)));
    door.setEnabled(false);
    play(0.1);
    wall.setTranslation(xyz([1.6, 0.5, 0]), false);
    step();
    expect(ahead()).toBeCloseTo(1.1, 3);
    door.setEnabled(true);
    step();
    expect(ahead()).toBeCloseTo(0.7, 3);
  });

  test("a character that is put down where a wall has just been is not pushed out of it", () => {
    const { add, cuboid, play, hero, at } = crowded(rapier);
    const wall = add("fixed", [40, 1, 0], cuboid(1, 1, 1));
    play(0.1);
    wall.setEnabled(false);
    hero.teleport({ position: [40, 0.005, 0] });
    play(0.1);
    expectNear(at(), [40, 0.005, 0], 0.002);
  });

  test("a fixed body that is made dynamic falls with its rider", () => {
    const { add, cuboid, play, at } = game(rapier, { position: [0, 3.21, 0] });
    const shelf = add("fixed", [0, 3, 0], cuboid(1, 0.2, 1).setMass(50));
    play(0.2);
    shelf.setBodyType(rapier.RigidBodyType.Dynamic, true);
    play(2);
    expectNear(at(), [0, 0.405, 0], 0.05);
  });
});

describe.each(VERSIONS)("a character in Rapier %s", (_, rapier) => {
  test.each([
    ["kinematicVelocityBased", 30],
    ["kinematicPositionBased", 30],
    ["kinematicPositionBased", 0.1],
    ["dynamic", 30],
  ])("a %s body at %d m/s carries its rider, and leaves it behind in a teleport", (type, speed) => {
    const { add, cuboid, play, at } = game(rapier, { position: [1, 0.705, 0] });
    const deck = add(type, [0, 0.5, 0], cuboid(4, 0.2, 4).setMass(1000));
    deck.setEnabledTranslations(true, false, true, true);
    deck.lockRotations(true, true);
    const drive = (pace) => {
      if (type === "kinematicPositionBased") deck.setNextKinematicTranslation(xyz([at(deck)[0] + pace / 60, 0.5, 0]));
      else deck.setLinvel(xyz([pace, 0, 0]), true);
    };
    play(0.2);
    play(1, () => drive(speed));
    play(0.1, () => drive(0));
    expect(at(deck)[0]).toBeCloseTo(speed, 1);
    expect(at()[0] - at(deck)[0]).toBeCloseTo(1, 2);
    const [x] = at();
    deck.setTranslation(xyz([at(deck)[0] + 2, 0.5, 0]), true);
    play(0.2);
    expectNear(at(), [x, 0.705, 0], 0.005);
  });

  test("a turntable takes its rider round", () => {
    const { add, play, at } = game(rapier, { position: [2, 0.405, 0] });
    const table = add("kinematicVelocityBased", [0, 0.2, 0], rapier.ColliderDesc.cylinder(0.2, 3));
    play(0.2);
    table.setAngvel(xyz([0, Math.PI / 2, 0]), true);
    play(1);
    expectNear(at(), [0, 0.405, -2], 0.01);
  });

  test("a kinematic body pushes a character as a platform does", () => {
    const { add, cuboid, play, at } = game(rapier);
    add("kinematicVelocityBased", [-2, 1, 0], cuboid(0.1, 1, 2)).setLinvel(xyz([30, 0, 0]), true);
    play(0.5);
    expect(at()[0]).toBeCloseTo(13 + 0.1 + 0.305, 2);
  });

  test.each([
    [groups(0xffff, 0xffff), {}, true],
    [groups(2, 0xffff), { mask: 3 }, true],
    [groups(2, 0xffff), { mask: 5 }, false],
    [groups(1, 6), { layers: 2 }, true],
    [groups(1, 6), { layers: 1 }, false],
    [groups(1, 6), { layers: 1 << 20 }, true],
    [groups(0x8000, 0x8000), { layers: 0x8000, mask: 0x8000 }, true],
  ])("groups %d and a character with %o meet in both worlds or in neither", (bits, settings, meet) => {
    const { add, cuboid, play, walk, at } = game(rapier, settings);
    const ball = add("dynamic", [0, 1, -2], rapier.ColliderDesc.ball(0.2).setCollisionGroups(bits));
    ball.setGravityScale(0, true);
    ball.setLinvel(xyz([0, 0, 4]), true);
    add("fixed", [2, 1, 0], cuboid(0.2, 1, 2).setCollisionGroups(bits));
    play(1);
    walk([4, 0, 0]);
    play(1);
    expect([at(ball)[2] < 0, at()[0] < 2]).toEqual([meet, meet]);
  });

  test("a gate whose filter lets one team through stops the other", () => {
    const { world, add, cuboid, play, walk, at } = game(rapier, { layers: 1 });
    add("fixed", [2, 1, 0], cuboid(0.2, 1, 2).setCollisionGroups(groups(1, 2)));
    const other = world.addCharacter({ position: [-10, 0.005, 0], layers: 2 });
    other.setInput({ velocity: [4, 0, 0] });
    walk([4, 0, 0]);
    play(4);
    expect(at()[0]).toBeGreaterThan(15);
    expect(other.position[0]).toBeCloseTo(1.8 - 0.305, 2);
  });

  test("a sensor notices a character in both worlds", () => {
    const { physics, world, bridge, hero, cuboid, play, walk } = game(rapier);
    const sensor = physics.createCollider(cuboid(0.5, 1, 1).setTranslation(2, 1, 0).setSensor(true));
    walk([4, 0, 0]);
    const inside = play(1, () => physics.intersectionPair(sensor, bridge.bodyOf(hero).collider(0)));
    expect(inside.filter((now, at) => now !== (inside[at - 1] ?? false))).toEqual([true, false]);
    const events = world.drainEvents().filter(({ type }) => type.endsWith("sensor"));
    expect(events.map(({ type }) => type)).toEqual(["entered-sensor", "left-sensor"]);
    expect(bridge.colliders.get(events[0].sensor)).toBe(sensor);
  });

  test("the stand-in follows a character's place, size and life, and comes back if the game removes it", () => {
    const { physics, world, bridge, hero, play } = game(rapier);
    const top = () => 5 - physics.castRay(new rapier.Ray(xyz([3, 5, 0]), xyz([0, -1, 0])), 9, true).timeOfImpact;
    hero.teleport({ position: [3, 0.005, 0] });
    play(0.1);
    expect(top()).toBeCloseTo(1.81, 2);
    hero.setInput({ crouch: true });
    physics.removeRigidBody(bridge.bodyOf(hero));
    play(0.1);
    expect(top()).toBeCloseTo(1.11, 2);
    world.removeCharacter(hero);
    play(0.1);
    expect(top()).toBeCloseTo(0, 2);
    expectRefusal(() => bridge.bodyOf(hero), "character");
  });

  test("the body underfoot or at hand can be removed between the two steps", () => {
    const { physics, world, bridge, crate, play, walk, at } = game(rapier, { position: [0, 1.01, 0] });
    const bodies = [crate([0, 0.5, 0], 10), crate([0.9, 1, 0], 2000)];
    bodies[1].setEnabledTranslations(true, false, true, true);
    walk([1, 0, 0]);
    play(0.3);
    physics.step();
    bridge.update();
    for (const body of bodies) physics.removeRigidBody(body);
    world.step(1 / 60);
    play(1);
    expect(at()[1]).toBeCloseTo(0.005, 2);
  });

  test("remove leaves both worlds as they were, and a restored world loses the old bridge's bodies", () => {
    const { physics, world, bridge, crate, play } = game(rapier, { position: [0, 1.01, 0] });
    const body = crate([0, 0.5, 0], 10);
    play(0.5);
    const restored = rapier.World.restoreSnapshot(physics.takeSnapshot());
    bridge.remove();
    expect([physics.bodies.len(), physics.colliders.len(), Math.round(body.mass())]).toEqual([2, 2, 10]);
    expect(world.overlap({ shape: { type: "sphere", radius: 9 } })).toEqual([]);
    expectRefusal(bridge.update, "the bridge has been removed");
    expect(mirrorRapier(world, rapier, restored).colliders.size).toBe(2);
    expect([restored.bodies.len(), restored.colliders.len()]).toEqual([3, 3]);
  });
});

test("options give a collider a surface, or leave it out", () => {
  const belt = { conveyor: [2, 0, 0] };
  const { add, cuboid, play, at } = game(CURRENT, { options: (collider) => collider.translation().y < 0 && belt });
  add("fixed", [1, 1, 0], cuboid(0.1, 1, 1));
  play(1);
  expect(at()[0]).toBeCloseTo(2, 1);
});

test("it keeps up inside advance, whatever the screen's rate", () => {
  const { physics, world, bridge, crate, walk, at } = game(CURRENT, { turn: about([1, 0, 0], 90) });
  const body = crate([1, 0.5, 0], 10);
  walk([2, 0, 0]);
  for (let frame = 0; frame < 2 * 144; frame++) {
    world.advance(1 / 144, () => {
      physics.step();
      bridge.update();
    });
  }
  expect(at(body)[0]).toBeCloseTo(4 + 0.805, 0);
});

test("bad arguments, unequal steps and freed worlds are named", () => {
  const { physics, world, bridge, play } = game(CURRENT);
  expectRefusal(() => mirrorRapier(physics, CURRENT, world), "world must be");
  expectRefusal(() => mirrorRapier(world, physics), "rapier must be");
  expectRefusal(() => mirrorRapier(world, { ...CURRENT, RigidBody: class {} }, physics), "version 0.19 or later");
  expectRefusal(() => mirrorRapier(world, CURRENT, {}), "physics must be");
  expectRefusal(() => mirrorRapier(world, VERSIONS[1][1], physics), "the build of Rapier that made physics");
  expectRefusal(() => mirrorRapier(world, CURRENT, physics, {}), "options must be a function");
  expectRefusal(() => mirrorRapier(new World(), CURRENT, physics, () => ({ algin: true })), "algin is not an option");
  physics.timestep = 1 / 30;
  expectRefusal(() => play(0.1), "Rapier's timestep is 0.0333 s and the world's step was 0.0167 s");
  physics.free();
  expectRefusal(bridge.update, "the Rapier world has been freed");
  world.step(1 / 60);
  world.free();
  bridge.remove();
});
