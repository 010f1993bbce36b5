// A game's own controller, with its own gravity and jumps, on `moveAndSlide`. To the referee it looks like the package.

import { Vector3 } from "three";
import { World as Colliders } from "../../../../dist/lib/index.js";

export { init } from "../../../../dist/lib/index.js";

class Walker {
  skin = 0.005;
  grounded = false;
  rise = 0;
  input = { velocity: [0, 0, 0] };

  constructor({ position, jumpSpeed, radius, height, maxSlopeDegrees, stepHeight, snapDistance }) {
    Object.assign(this, { position, jumpSpeed, shape: { radius, height, maxSlopeDegrees, stepHeight, snapDistance } });
  }

  setInput(input) {
    this.input = input;
  }

  step(world, up, gravity, dt) {
    const { position, grounded, input } = this;
    if (grounded) this.rise = input.jump ? this.jumpSpeed : 0;
    input.jump = false;
    const before = this.rise;
    this.rise = Math.max(before - gravity * dt, -55);
    const velocity = new Vector3(...input.velocity).projectOnPlane(up).addScaledVector(up, (before + this.rise) / 2);
    const moved = world.moveAndSlide({
      ...this.shape,
      position,
      grounded,
      up,
      displacement: velocity.multiplyScalar(dt),
    });
    if (moved.contacts.some(({ normal }) => up.dot(new Vector3(...normal)) < -0.7)) this.rise = Math.min(this.rise, 0);
    [this.position, this.grounded] = [moved.position, moved.grounded];
  }
}

export class World extends Colliders {
  walkers = [];

  addCharacter(options) {
    this.walkers.push(new Walker(options));
    return this.walkers.at(-1);
  }

  positions() {
    return this.walkers.flatMap((walker) => walker.position);
  }

  step(dt) {
    super.step(dt);
    const [x, y, z, w] = this.gravity.rotation;
    const up = new Vector3(0, 1, 0).applyQuaternion({ x, y, z, w });
    for (const walker of this.walkers) walker.step(this, up, this.gravity.strength, dt);
  }
}
