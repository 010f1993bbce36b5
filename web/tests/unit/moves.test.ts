import { Object3D } from "three";
import { describe, expect, test } from "vitest";
import { DT, expectNear, expectRefusal, onFloor, play } from "./worlds.ts";

const box = (halfExtents, position, options = {}) => ({ shape: { type: "box", halfExtents }, position, ...options });

describe("modes", () => {
  test("each has its name, and a change to or from one that is not basic is an event", () => {
    const { world, hero } = onFloor({ mantleHeight: 0.5, ledgeHang: true, wallSlideSpeed: 1 });
    const seen = new Set([hero.mode]);
    const visit = (position, seconds) => {
      hero.teleport({ position });
      for (let tick = 0; tick < seconds / DT; tick++) {
        world.step(DT);
        seen.add(hero.mode);
      }
    };
    world.addCollider(box([2, 2, 2], [10, 2, 0], { water: true }));
    world.addCollider(box([2, 2, 2], [20, 2, -2.4], { climbable: true }));
    world.addCollider(box([2, 3, 2], [30, 3, -2.4]));
    hero.setInput({ move: [0, 1] });
    visit([10, 0, 0], 0.2);
    visit([20, 0, 0], 0.5);
    visit([30, 4.5, 0], 1.5);
    visit([30, 2, 0], 0.5);
    for (const locomotion of ["skate", "fly", "manual"]) {
      hero.configure({ locomotion });
      visit([0, 0, 0], 0.1);
    }
    world.drainEvents();
    hero.dash({ distance: 1, seconds: DT });
    seen.add(hero.mode);
    world.step(DT);
    expect([...seen].sort().join(" ")).toBe("air climb dash fly hang mantle manual skate swim walk wall");
    expect(world.drainEvents()).toEqual([
      { type: "mode-changed", character: hero, previous: "manual", mode: "dash" },
      { type: "mode-changed", character: hero, previous: "dash", mode: "manual" },
    ]);
  });

  test("surface options can be changed, and a snapshot takes the change back", () => {
    const { world, floor, hero } = onFloor();
    const before = world.snapshot();
    world.configureCollider(floor, { water: true });
    play(world, 0.5);
    expect(hero.position[1]).toBeLessThan(-0.5);
    world.restore(before);
    world.configureCollider(floor, { friction: 0.1 });
    hero.setInput({ move: [1, 0] });
    play(world, 0.5);
    expectNear(hero.velocity, [2, 0, 0], 1e-3);
    world.configureCollider(floor, { walkable: false });
    play(world, 0.1);
    expect(hero.grounded).toBe(false);
  });
});

describe("a game's own moves", () => {
  test("move, setVelocity, rise and a dash along the facing", () => {
    const { world, hero } = onFloor({ facing: { x: 1, y: 0, z: 0 } });
    hero.dash({ distance: 3, seconds: 0.2 });
    play(world, 0.5);
    hero.move([0, 0, 2]);
    play(world, 0.5);
    expectNear(hero.position, [3, hero.skin, 2], 1e-3);
    hero.setVelocity([1, 2, 3]);
    expectNear(hero.velocity, [1, 2, 3]);
    hero.configure({ locomotion: "fly" });
    hero.setInput({ rise: 0.5 });
    play(world, 0.5);
    expectNear(hero.velocity, [0, 2, 0]);
  });

  test("face stays until it is null, and facing and crouching hold from the start", () => {
    const { world, hero } = onFloor();
    hero.setInput({ face: [0, 0, 1] });
    hero.setInput({ move: [1, 0] });
    play(world, 1);
    expectNear(hero.facing, [0, 0, 1], 1e-3);
    hero.setInput({ face: null });
    play(world, 1);
    expectNear(hero.facing, [1, 0, 0], 1e-3);
    hero.teleport({ position: [0, 0, 0], facing: [-2, 0, 0] });
    expectNear(hero.facing, [-1, 0, 0]);

    world.addCollider(box([2, 1, 2], [9, 2.2, 0]));
    const crawler = world.addCharacter({ position: [9, 0, 0], crouching: true });
    expect(crawler.height).toBe(1.1);
    play(world, 0.2);
    expectNear(crawler.position, [9, crawler.skin, 0], 1e-3);
  });

  test("moveAndSlide reports what it meets, and fills a three.js object", () => {
    const { world, floor } = onFloor();
    const wall = world.addCollider(box([1, 2, 9], [3, 2, 0]));
    const move = { position: [0, 0.005, 0], displacement: [5, 0, 1], grounded: true, radius: 0.5 };
    const moved = world.moveAndSlide(move);
    expectNear(moved.position, [1.495, 0.005, 1], 1e-3);
    expect(moved).toMatchObject({ grounded: true, groundCollider: floor });
    expect(moved.contacts.map((contact) => contact.collider).sort()).toEqual([floor, wall].sort());
    const object = new Object3D();
    world.moveAndSlide({ ...move, displacement: [0, 1, 0] }, object);
    expect(object).toMatchObject({ position: { y: expect.closeTo(1.005) }, grounded: false, groundNormal: null });
  });

  test("bad input is refused by name, and changes nothing", () => {
    const { world, floor, hero } = onFloor();
    const hash = world.hash();
    const [position, displacement] = [
      [0, 0, 0],
      [1, 0, 0],
    ];
    const calls = {
      "displacement must": () => hero.move(),
      "velocity must": () => hero.setVelocity([0, 1e9, 0]),
      "seconds must": () => hero.dash({ distance: 1 }),
      "distance must": () => hero.dash({ distance: "3", seconds: 1 }),
      "speed is not an option": () => hero.dash({ speed: 1 }),
      "rise must": () => hero.setInput({ rise: 2, jump: true }),
      "face must": () => hero.setInput({ face: [0, 0, 0] }),
      "facing must be three": () => hero.teleport({ position: [5, 5, 5], facing: [0, 0, 0] }),
      "facing must be": () => world.addCharacter({ facing: [0, 0, 0] }),
      "crouching must": () => world.addCharacter({ crouching: 1 }),
      "friction must": () => world.configureCollider(floor, { friction: -1 }),
      "wallSlideSpeed must": () => hero.configure({ wallSlideSpeed: -1 }),
      "position must": () => world.moveAndSlide({ displacement }),
      "up must": () => world.moveAndSlide({ position, displacement, up: [0, 0, 0] }),
      "radius must": () => world.moveAndSlide({ position, displacement, radius: 0 }),
    };
    for (const [message, call] of Object.entries(calls)) expectRefusal(call, message);
    expect(world.hash()).toBe(hash);
  });
});
