// The online example, over real sockets on loopback. The test keeps the time, so a minute of play takes seconds and a
// busy machine cannot make a message late. SUREFOOT_REAL_TIME=1 plays that minute by the clock instead.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "vitest";
import { WebSocket } from "ws";
import { Client } from "../../examples/online/client.ts";
import { CHUNK_LENGTH, chunkAt, DECK_HEIGHT } from "../../examples/online/level.ts";
import { JOIN, writeCommand } from "../../examples/online/protocol.ts";
import { BUTTON, IDLE, SETTINGS, TICK_RATE } from "../../examples/online/rules.ts";
import { GameServer, LIMITS } from "../../examples/online/server.ts";

const ROUND_TRIP = 0.15;
const REAL_TIME = Boolean(process.env.SUREFOOT_REAL_TIME);

let server: GameServer;
let address: { address: string; port: number };
beforeEach(async () => {
  server = new GameServer();
  address = await server.listen();
});
afterEach(() => server.close());

async function connect(options = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${address.port}`, options);
  await once(socket, "open");
  return socket;
}

/** Resolves once all that either end has sent so far has been heard, or the socket has closed. */
function flush(socket) {
  if (socket.readyState !== WebSocket.OPEN) return;
  return new Promise((resolve) => {
    const done = () => resolve(socket.off("pong", done).off("close", done));
    socket.on("pong", done).on("close", done).ping();
  });
}

async function join() {
  const socket = await connect();
  socket.send(JOIN);
  await flush(socket);
  return { socket, player: [...server.game.players].at(-1) };
}

const tick = (count) => Array.from({ length: count }, () => server.tick());
const closing = async (socket) => (await once(socket, "close")).map(String).join(" ");

/** A client behind a link that delays both ways, and drops one of the server's updates in twenty. */
async function playerBehindLink() {
  const socket = await connect();
  const link = { now: 0, updates: 0, dropped: 0 };
  const inFlight = [];
  const later = (deliver) => inFlight.push({ due: link.now + ROUND_TRIP / 2, deliver });
  const client = new Client((bytes) => later(() => socket.send(bytes)), 0);
  let seed = 1;
  socket.on("message", (bytes) => {
    seed = (seed * 48_271) % 2_147_483_647;
    link.updates++;
    if (seed % 20 === 0) link.dropped++;
    else later(() => client.receive(bytes, link.now));
  });
  /** Lets time pass on the link. */
  function pass(seconds) {
    link.now += seconds;
    while (inFlight[0]?.due <= link.now + 1e-9) inFlight.shift().deliver();
  }
  /** One frame of the page, and with the test's clock one tick of the server. */
  async function frame(read, isShown = true) {
    let elapsed = 1 / TICK_RATE;
    if (REAL_TIME) {
      const start = link.now;
      while (link.now < start + elapsed) {
        await sleep(1);
        pass((performance.now() - began) / 1000 - link.now);
      }
      elapsed = link.now - start;
    } else {
      server.tick();
      await flush(socket);
      pass(elapsed);
      await flush(socket);
    }
    if (isShown) client.frame(elapsed, read);
  }
  const began = performance.now();
  if (REAL_TIME) server.run();
  return { client, link, frame };
}

/** Goes down the hall: up a ladder in one chunk, up a lift in the next, and along the ceiling in the third. */
function* route({ hero, world, level }) {
  function* goTo(x, z) {
    for (;;) {
      const way = [x - hero.position[0], z - hero.position[2]];
      if (Math.hypot(...way) < 0.15) return;
      // The way in the body's frame, which a flip has turned.
      const [qx, qy, qz, qw] = hero.rotation;
      const right = way[0] * (1 - 2 * (qy * qy + qz * qz)) + way[1] * 2 * (qx * qz - qw * qy);
      const back = way[0] * 2 * (qx * qz + qw * qy) + way[1] * (1 - 2 * (qx * qx + qy * qy));
      yield { ...IDLE, forward: 127, yaw: Math.round((Math.atan2(-right, -back) / (2 * Math.PI)) * 65_536) & 0xffff };
    }
  }
  function* until(holds) {
    while (!holds()) yield IDLE;
  }
  function* flip() {
    yield { ...IDLE, buttons: BUTTON.flip };
    yield* until(() => !hero.grounded);
    yield* until(() => hero.grounded && Math.abs(hero.up[1]) > 0.9999);
  }
  for (let chunk = 0; ; chunk++) {
    const z = -chunk * CHUNK_LENGTH;
    const x = [-1.5, 1.6, 0][chunk % 3];
    yield* goTo(x, z - 5.5);
    if (chunk % 3 === 1) {
      const [lift] = [...level.chunks.get(chunk)].find(([, { kind }]) => kind === "lift");
      yield* until(() => world.colliderPose(lift).position[1] < -1.3);
      yield* goTo(x, z - 7.8);
      yield* until(() => hero.position[1] > DECK_HEIGHT - 0.05);
    }
    if (chunk % 3 === 2) yield* flip();
    yield* goTo(x, z - 12.5);
    yield { ...IDLE, forward: 127, buttons: BUTTON.jump | BUTTON.jumpHeld };
    yield* goTo(x, z - 16);
    if (chunk % 3 === 2) yield* flip();
  }
}

test("a minute of lifts, ladders, flips and streaming needs no correction, and a shove needs one", async () => {
  const { client, link, frame } = await playerBehindLink();
  const commands = route(client);
  const read = () => commands.next().value;
  const seen = new Set();
  while (client.tick < 60 * TICK_RATE) {
    await frame(read);
    const { hero, level } = client;
    const ground = level.chunks.get(chunkAt(hero.position))?.get(hero.groundCollider)?.kind;
    seen.add(hero.mode).add(ground === "lift" && hero.velocity[1] > 1 ? "rising" : "");
    if (hero.grounded && hero.up[1] < -0.99) seen.add("ceiling");
  }
  const [{ character }] = server.game.players;
  console.log(`${link.dropped} of ${link.updates} updates dropped, ${-character.position[2] | 0} m down the hall`);
  expect([...seen]).toEqual(expect.arrayContaining(["climb", "rising", "ceiling"]));
  expect([client.level.chunks.has(0), server.game.level.chunks.has(0)]).toEqual([false, false]);
  expect(link.dropped / link.updates).toBeCloseTo(0.05, 1);
  expect(client.corrections.count).toBe(0);

  // What the server has made of each tick, beside what the client held of it when that was its present.
  const [truth, held, step] = [new Map(), [], server.game.step.bind(server.game)];
  server.game.step = () => {
    step();
    truth.set(server.game.tick, character.snapshot());
  };
  const shovedAt = link.now;
  character.addVelocity([3, 3, 0]);
  while (link.now < shovedAt + 1) {
    await frame(read);
    held.push({ after: link.now - shovedAt, tick: client.tick, bytes: client.hero.snapshot() });
  }
  const wrong = held.filter(({ tick, bytes }) => truth.has(tick) && Buffer.compare(bytes, truth.get(tick)) !== 0);
  const exactAfter = held[held.indexOf(wrong.at(-1)) + 1].after;
  console.log(`exact again ${Math.round(1000 * exactAfter)} ms after a shove of ${client.corrections.last} m`);
  expect(client.corrections.count).toBe(1);
  expect(exactAfter).toBeLessThanOrEqual(ROUND_TRIP);
}, 120_000);

test("a page that was hidden for a while stands still, and then plays exactly again", async () => {
  const { client, frame } = await playerBehindLink();
  const sway = () => ({ ...IDLE, right: client.tick % 60 < 30 ? 127 : -127 });
  for (let count = 0; count < 60; count++) await frame(sway);
  for (let count = 0; count < 180; count++) await frame(sway, false);
  const [{ character }] = server.game.players;
  expect(character.velocity).toEqual([0, 0, 0]);
  for (let count = 0; count < 120; count++) await frame(sway);
  const { count: before } = client.corrections;
  for (let count = 0; count < 120; count++) await frame(sway);
  expect([client.corrections.count, Math.abs(character.velocity[0]) > 0]).toEqual([before, true]);
});

test("the server listens on loopback, and refuses a page of another site", async () => {
  expect(address.address).toBe("127.0.0.1");
  await expect(connect({ origin: "null" })).rejects.toThrow("401");
  await expect(connect({ origin: `http://127.0.0.1:${address.port + 1}` })).rejects.toThrow("401");
  (await connect({ origin: `http://127.0.0.1:${address.port}` })).close();
});

test("no command makes a player faster than its speed, and none is kept from the far future", async () => {
  const { socket, player } = await join();
  const start = player.character.position;
  const fastest = { ...IDLE, right: -128, forward: -128 };
  socket.send(writeCommand(2 ** 32 - 1, fastest));
  for (let ahead = 1; ahead <= 250; ahead++) socket.send(writeCommand(ahead, fastest));
  await flush(socket);
  expect(player.waiting.size).toBe(2 * TICK_RATE);
  tick(TICK_RATE);
  const moved = Math.hypot(...player.character.position.map((value, axis) => value - start[axis]));
  expect(moved).toBeGreaterThan(0.9 * SETTINGS.speed);
  expect(moved).toBeLessThan(SETTINGS.speed);
});

test.each([
  ["text", (socket) => socket.send("123456789"), "1008 bad message"],
  ["a message of the wrong length", (socket) => socket.send(new Uint8Array(5)), "1008 bad message"],
  ["a second join", (socket) => socket.send(JOIN), "1008 bad message"],
  ["a large message", (socket) => socket.send(new Uint8Array(LIMITS.messageBytes + 1)), "1009 "],
  [
    "a flood",
    (socket) => Array.from({ length: 1000 }, () => socket.send(writeCommand(1, IDLE))),
    "1008 too many messages",
  ],
  ["a flood of pings", (socket) => Array.from({ length: 1000 }, () => socket.ping()), "1006 "],
  ["a broken connection", (socket) => socket.terminate(), "1006 "],
])("a client that sends %s is dropped, and the others play on", async (_, misbehave, reason) => {
  const [good, bad] = [await join(), await join()];
  misbehave(bad.socket);
  expect(await closing(bad.socket)).toBe(reason);
  await expect.poll(() => [...server.game.players]).toEqual([good.player]);
  tick(2);
  await once(good.socket, "message");
  expect(server.game.world.characters()).toEqual([good.player.character]);
});

test("a client that falls silent stops, and is then dropped", async () => {
  const { socket, player } = await join();
  socket.send(writeCommand(1, { ...IDLE, right: 127 }));
  await flush(socket);
  tick(TICK_RATE);
  expect(player.character.velocity).toEqual([0, 0, 0]);
  tick(LIMITS.silentTicks);
  expect([await closing(socket), server.game.players.size]).toEqual(["1008 silent for too long", 0]);
});

test("a client whose commands of nine seconds come at once after a stall plays on", async () => {
  const { socket, player } = await join();
  tick(9 * TICK_RATE);
  for (let late = 1; late <= 9 * TICK_RATE; late++) socket.send(writeCommand(late, IDLE));
  await flush(socket);
  expect([[...server.game.players], player.waiting.size]).toEqual([[player], 1]);
});

test("a client that talks and never reads is dropped before its updates pile up", async () => {
  const { socket, player } = await join();
  const others = Array.from({ length: 24 }, () => server.game.join());
  socket.pause();
  while (server.game.players.has(player)) {
    socket.send(writeCommand(server.game.tick + 1, IDLE));
    tick(100);
    await sleep(0);
  }
  socket.resume();
  expect([await closing(socket), server.game.players.size]).toEqual(["1008 not reading", others.length]);
});

test("a full game turns the next client away", async () => {
  await Promise.all(Array.from({ length: LIMITS.clients }, () => connect()));
  expect(await closing(new WebSocket(`ws://127.0.0.1:${address.port}`))).toBe("1013 the game is full");
});
