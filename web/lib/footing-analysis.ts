// An analysed rig: its legs, facing, plants and roles.

import type { RawRig } from "../wasm/core/surefoot.js";
import { anyEngine, type Engine } from "./engine.ts";
import { SurefootError } from "./error.ts";
import { buildRawRig, type LegJoints, type RigData, ROLES, type Role } from "./footing-rig.ts";
import { shortest } from "./replies.ts";
import type { Vec3 } from "./vectors.ts";

/** Seconds on a clip's time line. `end` is past the clip's duration if the plant goes on into the next loop. */
export interface Plant {
  start: number;
  end: number;
}

export interface ClipAnalysis {
  /** The time of the last key. */
  duration: number;
  /** The rig's units of ground a second at rate 1. Zero for a clip that stands. */
  speed: number;
  /** For each leg, when its foot is on the ground. */
  plants: Plant[][];
}

export interface RigAnalysis {
  readonly jointCount: number;
  /** As given, or as found: left before right, front before hind. */
  readonly legs: readonly LegJoints[];
  /** The rig's own clip that is played for each role that has one. */
  readonly roles: Readonly<Partial<Record<Role, number>>>;
  /** The roles that the mannequin's clips are played for. */
  readonly borrowed: readonly Role[];
  /** Reading the speed or the plants of a clip that no role was likely to need analyses all such clips. */
  readonly clips: readonly ClipAnalysis[];
  /** A sentence for each thing that the analysis had to guess. */
  readonly warnings: readonly string[];
  /** In the rig's own space. */
  readonly up: Vec3;
  readonly forward: Vec3;
}

/** In place of the speed of a clip that has not been analysed. */
const NOT_BAKED = -1;

function read(raw: RawRig, whole: boolean, later: (clip: number) => ClipAnalysis): RigAnalysis {
  const numbers = raw.analysis(whole);
  let at = 0;
  const next = (): number => shortest(numbers[at++]);
  const list = <T>(length: number, item: (index: number) => T): T[] =>
    Array.from({ length }, (_, index) => item(index));
  const [jointCount, legCount, clipCount] = list(3, next);
  const [up, forward] = list(2, () => list(3, () => Math.round(next() * 1e6) / 1e6 + 0) as Vec3);
  const roles = Object.fromEntries(ROLES.map((role) => [role, next()] as const).filter(([, clip]) => clip >= 0));
  const borrowed = ROLES.filter(() => next() > 0);
  const legs = list(legCount, () => {
    const [hip, knee, ankle, toe] = list(4, next);
    return { hip, knee, ankle, ...(toe >= 0 && { toe }) };
  });
  const plants = (): Plant[] => list(next(), () => ({ start: next(), end: next() }));
  const clips = list(clipCount, (clip): ClipAnalysis => {
    const [duration, speed] = list(2, next);
    if (speed !== NOT_BAKED) return { duration, speed, plants: list(legCount, plants) };
    return {
      duration,
      get speed() {
        return later(clip).speed;
      },
      get plants() {
        return later(clip).plants;
      },
    };
  });
  const warnings = raw.warnings().split("\n").slice(0, -1);
  return { jointCount, legs, roles, borrowed, clips, warnings, up, forward };
}

/** @internal The result outlives `raw`, so `rebuild` makes the rig anew if a clip that it has not baked is read. */
export function readAnalysis(raw: RawRig, rebuild: () => RawRig): RigAnalysis {
  let whole: RigAnalysis | undefined;
  const later = (clip: number): ClipAnalysis => {
    if (!whole) {
      const again = rebuild();
      whole = read(again, true, later);
      again.free();
    }
    return whole.clips[clip];
  };
  return read(raw, false, later);
}

/** A rig analysed once, to share between characters or to inspect without a world. */
export class Rig implements RigAnalysis {
  declare readonly jointCount: number;
  declare readonly legs: readonly LegJoints[];
  declare readonly roles: Readonly<Partial<Record<Role, number>>>;
  declare readonly borrowed: readonly Role[];
  declare readonly clips: readonly ClipAnalysis[];
  declare readonly warnings: readonly string[];
  declare readonly up: Vec3;
  declare readonly forward: Vec3;
  readonly #data?: RigData;
  /** `surefoot` and `surefoot/dynamics` each have their own memory, and so their own copy. */
  #copies? = new Map<Engine, RawRig>();

  /** Without data: the built-in mannequin. */
  constructor(data?: RigData) {
    this.#data = data;
    const engine = anyEngine();
    Object.assign(
      this,
      readAnalysis(Rig.rawIn(engine, this), () => Rig.build(engine, data)),
    );
  }

  /** @internal */
  static rawIn(engine: Engine, rig: Rig): RawRig {
    if (!rig.#copies) throw new SurefootError("the rig has been freed");
    const raw = rig.#copies.get(engine) ?? Rig.build(engine, rig.#data);
    rig.#copies.set(engine, raw);
    return raw;
  }

  /** @internal */
  static build({ glue }: Engine, data?: RigData): RawRig {
    return data === undefined ? glue.RawRig.mannequin() : buildRawRig(glue, data);
  }

  /** Footings that use it go on working. */
  free(): void {
    for (const raw of this.#copies?.values() ?? []) raw.free();
    this.#copies = undefined;
  }
}
