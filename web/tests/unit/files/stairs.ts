// Walks a parsed rig up and down a flight of stairs, and measures its skinned vertices against the treads.

import { Matrix4, Quaternion, Vector3 } from "three";

export const [RISE, RUN, TREADS] = [0.17, 0.29, 12];
const DT = 1 / 60;
/** Ticks between looks at the skin. */
const STRIDE = 3;

/** The stairs climb from x = 0 towards +x, to a landing. */
const treadAt = (x) => RISE * Math.min(Math.max(Math.ceil(x / RUN), 0), TREADS);

/** A point's distance from the stairs. Inside them it is negative: the way out, up or through a riser. */
export function clearance(x, y) {
  const over = y - treadAt(x);
  if (over < 0) return y <= 0 ? over : Math.max(over, (Math.ceil(y / RISE) - 1) * RUN - x);
  // A toe on a nosing may hang out over the tread below.
  const next = Math.max(Math.ceil(x / RUN), 0);
  return next < TREADS ? Math.min(over, Math.hypot(next * RUN - x, Math.max(y - (next + 1) * RISE, 0))) : over;
}

export function addStairs(world) {
  world.addCollider({ shape: { type: "box", halfExtents: [40, 0.5, 40] }, position: [0, -0.5, 0] });
  for (let tread = 0; tread < TREADS; tread++) {
    const position = [RUN * tread + 10, RISE * (tread + 0.5), 0];
    world.addCollider({ shape: { type: "box", halfExtents: [10, RISE / 2, 4] }, position });
  }
}

/** For each of a rig's meshes, its vertices in the world. */
export function skinned({ meshes, inverseBinds }, hero, footing) {
  const { position, rotation } = hero.pose(1);
  const body = new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(1, 1, 1));
  const pose = footing.pose(1);
  const matrices = Array.from({ length: pose.length / 16 }, (_, joint) => {
    const [posed, unbound] = [pose, inverseBinds].map((list) => new Matrix4().fromArray(list, 16 * joint));
    return posed.premultiply(body).multiply(unbound).elements;
  });
  return meshes.map(({ positions, joints, weights }) => {
    const points = new Float32Array(positions.length);
    for (let slot = 0; slot < weights.length; slot++) {
      if (weights[slot] === 0) continue;
      const [m, at] = [matrices[joints[slot]], 3 * (slot >> 2)];
      for (let axis = 0; axis < 3; axis++) {
        const moved = m[axis] * positions[at] + m[4 + axis] * positions[at + 1] + m[8 + axis] * positions[at + 2];
        points[at + axis] += weights[slot] * (moved + m[12 + axis]);
      }
    }
    return points;
  });
}

/** For each joint, the leg that it is part of below the knee, or -1. */
function lowerLegs({ joints }, legs) {
  const owners = joints.map((_, joint) => legs.findIndex(({ knee, ankle, toe }) => [knee, ankle, toe].includes(joint)));
  for (const [joint, { parent }] of joints.entries()) if (owners[joint] < 0) owners[joint] = owners[parent] ?? -1;
  return owners;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * In metres, as medians over the time on the flight: `depth` of the deepest vertex in the treads, `legDepth` of the
 * deepest below a knee, and `gap` between a planted leg's skin and the stairs. `planted` is the share of that time for
 * the leg that is planted least.
 */
export function walkStairs(world, rig, speed = 1.4) {
  addStairs(world);
  const hero = world.addCharacter({ position: [-3, 0, 0] });
  const footing = world.addFooting(hero, { rig });
  const owners = lowerLegs(rig, footing.rig.legs);
  const [depths, legDepths, gaps, planted] = [[], [], [], footing.rig.legs.map(() => 0)];
  let summit = 0;
  for (const way of [1, -1]) {
    hero.setInput({ velocity: [way * speed, 0, 0] });
    for (let tick = 0; tick * DT * speed < 6 + TREADS * RUN; tick++) {
      world.step(DT);
      const [x, y] = hero.position;
      summit = Math.max(summit, y);
      if (tick % STRIDE > 0 || x < 0 || x > TREADS * RUN) continue;
      const nearest = new Map();
      for (const [mesh, points] of skinned(rig, hero, footing).entries()) {
        for (let vertex = 0; 3 * vertex < points.length; vertex++) {
          const leg = owners[rig.meshes[mesh].joints[4 * vertex]];
          nearest.set(leg, Math.min(nearest.get(leg) ?? 9, clearance(points[3 * vertex], points[3 * vertex + 1])));
        }
      }
      depths.push(Math.max(0, -Math.min(...nearest.values())));
      legDepths.push(Math.max(0, ...planted.map((_, leg) => -nearest.get(leg))));
      for (const [leg, foot] of footing.legs.entries()) {
        planted[leg] += Number(foot.planted);
        if (foot.planted) gaps.push(Math.max(0, nearest.get(leg)));
      }
    }
  }
  const found = footing.rig;
  return {
    depth: median(depths),
    legDepth: median(legDepths),
    gap: median(gaps),
    planted: Math.min(...planted) / depths.length,
    summit,
    found,
  };
}
