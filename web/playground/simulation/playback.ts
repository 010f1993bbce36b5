/** Moves the run through time: live play, replay, pause, single steps and seeking. */

import { type Controls, CROUCH, JUMP, RUN, type Sample, TILT_KEYS } from "../input/controls.ts";
import { FixedTimestep } from "./fixed-timestep.ts";
import { type Session, seekForAWhile } from "./session.ts";

/** The bits of `Simulation.tick`'s buttons. */
const BUTTON = { jump: 1, jumpHeld: 2, run: 4, crouch: 8 } as const;
/** Milliseconds of steps in one frame. Past it the game slows down, instead of the frames getting ever longer. */
const FRAME_BUDGET = 40;
/** The weight of the newest step in `stepTime`. Browsers blur their clocks, so one reading says little. */
const STEP_TIME_WEIGHT = 0.05;

export class Playback {
  paused = false;
  /** Whether the pause ends when a visitor clicks the embed. */
  awaitsVisitor = false;
  /** Simulated seconds for each real one. */
  speed = 1;
  /** Whether a replay starts again at its end. */
  looping = false;
  /** Milliseconds a step, averaged. */
  stepTime = 0;

  #session: Session;
  #controls: Controls;
  #clock = new FixedTimestep();
  #target: number | undefined;
  #timedSteps = 0;

  constructor(session: Session, controls: Controls) {
    this.#session = session;
    this.#controls = controls;
  }

  get alpha(): number {
    return this.#clock.alpha;
  }

  /** The tick that a seek is still on its way to. */
  get target(): number | undefined {
    return this.#target;
  }

  get replaying(): boolean {
    const { simulation } = this.#session;
    return simulation.now < simulation.length;
  }

  pause(): void {
    this.paused = true;
    this.awaitsVisitor = false;
    this.#clock.rest();
  }

  play(): void {
    // Keys tapped in the pause, to fly the editor's view for one, would act now and drop the rest of the recording.
    if (this.paused) this.#controls.dropPresses();
    this.paused = false;
    this.awaitsVisitor = false;
  }

  /** Forgets what belonged to the last run. */
  reset(): void {
    this.#target = undefined;
    this.restartTiming();
    this.#clock.rest();
    this.#controls.dropPresses();
  }

  /** Starts `stepTime` afresh, after a change that makes its past meaningless. */
  restartTiming(): void {
    this.#timedSteps = 0;
  }

  restart(): void {
    this.#session.simulation.restart();
    this.reset();
  }

  /** Goes to a recorded tick. One that is far off is reached over the next frames. */
  seek(tick: number): void {
    this.reset();
    this.#target = Math.max(0, Math.min(tick, this.#session.simulation.length));
    this.#pursueTarget();
  }

  /** Takes steps at once, with the camera keeping up as though each had a frame. */
  step(count: number): void {
    while (this.#target !== undefined) this.#pursueTarget();
    const { simulation, info } = this.#session;
    for (let taken = 0; taken < count; taken++) {
      this.#tick();
      simulation.frame(1 / info.stepRate, 1);
    }
    this.#clock.rest();
  }

  /** Lets real time pass. */
  advance(elapsed: number): void {
    if (this.#target !== undefined) {
      this.#pursueTarget();
    } else if (!this.paused) {
      const deadline = performance.now() + FRAME_BUDGET;
      this.#clock.advance(elapsed * this.speed, this.#session.info.stepRate, () => {
        this.#tick();
        return performance.now() < deadline;
      });
    }
  }

  #pursueTarget(): void {
    if (this.#target !== undefined && seekForAWhile(this.#session.simulation, this.#target)) this.#target = undefined;
  }

  /** One step. A recording plays on until the player touches the controls, which takes over from there. */
  #tick(): void {
    const { simulation } = this.#session;
    const sample = this.#controls.sample();
    if (this.looping && simulation.length > 0 && !this.replaying) simulation.seek(0, 0);
    const start = performance.now();
    if (this.replaying && !this.#isSteering(sample)) simulation.replay();
    else this.#playLive(sample);
    const weight = Math.max(STEP_TIME_WEIGHT, 1 / ++this.#timedSteps);
    this.stepTime += (performance.now() - start - this.stepTime) * weight;
  }

  #isSteering({ right, forward, held, pressed }: Sample): boolean {
    const { actions, tilt } = this.#session.info;
    const keys = [JUMP, CROUCH, ...actions.map(({ key }) => key), ...(tilt ? TILT_KEYS : [])];
    return right !== 0 || forward !== 0 || keys.some((key) => held.has(key) || pressed.includes(key));
  }

  #playLive({ right, forward, held, pressed }: Sample): void {
    const { simulation, info } = this.#session;
    for (const key of pressed) {
      for (const [index, action] of info.actions.entries()) {
        if (action.key === key) simulation.act(index);
      }
    }
    const buttons =
      (pressed.includes(JUMP) ? BUTTON.jump | BUTTON.jumpHeld : 0) |
      (held.has(JUMP) ? BUTTON.jumpHeld : 0) |
      (held.has(RUN) ? BUTTON.run : 0) |
      (held.has(CROUCH) ? BUTTON.crouch : 0);
    const axis = (plus: string, minus: string): number =>
      info.tilt ? Number(held.has(plus)) - Number(held.has(minus)) : 0;
    simulation.tick(right, forward, buttons, axis("ArrowRight", "ArrowLeft"), axis("ArrowUp", "ArrowDown"));
    this.looping = false;
  }
}
