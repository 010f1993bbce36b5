// Generated from reports.schema.json by types.mjs.

/**
 * A read-out or panel that the page opens with.
 */
export type Show = "groundAngle" | "speed" | "stepTime" | "footing" | "lanes" | "mode";
/**
 * How the capsule meets the world.
 */
export type Mover = "sweep" | "separation" | "rigid-body";
/**
 * How input becomes motion.
 */
export type Locomotion = "walk" | "skate" | "fly" | "manual";

export interface Reports {
  info: Info;
  lane: Lane;
  pick: Pick;
  readouts: Readouts;
  solver: Solver;
  state: State;
}
/**
 * What stays the same while a scenario runs.
 */
export interface Info {
  actions: ActionInfo[];
  caption: string;
  characters: CharacterInfo[];
  /**
   * It has a crowd, and so a slider.
   */
  crowd: boolean;
  goals: string[];
  labels: string[];
  /**
   * It is played as a client of a server.
   */
  online: boolean;
  show: Show[];
  stepRate: number;
  /**
   * The arrow keys tilt the world.
   */
  tilt: boolean;
  title: string;
  trials: string[];
}
export interface ActionInfo {
  /**
   * Every scenario has it, though this one's file does not ask for it.
   */
  implicit: boolean;
  key: string;
  label: string;
}
export interface CharacterInfo {
  /**
   * "#rrggbb", or a name of the palette.
   */
  color: string | null;
  name: string;
}
/**
 * One character's faults and cost since its trial began, measured from the geometry.
 */
export interface Lane {
  /**
   * Seconds off the ground.
   */
  airborne: number;
  /**
   * How far it has crept over its ground while idle, in metres.
   */
  drift: number;
  /**
   * The largest shake to and fro in successive steps, in metres.
   */
  jitter: number;
  mover: Mover;
  name: string;
  /**
   * How its trial ended. While there is one, the figures stay as they were then.
   */
  outcome: LaneOutcome | null;
  /**
   * The deepest that it has been inside a piece, in metres.
   */
  overlap: number;
  /**
   * Queries of the world in the mean step.
   */
  queries: number;
}
export interface LaneOutcome {
  fault: boolean;
  text: string;
}
/**
 * What a ray from the screen meets first.
 */
export interface Pick {
  /**
   * @minItems 3
   * @maxItems 3
   */
  normal: [number, number, number];
  /**
   * An index into the scenario's `pieces`.
   */
  piece: number;
  /**
   * @minItems 3
   * @maxItems 3
   */
  point: [number, number, number];
  walkable: boolean;
}
/**
 * Figures to show, and the positions of the page's controls.
 */
export interface Readouts {
  crowd: number;
  /**
   * The tick at which the last goal was touched.
   */
  finishedAt: number | null;
  /**
   * Whether each stage of footing is on.
   */
  footing: {
    [k: string]: boolean;
  };
  /**
   * Which goals have been touched.
   */
  goals: boolean[];
  gravityStrength: number;
  /**
   * The angle of what the character stands or slides on; null in the air.
   */
  groundDegrees: number | null;
  limitDegrees: number;
  locomotion: Locomotion;
  mode: string;
  online: OnlineReport | null;
  /**
   * The last time that the first character was sent back.
   */
  sentBack: SentBack | null;
  speed: number;
  /**
   * About x and z.
   *
   * @minItems 2
   * @maxItems 2
   */
  tiltDegrees: [number, number];
  /**
   * The trial that was started last.
   */
  trial: number | null;
  /**
   * Its script is still steering.
   */
  trialRunning: boolean;
}
/**
 * How a client's prediction has fared.
 */
export interface OnlineReport {
  /**
   * The corrections so far, and the sizes of two of them in metres.
   */
  count: number;
  largest: number;
  last: number;
  snapshotBytes: number;
  ticksAhead: number;
}
export interface SentBack {
  /**
   * Why, and where to.
   */
  text: string;
  tick: number;
}
/**
 * The last step of the followed character.
 */
export interface Solver {
  contacts: number;
  /**
   * Each decision on stepping and snapping, with its reason.
   */
  decisions: string[];
  events: string[];
  /**
   * @minItems 3
   * @maxItems 3
   */
  groundNormal: [number, number, number] | null;
  mode: ModeReport;
  /**
   * What is in its way, each beside the limit that it fails.
   */
  obstacles: string[];
  planes: number;
  queries: number;
  /**
   * The move that it got.
   *
   * @minItems 3
   * @maxItems 3
   */
  resolved: [number, number, number];
  /**
   * The move that it asked for.
   *
   * @minItems 3
   * @maxItems 3
   */
  wanted: [number, number, number];
}
/**
 * The movement mode of the followed character.
 */
export interface ModeReport {
  /**
   * After what mode it began, and why. Null for the run's first.
   */
  began: string | null;
  name: string;
  /**
   * The last time that a mode was refused, if that is recent.
   */
  refusal: Refusal | null;
  /**
   * Since it began.
   */
  seconds: number;
}
export interface Refusal {
  secondsAgo: number;
  text: string;
}
/**
 * The present tick.
 */
export interface State {
  camera: CameraState;
  character: CharacterState;
  gravity: GravityState;
  hash: string;
  tick: number;
}
export interface CameraState {
  /**
   * @minItems 3
   * @maxItems 3
   */
  position: [number, number, number];
  /**
   * @minItems 4
   * @maxItems 4
   */
  rotation: [number, number, number, number];
}
export interface CharacterState {
  grounded: boolean;
  /**
   * Its movement mode, such as "walk" or "swim".
   */
  mode: string;
  /**
   * @minItems 3
   * @maxItems 3
   */
  position: [number, number, number];
  /**
   * @minItems 3
   * @maxItems 3
   */
  up: [number, number, number];
  /**
   * @minItems 3
   * @maxItems 3
   */
  velocity: [number, number, number];
}
export interface GravityState {
  /**
   * @minItems 4
   * @maxItems 4
   */
  rotation: [number, number, number, number];
  strength: number;
}
