// What has been released must always open. Add to these fixtures; never change one.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readFile } from "../../playground/share/file.ts";
import { readFragment } from "../../playground/share/index.ts";
import { loadBuiltIn } from "../../scenarios/index.ts";
import { engine, open, stateOf } from "./share/fake-host.ts";

const fixture = (name) => readFileSync(new URL(`share/fixtures/${name}`, import.meta.url));
const links = JSON.parse(fixture("links-v1.json").toString());

test("every revision of a built-in scenario is as it was released", async () => {
  const hashes = {};
  for (const file of readdirSync(new URL("../../scenarios/built-in/", import.meta.url))) {
    const revision = file.replace(/\.(\d+)\.json$/, "@$1");
    hashes[revision] = createHash("sha256")
      .update(JSON.stringify(await loadBuiltIn(revision)))
      .digest("hex");
  }
  const advice = "Links name these. Put a change in the next revision's file, and add its hash to revisions.json";
  expect(hashes, advice).toEqual(JSON.parse(fixture("revisions.json").toString()));
});

test("a version 1 link to a tuned scenario", async () => {
  const original = await loadBuiltIn("half-pipe@1");
  const settings = { ...original.settings, speed: 6.5, acceleration: "Infinity" };
  expect((await readFragment(links.tuned)).scene.scenario).toEqual({ ...original, settings });
});

test("a version 1 link to an edited scenario", async () => {
  const { caption: _, pieces, ...rest } = await loadBuiltIn("planets@1");
  const edited = [{ ...pieces[0], position: [1, 2, 3] }, ...pieces.slice(2), { shape: { sphere: { radius: 2 } } }];
  expect((await readFragment(links.edited)).scene.scenario).toEqual({ ...rest, pieces: edited });
});

/** Both hold a square floor, and two seconds of walking ahead: one at 4 m/s, and one after tuning that to 2. */
function expectWalk({ scene, recording }) {
  const { positions, indices } = scene.meshes.get("level");
  expect([...positions]).toEqual([-20, 0, -20, 20, 0, -20, 20, 0, 20, -20, 0, 20]);
  expect([...indices]).toEqual([0, 2, 1, 0, 3, 2]);
  const { tick, position } = stateOf(open({ scene, recording, tick: 1000 }));
  expect(tick).toBe(120);
  expect(position).toEqual([0, 0, -6].map((value) => expect.closeTo(value, 0)));
}

test("a version 1 link with a level and a run", async () => {
  const shared = await readFragment(links.run);
  expect(shared).toMatchObject({ tick: 90, scene: { name: "floor.obj", scenario: { title: "Café" } } });
  expectWalk(shared);
});

test("a version 1 file with a level and a run", () => {
  expectWalk(readFile(fixture("floor-v1.scenario.json"), "floor.json", engine));
});
