// The server's game, which has the only true world. It knows commands and updates, and no sockets.

import { type Character, type Vec3, World } from "surefoot";
import { CHUNK_LENGTH, Level } from "./level.ts";
import type { Update } from "./protocol.ts";
import { act, BUTTON, type Command, IDLE, SETTINGS, steer, TICK_RATE } from "./rules.ts";

/** A command for a tick farther ahead than this is dropped, which bounds what a client can make the server keep. */
const MAX_LEAD = 2 * TICK_RATE;
/** Without a command for this many ticks a player stops. Until then it goes on as it was. */
const HOLD = TICK_RATE / 4;
/** A player hears of those this near, in metres, where its client has the level loaded. */
const SIGHT = 2.5 * CHUNK_LENGTH;
const SHOVE = { reach: 1.5, speed: 6, lift: 3, restTicks: TICK_RATE / 2 };

export interface Player {
  readonly number: number;
  readonly character: Character;
  /** By tick. */
  readonly waiting: Map<number, Command>;
  newestCommand: number;
  last: { tick: number; command: Command };
  shovedAt: number;
}

const between = (from: Vec3, to: Vec3): Vec3 => [to[0] - from[0], to[1] - from[1], to[2] - from[2]];

export class Game {
  readonly world = new World();
  readonly level = new Level(this.world);
  readonly players = new Set<Player>();
  tick = 0;
  #joined = 0;

  join(): Player {
    const number = ++this.#joined;
    const character = this.world.addCharacter({ position: [1.5 * ((number - 1) % 4) - 2.25, 0, -2], ...SETTINGS });
    const last = { tick: this.tick, command: IDLE };
    const player = { number, character, waiting: new Map(), newestCommand: 0, last, shovedAt: -SHOVE.restTicks };
    this.players.add(player);
    return player;
  }

  leave(player: Player): void {
    if (this.players.delete(player)) this.world.removeCharacter(player.character);
  }

  /** Each tick takes one command, so sending more of them makes nobody faster. A late one counts for the next tick. */
  receive(player: Player, tick: number, command: Command): void {
    if (tick <= player.newestCommand || tick > this.tick + MAX_LEAD) return;
    player.newestCommand = tick;
    const due = Math.max(tick, this.tick + 1);
    const pressed = (player.waiting.get(due)?.buttons ?? 0) & ~BUTTON.jumpHeld;
    player.waiting.set(due, { ...command, buttons: command.buttons | pressed });
  }

  step(): void {
    const places = Array.from(this.players, ({ character }) => character.position);
    this.level.stream(places, this.tick);
    this.level.placeLifts(++this.tick);
    for (const player of this.players) {
      const command = this.#commandOf(player);
      steer(player.character, command);
      act(player.character, command);
      if (command.buttons & BUTTON.shove) this.#shove(player);
    }
    this.world.step(1 / TICK_RATE);
    this.world.drainEvents();
  }

  #commandOf(player: Player): Command {
    const command = player.waiting.get(this.tick);
    if (command) {
      player.waiting.delete(this.tick);
      player.last = { tick: this.tick, command };
      return command;
    }
    const { tick, command: last } = player.last;
    return this.tick - tick > HOLD ? IDLE : { ...last, buttons: last.buttons & BUTTON.jumpHeld };
  }

  /** Only the server decides this, so the one who is shoved gets a correction. */
  #shove(player: Player): void {
    if (this.tick - player.shovedAt < SHOVE.restTicks) return;
    player.shovedAt = this.tick;
    for (const { character } of this.players) {
      const way = between(player.character.position, character.position);
      const distance = Math.hypot(...way);
      if (distance === 0 || distance > SHOVE.reach) continue;
      character.addVelocity(character.up.map((up, axis) => (way[axis] / distance) * SHOVE.speed + up * SHOVE.lift));
    }
  }

  /** What to tell each player of the present tick. */
  updates(): Map<Player, Update> {
    const all = Array.from(this.players, (player) => {
      const state = { player: player.number, snapshot: player.character.snapshot() };
      return { player, position: player.character.position, state };
    });
    return new Map(
      all.map((own) => {
        const near = all.filter(
          (other) => other !== own && Math.hypot(...between(own.position, other.position)) < SIGHT,
        );
        const states = [own, ...near].map(({ state }) => state);
        return [own.player, { tick: this.tick, newestCommand: own.player.newestCommand, states }];
      }),
    );
  }
}
