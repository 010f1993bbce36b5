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
  // Its stiff cape hangs to its heels, so on the way down it is in the treads behind.
  { name: "kaykit-knight.glb", caped: true, hips: sides("l", "r", "upperleg.*") },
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
      expect(sample.caped ? legDepth : depth).toBeLessThan(0.05);
      expect(gap).toBeLessThan(0.02);

      const unnamed = (item) => ({ ...item, name: "" });
      const nameless = new Rig({ joints: rig.joints.map(unnamed), clips: rig.clips.map(unnamed) });
      expect(nameless).toMatchObject({ legs: found.legs, forward: found.forward });
      nameless.free();
      // Legs of one bone are looked for only along +Y.
      if (found.legs[0].hip === found.legs[0].knee) return;
      const turn = { parent: -1, rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] };
      const zUp = new Rig({
        joints: [turn, ...rig.joints.map((joint) => ({ ...joint, parent: joint.parent + 1 }))],
        clips: rig.clips.map(({ name, tracks }) => ({
          name,
          tracks: tracks.map((track) => ({ ...track, joint: track.joint + 1 })),
        })),
      });
      expect([zUp.up, zUp.legs.map(({ hip }) => hip - 1)]).toEqual([[0, 0, 1], found.legs.map(({ hip }) => hip)]);
      zUp.free();
    },
    60_000,
  );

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
