// A player's side of the game: it predicts its own character and follows the others. It knows no page and no socket.

import { type Character, type Prediction, World } from "surefoot";
import { Level } from "./level.ts";
import { MARGIN, Pace } from "./pace.ts";
import { JOIN, type PlayerState, readUpdate, writeCommand } from "./protocol.ts";
import { act, type Command, IDLE, SETTINGS, steer, TICK_RATE } from "./rules.ts";

/** How many ticks of commands are kept for a replay. */
const HISTORY = 2 * TICK_RATE;
/** A page that is still loading hears late, so a longer round trip than this, in seconds, is left to the pace to find. */
const MAX_GUESS = 0.4;

interface Running {
  prediction: Prediction;
  pace: Pace;
}

export class Client {
  readonly world = new World({ stepRate: TICK_RATE });
  readonly level = new Level(this.world);
  readonly hero = this.world.addCharacter(SETTINGS);
  /** The other players near by, by their numbers. */
  readonly others = new Map<number, Character>();
  readonly corrections = { count: 0, last: 0 };
  /** Its own number, once it has joined. */
  player?: number;

  readonly #send: (bytes: Uint8Array<ArrayBuffer>) => void;
  readonly #commands = new Map<number, Command>();
  readonly #askedAt: number;
  /** The ticks by which it starts ahead of the server: the round trip of joining, and a margin. */
  #lead = 0;
  #running?: Running;

  /** `now` is in seconds, here and in `receive`. */
  constructor(send: (bytes: Uint8Array<ArrayBuffer>) => void, now: number) {
    this.#send = send;
    this.#askedAt = now;
    send(JOIN);
  }

  get tick(): number {
    return this.#running?.prediction.tick ?? 0;
  }

  /** Makes a frame's ticks, each with the command that `read` gives, and returns the `alpha` to draw with. */
  frame(elapsed: number, read: () => Command): number {
    if (!this.#running) return 1;
    const alpha = this.world.advance(this.#running.pace.stretch(elapsed), () => this.#prepareTick(read()));
    this.world.drainEvents();
    return alpha;
  }

  #prepareTick(command: Command): void {
    const tick = this.tick + 1;
    this.level.stream([this.hero.position], this.tick);
    this.level.placeLifts(tick);
    steer(this.hero, command);
    act(this.hero, command);
    this.#commands.set(tick, command).delete(tick - HISTORY);
    this.#send(writeCommand(tick, command));
  }

  receive(bytes: Uint8Array, now: number): void {
    const { tick, newestCommand, states } = readUpdate(bytes);
    const [own, ...others] = states;
    if (!this.#running) this.#lead = Math.ceil(Math.min(now - this.#askedAt, MAX_GUESS) * TICK_RATE) + MARGIN;
    // A page that has been hidden has made no ticks, and starts again as one that has just joined.
    if (!this.#running || tick > this.tick) this.#running = this.#start(tick, own);
    else this.#reconcile(this.#running.prediction, tick, own);
    this.#running.pace.hear(tick, newestCommand, this.tick);
    this.#follow(this.#running.prediction, tick, others);
  }

  /** Takes the server's state, and runs ahead of it by a round trip. */
  #start(tick: number, { player, snapshot }: PlayerState): Running {
    const { world, hero, level } = this;
    // The first restore tells where to load the level. The second is exact, as the level is then as the server has it.
    hero.restore(snapshot);
    level.stream([hero.position], tick);
    level.placeLifts(tick, "teleportCollider");
    hero.restore(snapshot);
    this.player = player;
    this.#commands.clear();
    this.#running = { prediction: world.predict(hero, { tick, history: HISTORY }), pace: new Pace(tick + this.#lead) };
    for (let ahead = this.#lead; ahead > 0; ahead--) {
      this.#prepareTick(IDLE);
      world.step(1 / TICK_RATE);
    }
    return this.#running;
  }

  #reconcile(prediction: Prediction, tick: number, { snapshot }: PlayerState): void {
    const metres = prediction.reconcile(tick, snapshot, (again) => act(this.hero, this.#commands.get(again) ?? IDLE));
    if (metres !== null) Object.assign(this.corrections, { count: this.corrections.count + 1, last: metres });
  }

  #follow(prediction: Prediction, tick: number, states: PlayerState[]): void {
    for (const [player, character] of this.others) {
      if (states.some((state) => state.player === player)) continue;
      this.world.removeCharacter(character);
      this.others.delete(player);
    }
    for (const { player, snapshot } of states) {
      const character = this.others.get(player) ?? this.world.addCharacter(SETTINGS);
      this.others.set(player, character);
      prediction.follow(character, tick, snapshot);
    }
  }
}
