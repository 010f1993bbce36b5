// Writes the example's level.glb and robot.glb. Run it with Node after changing it.

import { writeFile } from "node:fs/promises";
import { Document, NodeIO } from "@gltf-transform/core";
import { BoxGeometry, CapsuleGeometry, Color, Matrix4, Quaternion, SphereGeometry, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const THIGH = 0.42;
const SHIN = 0.42;
const ANKLE_HEIGHT = 0.08;
const HIP_HEIGHT = ANKLE_HEIGHT + THIGH + SHIN;
const KEYS = 32;

/** `stance` is the share of a cycle on the ground, and `sink` and `bob` are the hips' mean drop and its swing. */
const GAITS = {
  idle: { seconds: 3, speed: 0, stance: 1, lift: 0, sink: 0.02, bob: 0.004, lean: 0, swing: 0.03, elbow: 0.2 },
  walk: {
    seconds: 0.96,
    speed: 1.2,
    stance: 0.58,
    lift: 0.09,
    sink: 0.05,
    bob: 0.025,
    lean: 0.04,
    swing: 0.4,
    elbow: 0.35,
  },
  run: {
    seconds: 0.66,
    speed: 3.8,
    stance: 0.28,
    lift: 0.26,
    sink: 0.09,
    bob: -0.02,
    lean: 0.18,
    swing: 0.7,
    elbow: 1.4,
  },
};

class Model {
  document = new Document();
  buffer = this.document.createBuffer();
  scene = this.document.createScene();

  accessor(type, array) {
    return this.document.createAccessor("", this.buffer).setType(type).setArray(array);
  }

  /** Adds a node that shows `parts`, a list of geometries for each colour. */
  add(name, parts) {
    const mesh = this.document.createMesh(name);
    for (const [colour, geometries] of Object.entries(parts)) {
      const { index, attributes } = mergeGeometries(geometries);
      const material = this.document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.8);
      const primitive = this.document
        .createPrimitive()
        .setMaterial(material.setBaseColorFactor([...new Color(colour), 1]))
        .setIndices(this.accessor("SCALAR", index.array))
        .setAttribute("POSITION", this.accessor("VEC3", attributes.position.array))
        .setAttribute("NORMAL", this.accessor("VEC3", attributes.normal.array));
      const joints = geometries.flatMap((part) => Array(part.attributes.position.count).fill(part.userData.joint));
      if (joints[0] !== undefined) {
        primitive.setAttribute(
          "JOINTS_0",
          this.accessor("VEC4", Uint8Array.from(joints.flatMap((joint) => [joint, 0, 0, 0]))),
        );
        primitive.setAttribute(
          "WEIGHTS_0",
          this.accessor("VEC4", Float32Array.from(joints.flatMap(() => [1, 0, 0, 0]))),
        );
      }
      mesh.addPrimitive(primitive);
    }
    const node = this.document.createNode(name).setMesh(mesh);
    this.scene.addChild(node);
    return node;
  }

  async save(name) {
    await writeFile(new URL(name, import.meta.url), await new NodeIO().writeBinary(this.document));
  }
}

const box = (size, centre) => new BoxGeometry(...size).translate(...centre);

/** A hall with stairs and a ramp up to a deck, and more steps under its roof. */
function level() {
  const model = new Model();
  const flight = (x, z, base, rise) =>
    Array.from({ length: 8 }, (_, step) => {
      const depth = 5.5 - 0.32 * step;
      return box([3, Math.abs(rise), depth], [x, base + rise * (step + 0.5), z - 5.5 + depth / 2]);
    });
  const tiles = (y, odd) =>
    Array.from({ length: 100 }, (_, at) => [at % 10, Math.floor(at / 10)])
      .filter(([column, row]) => (column + row) % 2 === odd)
      .map(([column, row]) => box([2, 0.4, 2], [2 * column - 9, y, 2 * row - 9]));
  const sides = (make) => [0, 1, 2, 3].map((quarter) => make().rotateY((quarter * Math.PI) / 2));
  const fence = (y) => sides(() => box([20, 1.4, 0.3], [0, y, 9.85]));
  model.add("floor", {
    "#d9d2c3": tiles(-0.2, 0),
    "#cdc5b4": tiles(-0.2, 1),
    "#e58a5b": flight(0, 0, 0, 0.17),
    "#6fb59b": [
      box([4, 0.2, 2], [-2, -0.1, 0])
        .rotateZ(Math.asin(1.36 / 4))
        .translate(-1.5, 1.36, -4),
    ],
    "#8b95a8": [...fence(0.7), ...sides(() => box([0.5, 6, 0.5], [9.8, 3, 9.8]))],
  });
  model.add("roof", {
    "#dfe4ee": tiles(6.2, 0),
    "#d0d7e5": tiles(6.2, 1),
    "#8f7fd6": flight(4, 0, 6, -0.17),
    "#8b95a8": fence(5.3),
  });
  return model;
}

/** Each bone's parent and place at rest. The robot faces +z. */
function bones() {
  const table = { hips: [null, 0, HIP_HEIGHT, 0], chest: ["hips", 0, 1.08, 0], head: ["chest", 0, 1.52, 0] };
  for (const [side, x] of Object.entries({ L: 1, R: -1 })) {
    table[`arm${side}`] = ["chest", 0.24 * x, 1.42, 0];
    table[`forearm${side}`] = [`arm${side}`, 0.24 * x, 1.14, 0];
    table[`thigh${side}`] = ["hips", 0.1 * x, HIP_HEIGHT, 0];
    table[`shin${side}`] = [`thigh${side}`, 0.1 * x, ANKLE_HEIGHT + SHIN, 0];
    table[`foot${side}`] = [`shin${side}`, 0.1 * x, ANKLE_HEIGHT, 0];
  }
  return table;
}

function skin(table) {
  const on = (bone, geometry) => {
    geometry.userData = { joint: Object.keys(table).indexOf(bone) };
    return geometry.translate(...table[bone].slice(1));
  };
  const limb = (radius, length) => new CapsuleGeometry(radius, length - radius, 4, 12).translate(0, -length / 2, 0);
  const both = (bone, make) => ["L", "R"].map((side) => on(bone + side, make()));
  return {
    "#f3efe6": [
      on("chest", new CapsuleGeometry(0.18, 0.14, 6, 16).scale(1, 1, 0.72).translate(0, 0.18, 0)),
      on("head", new SphereGeometry(0.14, 16, 12).translate(0, 0.14, 0)),
      ...both("forearm", () => limb(0.048, 0.32)),
      ...both("shin", () => limb(0.058, SHIN - 0.03)),
    ],
    "#39445c": [
      on("hips", new SphereGeometry(0.16, 16, 12).scale(1, 0.85, 0.75).translate(0, 0.04, 0)),
      on("head", new SphereGeometry(0.11, 16, 8).scale(1, 0.5, 0.8).translate(0, 0.16, 0.07)),
      ...both("arm", () => limb(0.055, 0.28)),
      ...both("thigh", () => limb(0.072, THIGH)),
    ],
    "#e2632b": both("foot", () => box([0.11, 0.09, 0.25], [0, 0.045 - ANKLE_HEIGHT, 0.055])),
  };
}

/** An ankle's path: straight back at the gait's speed on the ground, then forward in an arc that joins it smoothly. */
function ankleAt({ seconds, speed, stance, lift }, phase) {
  const stride = speed * seconds;
  const swung = Math.max(phase - stance, 0) / (1 - stance || 1);
  const forward = stride * (stance / 2 - phase + swung ** 2 * (3 - 2 * swung));
  return {
    forward,
    height: lift * Math.sin(Math.PI * swung),
    pitch: 3 * lift * Math.sin(Math.PI * swung) * (1 - swung),
  };
}

/** The hips' height, and every bone's turn about x. */
function poseAt(gait, phase) {
  const hips = HIP_HEIGHT - gait.sink + gait.bob * Math.cos(4 * Math.PI * (phase - gait.stance / 2));
  const turns = { chest: gait.lean, head: -gait.lean / 2 };
  for (const [side, lag] of Object.entries({ L: 0, R: 0.5 })) {
    const { forward, height, pitch } = ankleAt(gait, (phase + lag) % 1);
    const drop = hips - ANKLE_HEIGHT - height;
    const bend = Math.acos(Math.min(Math.hypot(forward, drop) / (THIGH + SHIN), 0.999));
    const thigh = -Math.atan2(forward, drop) - bend;
    turns[`thigh${side}`] = thigh;
    turns[`shin${side}`] = 2 * bend;
    turns[`foot${side}`] = pitch - thigh - 2 * bend;
    turns[`arm${side}`] = gait.swing * Math.cos(2 * Math.PI * (phase + lag));
    turns[`forearm${side}`] = -gait.elbow;
  }
  return { hips, turns };
}

function animate(model, nodes, name, gait) {
  const phases = Array.from({ length: KEYS + 1 }, (_, key) => key / KEYS);
  const poses = phases.map((phase) => poseAt(gait, phase));
  const times = model.accessor(
    "SCALAR",
    Float32Array.from(phases, (phase) => phase * gait.seconds),
  );
  const animation = model.document.createAnimation(name);
  const track = (bone, path, values) => {
    const output = model.accessor(`VEC${values[0].length}`, Float32Array.from(values.flat()));
    const sampler = model.document.createAnimationSampler().setInput(times).setOutput(output);
    const channel = model.document.createAnimationChannel().setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel.setTargetNode(nodes[bone]).setTargetPath(path));
  };
  const aboutX = (angle) => new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), angle).toArray();
  track(
    "hips",
    "translation",
    poses.map(({ hips }) => [0, hips, 0]),
  );
  for (const bone of Object.keys(poses[0].turns))
    track(
      bone,
      "rotation",
      poses.map(({ turns }) => aboutX(turns[bone])),
    );
}

function robot() {
  const model = new Model();
  const table = bones();
  const skeleton = model.document.createSkin();
  const nodes = {};
  for (const [name, [parent, ...place]] of Object.entries(table)) {
    const offset = place.map((value, axis) => value - (table[parent]?.[axis + 1] ?? 0));
    nodes[name] = model.document.createNode(name).setTranslation(offset);
    (nodes[parent] ?? model.scene).addChild(nodes[name]);
    skeleton.addJoint(nodes[name]);
  }
  const inverses = Object.values(table).flatMap(([, x, y, z]) => new Matrix4().makeTranslation(-x, -y, -z).elements);
  skeleton.setInverseBindMatrices(model.accessor("MAT4", Float32Array.from(inverses)));
  model.add("robot", skin(table)).setSkin(skeleton);
  for (const [name, gait] of Object.entries(GAITS)) animate(model, nodes, name, gait);
  return model;
}

await level().save("level.glb");
await robot().save("robot.glb");
