// Carries a pose between three.js bones and the array that footing corrects.

import type { Object3D } from "three";

/** Numbers a joint in a pose, and where its translation, rotation and scale start and end among them. */
const STRIDE = 10;
const PARTS = [0, 3, 7, STRIDE];

/**
 * A model's bones as one array. A mixer skips a bone whose animated value has not changed, which
 * would leave the last correction in it to be corrected again, so the animated values are kept here.
 */
export class Bones {
  readonly pose: Float32Array;
  readonly #joints: Object3D[];
  readonly #children: number[][];
  readonly #animated: Float32Array;
  readonly #found = new Float32Array(STRIDE);

  constructor(joints: Object3D[]) {
    this.#joints = joints;
    this.#children = joints.map(({ children }) =>
      children.map((child) => joints.indexOf(child)).filter((at) => at >= 0),
    );
    this.pose = new Float32Array(joints.length * STRIDE).fill(Number.NaN);
    this.#animated = new Float32Array(this.pose.length);
  }

  /** Fills `pose` with the animation alone. */
  read(): void {
    const found = this.#found;
    for (const [joint, { position, quaternion, scale }] of this.#joints.entries()) {
      position.toArray(found, PARTS[0]);
      quaternion.toArray(found, PARTS[1]);
      scale.toArray(found, PARTS[2]);
      const first = joint * STRIDE;
      for (let part = 0; part < 3; part++) {
        let untouched = true;
        for (let at = PARTS[part]; at < PARTS[part + 1]; at++) untouched &&= found[at] === this.pose[first + at];
        if (untouched) continue;
        for (let at = PARTS[part]; at < PARTS[part + 1]; at++) this.#animated[first + at] = found[at];
      }
    }
    this.pose.set(this.#animated);
  }

  /**
   * three.js shears the bones below one that is stretched along its length, and footing does not, so
   * a foot would miss its place. This moves such a stretch into the offsets of the bones below.
   */
  unshear(joint: number, stretchX = 1, stretchY = 1, stretchZ = 1): void {
    const { pose } = this;
    const [at, scale] = [joint * STRIDE, joint * STRIDE + PARTS[2]];
    pose[at] *= stretchX;
    pose[at + 1] *= stretchY;
    pose[at + 2] *= stretchZ;
    const [x, y, z] = [pose[scale], pose[scale + 1], pose[scale + 2]];
    // A mirrored or vanished bone has no even scale that could stand for it.
    if (Math.min(x, y, z) <= 0) return;
    const even = Math.cbrt(x * y * z);
    pose.fill(even, scale, scale + 3);
    for (const child of this.#children[joint]) {
      this.unshear(child, (stretchX * x) / even, (stretchY * y) / even, (stretchZ * z) / even);
    }
  }

  write(): void {
    for (const [joint, { position, quaternion, scale }] of this.#joints.entries()) {
      position.fromArray(this.pose, joint * STRIDE + PARTS[0]);
      quaternion.fromArray(this.pose, joint * STRIDE + PARTS[1]);
      scale.fromArray(this.pose, joint * STRIDE + PARTS[2]);
    }
  }
}
