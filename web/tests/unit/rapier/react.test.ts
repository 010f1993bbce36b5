// Runs the manual's recipe for react-three-fiber as it is printed, with no canvas.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { advance, createRoot, extend } from "@react-three/fiber";
import { createElement, StrictMode } from "react";
import * as THREE from "three";
import { expect, test, vi } from "vitest";
import { ROOT, readPage } from "../../../manual/pages.ts";

const folder = join(ROOT, "test-results/samples");
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "recipe.jsx"), readPage("docs/react-three-fiber.md").match(/```jsx\n(.+?)```/s)[1]);
const { Scene } = await import(join(folder, "recipe.jsx"));

extend(THREE);

test.each([60, 144])("the player pushes the crate smoothly at %d frames a second, and unmounts", async (rate) => {
  const errors = vi.spyOn(console, "error");
  const root = createRoot({});
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({ gl, frameloop: "never", size: { width: 1, height: 1, top: 0, left: 0 }, dpr: 1 });
  const scene = createElement(Scene, { readInput: () => ({ move: [1, 0] }) });
  const store = root.render(createElement(StrictMode, null, scene));
  const find = (name) => store.getState().scene.getObjectByName(name);
  // A <RigidBody> adds an object for its collider once it has seen its mesh. Effects follow in the next task.
  await vi.waitUntil(() => find("crate")?.children.length === 2, { timeout: 30_000 });
  await new Promise((resolve) => setTimeout(resolve, 50));

  const frames = Array.from({ length: 3 * rate }, (_, frame) => {
    advance((frame + 1) / rate, true, store.getState());
    return ["player", "crate"].map((name) => find(name).getWorldPosition(new THREE.Vector3()));
  }).slice(2 * rate);
  for (const [at, [player, crate]] of frames.slice(1).entries()) {
    expect((player.x - frames[at][0].x) * rate).toBeCloseTo(4, 1);
    expect(crate.x - player.x).toBeCloseTo(0.805, 2);
    expect(player.y).toBeCloseTo(0.905, 2);
  }

  root.render(null);
  await vi.waitUntil(() => !find("player"), { timeout: 30_000 });
  await new Promise((resolve) => setTimeout(resolve, 50));
  advance(4, true, store.getState());
  expect(errors.mock.calls).toEqual([]);
});
