// Snapshots of one character, keys, and prediction, as JavaScript calls them. Rust's tests cover the behaviour.

import { describe, expect, test } from "vitest";
import { World } from "../../lib/index.ts";
import { DT, expectNear, expectRefusal, onFloor, play } from "./worlds.ts";

const tile = (key) => ({ key, shape: { type: "box", halfExtents: [2, 0.5, 2] }, position: [4 * key, -0.5, 0] });

function onTiles(keys) {
  const world = new World();
  for (const key of keys) world.addCollider(tile(key));
  const hero = world.addCharacter();
  play(world, 0.2);
  return { world, hero };
}

describe("a character's snapshot", () => {
  test("gives the same bits in a world that added the same keys in another order", () => {
    const [one, other] = [onTiles([0, 1, 2, 3]), onTiles([40, 3, 2, 1, 0])];
    one.hero.setInput({ velocity: [3, 0, 0.1], jump: true });
    play(one.world, 0.3);
    expect(one.hero.snapshot().length).toBeLessThanOrEqual(256);
    other.hero.restore(one.hero.snapshot().buffer);
    for (const { world } of [one, other]) play(world, 2);
    expect(other.hero.position).toEqual(one.hero.position);
    expect(other.hero.snapshot()).toEqual(one.hero.snapshot());
    expect(other.world.colliderKey(other.hero.groundCollider)).toBe(2);
  });

  test("is refused with its fault, and nothing changes", () => {
    const { world, hero } = onFloor();
    const [bytes, hash] = [hero.snapshot(), world.hash()];
    expectRefusal(() => hero.restore(bytes.subarray(0, 30)), "the snapshot is cut short");
    expectRefusal(() => hero.restore(bytes.with(20, bytes[20] ^ 1)), "the snapshot is damaged");
    expectRefusal(() => hero.restore(world.snapshot()), "not one that surefoot made of a character");
    expectRefusal(() => hero.restore([...bytes]), "snapshot must be the bytes from character.snapshot()");
    expect(world.hash()).toBe(hash);
  });
});

describe("keys", () => {
  test("find their colliders, up to the largest whole number", () => {
    const { world, floor } = onFloor();
    const id = world.addCollider({ ...tile(9), key: Number.MAX_SAFE_INTEGER });
    expect([world.colliderWithKey(Number.MAX_SAFE_INTEGER), world.colliderKey(id)]).toEqual([
      id,
      Number.MAX_SAFE_INTEGER,
    ]);
    expect([world.colliderWithKey(0), world.colliderKey(floor)]).toEqual([null, null]);
  });

  test("are refused when used twice, or not whole", () => {
    const { world } = onTiles([0]);
    expectRefusal(() => world.addCollider(tile(0)), "used twice");
    for (const key of [-1, 0.5, 2 ** 53, "7", null]) {
      expectRefusal(() => world.addCollider({ ...tile(1), key }), "key must be a whole number from 0");
    }
  });

  test("a restore that is not strict rolls back across streaming, and one whose ground has gone falls", () => {
    const { world, hero } = onTiles([0, 5]);
    const saved = world.snapshot();
    world.removeCollider(world.colliderWithKey(0));
    expectRefusal(() => world.restore(saved), "other static geometry");
    expectRefusal(() => world.restore(saved, { strict: 0 }), "strict must be true or false");
    world.restore(saved, { strict: false });
    play(world, 1);
    expectNear(hero.position, [0, -9.81 / 2, 0], 0.2);
  });
});

describe("prediction", () => {
  /** The server has shoved its hero in tick 1, and the client, which dashes in tick 5, is at tick 10. */
  function shoved() {
    const [server, client] = [onFloor(), onFloor()];
    const prediction = client.world.predict(client.hero);
    const command = (hero, tick) => tick === 5 && hero.dash({ direction: [0, 0, 1], distance: 1, seconds: 0.05 });
    server.hero.addVelocity([6, 0, 0]);
    const states = [];
    for (let tick = 1; tick <= 10; tick++) {
      for (const { world, hero } of [server, client]) {
        hero.setInput({ move: [0, 1], jump: tick === 9 });
        command(hero, tick);
        world.step(DT);
      }
      states[tick] = server.hero.snapshot();
    }
    return { ...client, prediction, states, command };
  }

  test("replays input and commands to the server's bits, and draws the hero where it was", () => {
    const { hero, prediction, states, command } = shoved();
    const [drawn, replayed] = [hero.pose(0.5).position, []];
    const metres = prediction.reconcile(1, states[1], (tick) => replayed.push(tick) && command(hero, tick));
    expect(replayed).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect([prediction.tick, hero.snapshot()]).toEqual([10, states[10]]);
    expect(metres).toBeCloseTo(hero.position[0], 5);
    expectNear(hero.pose(0.5).position, drawn);
    expect(prediction.reconcile(2, states[2])).toBeNull();
  });

  test("needs no commands for input alone", () => {
    const { hero, prediction, states } = shoved();
    expect(prediction.reconcile(6, states[6])).toBeGreaterThan(0);
    expect(hero.snapshot()).toEqual(states[10]);
  });

  test("finishes the replay when the commands throw, or misuse the world", () => {
    const misuses = [
      ({ prediction, states }) => prediction.reconcile(7, states[7]),
      () => JSON.parse("{"),
      ({ world, hero }) => {
        world.step(DT);
        world.removeCharacter(hero);
        hero.setInput({});
      },
    ];
    for (const misuse of misuses) {
      const game = shoved();
      expect(() => game.prediction.reconcile(6, game.states[6], () => misuse(game))).toThrow();
      if (game.world.characters().length > 0) expect(game.hero.snapshot()).toEqual(game.states[10]);
      game.world.step(DT);
    }
  });

  test("a spectator follows another's states", () => {
    const { states } = shoved();
    const { world, hero } = onFloor();
    const prediction = world.predict(null, { tick: 500 });
    prediction.follow(hero, 10, states[10]);
    expect(hero.snapshot()).toEqual(states[10]);
    expectRefusal(() => prediction.reconcile(10, states[10]), "no hero");
  });

  test("refuses bad options and ticks, and one that has been replaced", () => {
    const { world, hero, prediction, states } = shoved();
    expectRefusal(() => world.predict(hero, { blend: 1 }), "blend is not an option of a prediction");
    expectRefusal(() => world.predict(hero, { blendTime: -1 }), "blendTime must be a number from 0 to 10");
    expectRefusal(() => world.predict(undefined), "character must be");
    expectRefusal(() => prediction.reconcile(1.5, states[1]), "tick must be a whole number");
    world.predict(hero, { maxBlend: Number.POSITIVE_INFINITY });
    expectRefusal(() => prediction.tick, "replaced by a later world.predict");
  });
});
