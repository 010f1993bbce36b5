// Rigs as people download them, with no set-up. `SHOW_FIGURES=1` prints the table in docs/rigs.md.

import { readFile } from "node:fs/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { parseRig } from "../../lib/import.ts";
import { init, Rig, World } from "../../lib/index.ts";
import { rigFiles } from "./files/samples.ts";
import { RISE, TREADS, walkStairs } from "./files/stairs.ts";

const files = rigFiles();
const sides = (left, right, ...legs) => legs.flatMap((leg) => [leg.replace("*", left), leg.replace("*", right)]);

/** As each file's modeller made it: its hips, left before right and front before hind, and its facing. */
const RIGS = [
  { name: "gdquest-mannequiny.glb", hips: sides("l", "r", "thigh.*") },
  { name: "kaykit-knight.glb", hips: sides("l", "r", "upperleg.*") },
  { name: "kenney-platformer-character.glb", hips: sides("left", "right", "leg-*") },
  { name: "kenney-soldier.glb", hips: sides("left", "right", "leg-*") },
  { name: "khronos-CesiumMan.gltf", hips: ["", ""], forward: [1, 0, 0] },
  {
    name: "khronos-Fox.glb",
    hips: ["b_LeftUpperArm_09", "b_RightUpperArm_06", "b_LeftLeg01_015", "b_RightLeg01_019"],
  },
  { name: "m2m-human.glb", hips: sides("L", "R", "DEF-thigh.*") },
  { name: "m2m-spider.glb", hips: sides("l", "r", "leg_a_1_*", "leg_b_1_*", "leg_c_1_*", "leg_d_1_*") },
  { name: "quaternius-mech.glb", hips: sides("L", "R", "UpperLeg.*") },
  { name: "tnua-player.glb", hips: ["Bone.018", "Bone.014"], forward: [0, 0, -1] },
  { name: "viverse-mannequin.glb", hips: sides("left", "right", "*UpperLeg") },
  { name: "viverse-mannequin.glb", clips: ["viverse-walk.glb"], hips: sides("left", "right", "*UpperLeg") },
].map((rig) => ({ ...rig, title: [rig.name, ...(rig.clips ?? [])].join(" with ") }));

async function load({ name, clips = [] }) {
  const [model, ...others] = await Promise.all([name, ...clips].map((file) => readFile(files[file])));
  return parseRig(model, { name, clips: others });
}

/** The rig under a new root that turns it to Z-up, with `change` made to each joint and clip. */
const turned = ({ joints, clips }, change) => ({
  joints: [
    { parent: -1, rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
    ...joints.map((joint) => change({ ...joint, parent: joint.parent + 1 })),
  ],
  clips: clips.map(({ name, tracks }) =>
    change({ name, tracks: tracks.map((track) => ({ ...track, joint: track.joint + 1 })) }),
  ),
});

const reading = ({ up, legs }, added = 0) => [up, legs.map(({ hip }) => hip - added)];

beforeAll(() => init());

describe.skipIf(Object.keys(files).length === 0)("sample rigs", () => {
  test.each(RIGS)(
    "$title has its legs and its facing, and takes stairs",
    async (sample) => {
      const rig = await load(sample);
      const world = new World();
      const { depth, legDepth, gap, planted, summit, found } = walkStairs(world, rig);
      world.free();
      if (process.env.SHOW_FIGURES) {
        const figures = [100 * depth, 100 * legDepth, 100 * gap].map((length) => length.toFixed(1));
        process.stdout.write(
          `| ${[sample.title, found.legs.length, ...figures, Math.round(100 * planted)].join(" | ")} |\n`,
        );
      }
      expect(found.legs.map(({ hip }) => rig.joints[hip].name)).toEqual(sample.hips);
      expect(found).toMatchObject({ forward: sample.forward ?? [0, 0, 1], up: [0, 1, 0], warnings: [] });
      const { walk, run } = found.roles;
      if (rig.clips.length > 0) expect(found.clips[walk ?? run].speed).toBeGreaterThan(0);
      else expect(found.borrowed).toContain("walk");
      expect(summit).toBeCloseTo(RISE * TREADS, 1);
      expect(planted).toBeGreaterThan(0.15);
      expect(depth).toBeLessThan(0.05);
      expect(gap).toBeLessThan(0.02);

      const unnamed = (item) => ({ ...item, name: "" });
      const nameless = new Rig({ joints: rig.joints.map(unnamed), clips: rig.clips.map(unnamed) });
      expect(nameless).toMatchObject({ legs: found.legs, forward: found.forward });
      nameless.free();
      // Turned to Z-up and with no names to go by it may be misread, but not silently.
      const unknown = new Rig(turned(rig, unnamed));
      if (!unknown.warnings.some((warning) => /^(Up is|The legs are) a guess/.test(warning))) {
        expect(reading(unknown, 1)).toEqual([[0, 0, 1], reading(found)[1]]);
      }
      unknown.free();
      // Legs of one bone are looked for only along +Y.
      if (found.legs[0].hip === found.legs[0].knee) return;
      const zUp = new Rig(turned(rig, (item) => item));
      expect(reading(zUp, 1)).toEqual([[0, 0, 1], reading(found)[1]]);
      zUp.free();
    },
    60_000,
  );

  test.each([0.9, 1.6, 3])(
    "a cape and shields stay out of the stairs at %s m/s too",
    async (speed) => {
      const world = new World();
      expect(walkStairs(world, await load({ name: "kaykit-knight.glb" }), speed).depth).toBeLessThan(0.05);
      world.free();
    },
    30_000,
  );

  test("a body that hops on legs of one bone is as high as its clip has it", async () => {
    const rig = await load({ name: "kenney-platformer-character.glb" });
    const world = new World();
    world.addCollider({ shape: { type: "box", halfExtents: [20, 0.5, 20] }, position: [0, -0.5, 0] });
    const [placed, bare] = [true, false].map((pelvis) => {
      const hero = world.addCharacter({ position: [0, 0, pelvis ? 3 : 0] });
      hero.setInput({ velocity: [2, 0, 0] });
      return world.addFooting(hero, { rig, stages: { pelvis } });
    });
    for (let tick = 0; tick < 180; tick++) {
      world.step(1 / 60);
      if (tick > 60) expect(bare.pelvis.position[1] - placed.pelvis.position[1]).toBeLessThan(0.06);
    }
    world.free();
  });

  test("clips that no role needs are analysed when they are read, also after the rig is freed", async () => {
    const data = await load({ name: "kaykit-knight.glb" });
    const rig = new Rig(data);
    const waiting = rig.clips.filter((clip) => Object.getOwnPropertyDescriptor(clip, "speed").get);
    expect(waiting.length).toBeGreaterThan(data.clips.length / 2);
    rig.free();
    const cheer = data.clips.findIndex(({ name }) => name === "Cheer");
    expect(waiting).toContain(rig.clips[cheer]);
    const alone = new Rig({ ...data, clips: [data.clips[cheer]] });
    expect(rig.clips[cheer]).toEqual(alone.clips[0]);
  });
});
