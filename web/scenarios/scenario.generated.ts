// Generated from scenario.schema.json by types.mjs.

export type Effect =
  | "flipGravity"
  | "respawn"
  | "nextTrial"
  | {
      turnGravity: Side;
    }
  | {
      cycle: Settings[];
    }
  | {
      dash: Dash;
    }
  | {
      /**
       * @minItems 3
       * @maxItems 3
       */
      shove: [number, number, number];
    };
export type Side = "ahead" | "behind" | "left" | "right";
/**
 * What happens at an edge with no floor within step or snap reach below.
 */
export type Ledge = "fall" | "block" | "slide" | "step-off";
/**
 * How input becomes motion.
 */
export type Locomotion = "walk" | "skate" | "fly" | "manual";
/**
 * How the capsule meets the world.
 */
export type Mover = "sweep" | "separation" | "rigid-body";
/**
 * Where a field acts, and which way it pulls.
 */
export type FieldKind =
  | {
      zone: Cuboid;
    }
  | {
      planet: Sphere;
    }
  | {
      cylinder: CylinderField;
    };
/**
 * The shape of a piece, in its own frame.
 */
export type PieceShape =
  | {
      box: Cuboid;
    }
  | {
      sphere: Sphere;
    }
  | {
      capsule: Column;
    }
  | {
      cylinder: Column;
    }
  | {
      hull: Hull;
    }
  | {
      ramp: Ramp;
    }
  | {
      stairs: Stairs;
    }
  | {
      pipe: Pipe;
    }
  | {
      bowl: Bowl;
    }
  | {
      terrain: Terrain;
    }
  | {
      mesh: string;
    };
/**
 * A read-out or panel that the page opens with.
 */
export type Show = "groundAngle" | "speed" | "stepTime" | "footing" | "lanes" | "mode";
/**
 * The sky and its light.
 */
export type Sky = "day" | "dusk" | "space";
export type Axis = "x" | "y" | "z";

/**
 * A level with its gravity, characters, settings and goals, and optionally a recorded run. Lengths are metres.
 */
export interface Scenario {
  /**
   * Where an editor finds the schema.
   */
  $schema?: string;
  /**
   * G flips gravity unless it is given another action here.
   */
  actions?: Action[];
  camera?: Camera;
  /**
   * A short explanation, in plain text.
   */
  caption?: string;
  carriers?: Carrier[];
  /**
   * The camera follows the first. Default: one at the origin.
   */
  characters?: Character[];
  crowd?: Crowd | null;
  fields?: GravityField[];
  footing?: Stages;
  goals?: Goal[];
  gravity?: WorldGravity;
  labels?: Label[];
  meshes?: {
    [k: string]: MeshData;
  };
  online?: Online | null;
  pieces?: Piece[];
  /**
   * A recorded run, in base64.
   */
  recording?: string | null;
  rig?: RigFile | null;
  /**
   * How many times `speed` a run is. Default 1.75.
   */
  runFactor?: number | null;
  settings?: Settings;
  show?: Show[];
  sky?: Sky;
  /**
   * Ticks a second. Default 60.
   */
  stepRate?: number | null;
  tilt?: Tilt | null;
  title?: string;
  trials?: Trial[];
  /**
   * The version of the format.
   */
  version: 1 | 2 | 3;
}
/**
 * What a key does.
 */
export interface Action {
  effect: Effect;
  /**
   * The key's position, as in `KeyboardEvent.code`: `KeyQ`, `Digit1`.
   */
  key: string;
  /**
   * Shown in the hints, and on the button for touch screens.
   */
  label: string;
}
/**
 * A character's size and abilities, in metres and seconds.
 */
export interface Settings {
  /**
   * On the ground, in m/s². Infinity acts at once.
   */
  acceleration?: number | "Infinity";
  /**
   * Control in the air, in m/s². Infinity acts at once.
   */
  airAcceleration?: number | "Infinity";
  /**
   * How many more jumps can be made before landing.
   */
  airJumps?: number;
  /**
   * The time constant with which the body turns to an aligning surface and back, in seconds.
   */
  alignTime?: number;
  /**
   * On the ground when slowing down, in m/s². Unset, it is the acceleration.
   */
  braking?: number | "Infinity" | null;
  /**
   * The speed on a climbable collider at full stick, in m/s.
   */
  climbSpeed?: number;
  /**
   * Whether it blocks, and is blocked by, other characters that have this on.
   */
  collideWithCharacters?: boolean;
  /**
   * How long after walking off an edge a jump still works, in seconds.
   */
  coyoteTime?: number;
  /**
   * The height while crouching, in metres. It is kept between twice the radius and the height.
   */
  crouchHeight?: number;
  /**
   * The speed that a full stick asks for while crouching, in m/s.
   */
  crouchSpeed?: number;
  /**
   * Multiplies gravity again while it falls.
   */
  fallGravityScale?: number;
  /**
   * Multiplies whatever gravity acts on it.
   */
  gravityScale?: number;
  /**
   * The time constant with which the body and the view turn to a new gravity, in seconds.
   */
  gravityTurnTime?: number;
  /**
   * The capsule's height from tip to tip, in metres: at least twice the radius.
   */
  height?: number;
  /**
   * How long a jump that is asked for too early is remembered, in seconds.
   */
  jumpBuffer?: number;
  /**
   * The share of a jump's rising speed that is kept when the button is let go.
   */
  jumpCut?: number;
  /**
   * The speed at take-off, in m/s.
   */
  jumpSpeed?: number;
  /**
   * The layers that it is on, a bit each. Other characters' masks are tested against them.
   */
  layers?: number;
  ledge?: Ledge;
  /**
   * Whether it catches a ledge with its hands, and hangs from it.
   */
  ledgeHang?: boolean;
  locomotion?: Locomotion;
  /**
   * The highest ledge over its feet that it pulls itself on to from the air or from water, in metres.
   */
  mantleHeight?: number;
  /**
   * The layers that block it and whose sensors notice it.
   */
  mask?: number;
  /**
   * What the character weighs on props, in kg.
   */
  mass?: number;
  /**
   * The steepest walkable slope.
   */
  maxSlopeDegrees?: number;
  /**
   * The time constant with which the model turns to where it goes, in seconds.
   */
  modelTurnTime?: number;
  mover?: Mover;
  /**
   * The greatest force with which it pushes props, in newtons.
   */
  pushForce?: number;
  /**
   * The capsule's radius, in metres.
   */
  radius?: number;
  /**
   * A skater's push, in m/s².
   */
  skateAcceleration?: number;
  /**
   * How quickly a skater loses speed on the ground, in m/s².
   */
  skateFriction?: number;
  /**
   * The speed that a skater pushes up to at full stick, in m/s.
   */
  skateSpeed?: number;
  /**
   * How far a skater can steer in a second.
   */
  skateTurnDegrees?: number;
  /**
   * How far the ground may drop away and still be followed, in metres.
   */
  snapDistance?: number;
  /**
   * Whether other characters can press into it a little, and push it aside. A crowd then flows through a door.
   */
  softPushing?: boolean;
  /**
   * The speed along the ground at full stick, in m/s.
   */
  speed?: number;
  /**
   * The tallest step, from the floor underfoot to the tread, in metres.
   */
  stepHeight?: number;
  /**
   * The speed through water at full stick, in m/s.
   */
  swimSpeed?: number;
  /**
   * The greatest falling speed, in m/s.
   */
  terminalSpeed?: number;
  /**
   * The speed away from the wall in a wall jump, in m/s. 0 is no wall jump.
   */
  wallJumpSpeed?: number;
  /**
   * The greatest falling speed while it pushes into a wall, in m/s. Infinity is no wall slide.
   */
  wallSlideSpeed?: number | "Infinity";
}
export interface Dash {
  /**
   * Default 5.
   */
  distance?: number | null;
  /**
   * Default 0.25.
   */
  seconds?: number | null;
}
/**
 * The view at the start.
 */
export interface Camera {
  /**
   * From the pivot; 0 is first person. Default 5.
   */
  distance?: number | null;
  /**
   * From the bottom of the picture to its top. Default 55.
   */
  fieldOfViewDegrees?: number | null;
  /**
   * The seconds by which the pivot trails the character, up to 10.
   */
  followTime?: number;
  /**
   * The layers that block it, as bits. Default: all.
   */
  mask?: number | null;
  /**
   * Right and up from the pivot, for a view over the shoulder.
   *
   * @minItems 2
   * @maxItems 2
   */
  offset?: [number, number];
  /**
   * Positive looks down. Default 17.
   */
  pitchDegrees?: number | null;
  /**
   * The height that it orbits, as a share of the body's. Default 0.9.
   */
  pivotHeight?: number | null;
  /**
   * How fast the view swings in behind a moving character, as a rate a second, up to 20.
   */
  swingRate?: number;
  /**
   * To the left of the first character's facing.
   */
  yawDegrees?: number;
}
/**
 * A vehicle: one motion for all that is `on` it. They are placed as they stand before it has moved.
 */
export interface Carrier {
  motion: Motion;
  name: string;
  /**
   * The point that it spins and swings about.
   *
   * @minItems 3
   * @maxItems 3
   */
  position?: [number, number, number];
}
/**
 * Makes a piece a moving platform.
 */
export interface Motion {
  /**
   * Moves at one speed, without easing in and out.
   */
  linear?: boolean;
  /**
   * Stops, as offsets from its position. It goes there and back, or round if the last stop is [0, 0, 0].
   */
  path?: [number, number, number][];
  /**
   * The seconds that it waits at each stop.
   */
  pause?: number;
  /**
   * The seconds that it waits at its own position and at each stop after it, in place of `pause`.
   */
  pauses?: number[];
  /**
   * The seconds of its motion that have passed at the start.
   */
  phase?: number;
  /**
   * The time from one stop to the next. Default 2.
   */
  seconds?: number | null;
  /**
   * Its angular velocity, in degrees a second.
   *
   * @minItems 3
   * @maxItems 3
   */
  spinDegrees?: [number, number, number];
  swings?: Swing[];
}
/**
 * A turn to and fro, as a pendulum makes.
 */
export interface Swing {
  /**
   * The greatest turn to each side, as a vector along its axis.
   *
   * @minItems 3
   * @maxItems 3
   */
  degrees: [number, number, number];
  /**
   * The time of one whole swing, there and back.
   */
  seconds: number;
}
/**
 * A character that takes the player's input.
 */
export interface Character {
  color?: string | null;
  name?: string;
  /**
   * Of its feet.
   *
   * @minItems 3
   * @maxItems 3
   */
  position?: [number, number, number];
  settings?: Settings;
  /**
   * Its facing, to the left of -z.
   */
  yawDegrees?: number;
}
/**
 * Characters that walk in rings. The page shows a slider for their number.
 */
export interface Crowd {
  count: number;
  /**
   * The radius of the innermost ring. Default 4.
   */
  innerRadius?: number | null;
  /**
   * The middle of the rings.
   *
   * @minItems 3
   * @maxItems 3
   */
  position?: [number, number, number];
  /**
   * The mean distance between neighbours. Default 1.6.
   */
  spacing?: number | null;
}
/**
 * A place with a gravity of its own.
 */
export interface GravityField {
  /**
   * Not drawn.
   */
  hidden?: boolean;
  /**
   * @minItems 3
   * @maxItems 3
   */
  position?: [number, number, number];
  /**
   * Where fields overlap, the highest acts.
   */
  priority?: number;
  /**
   * Degrees about x, y and z, applied in the order z, x, y.
   *
   * @minItems 3
   * @maxItems 3
   */
  rotation?: [number, number, number];
  shape: FieldKind;
  /**
   * In m/s². Default: the world's.
   */
  strength?: number | null;
}
/**
 * A box about the origin.
 */
export interface Cuboid {
  /**
   * @minItems 3
   * @maxItems 3
   */
  size: [number, number, number];
}
/**
 * A ball about the origin. For a field, the radius is its reach.
 */
export interface Sphere {
  radius: number;
}
/**
 * Pulls towards its own y axis.
 */
export interface CylinderField {
  height: number;
  /**
   * Pulls away from the axis instead.
   */
  outward?: boolean;
  radius: number;
}
/**
 * Which of footing's stages run. Each can be switched off to see what it adds.
 */
export interface Stages {
  /**
   * Blends out every change of a foot's target.
   */
  blending?: boolean;
  /**
   * Pulls a foot that finds no ground to support nearby, and the pelvis after it.
   */
  edges?: boolean;
  /**
   * Bends the legs to put the feet where the other stages want them.
   */
  legs?: boolean;
  /**
   * Holds a planted foot still on its support.
   */
  locking?: boolean;
  /**
   * Lowers the pelvis for the lowest foot, and pitches a body on four legs.
   */
  pelvis?: boolean;
  /**
   * Chooses each foot's next plant ahead of time, and carries the foot there over whatever lies between.
   */
  prediction?: boolean;
  /**
   * Finds the ground straight under each foot, and keeps the sole out of it.
   */
  reaction?: boolean;
  /**
   * Blends in the walks made for slopes.
   */
  slopes?: boolean;
  /**
   * Turns each sole to its ground.
   */
  soles?: boolean;
}
/**
 * A ball to touch. The scenario is finished when all are touched, in any order.
 */
export interface Goal {
  /**
   * After touching it, a character that is sent back comes here.
   */
  checkpoint?: boolean;
  name?: string;
  /**
   * The name of the carrier that it moves with.
   */
  on?: string | null;
  /**
   * @minItems 3
   * @maxItems 3
   */
  position: [number, number, number];
  /**
   * Default 0.6.
   */
  radius?: number | null;
}
/**
 * The world's gravity.
 */
export interface WorldGravity {
  /**
   * Turns -y to down. Degrees about x, y and z, applied in the order z, x, y.
   *
   * @minItems 3
   * @maxItems 3
   */
  rotation?: [number, number, number];
  /**
   * In m/s². Default 9.81.
   */
  strength?: number | null;
}
/**
 * Words shown at a place in the level.
 */
export interface Label {
  /**
   * The name of the carrier that it moves with.
   */
  on?: string | null;
  /**
   * @minItems 3
   * @maxItems 3
   */
  position: [number, number, number];
  /**
   * A key in braces, such as {KeyG}, is shown as what presses it on the device in use.
   */
  text: string;
}
/**
 * A triangle mesh that pieces refer to by name.
 */
export interface MeshData {
  /**
   * The three vertices of each triangle: numbers, or base64 of little-endian 32-bit unsigned integers.
   */
  indices: number[] | string;
  /**
   * x, y and z of each vertex: numbers, or base64 of little-endian 32-bit floats.
   */
  positions: number[] | string;
}
/**
 * Plays as a client of a server in the same page, over a link that the page has sliders for.
 */
export interface Online {
  /**
   * The round trip. Default 0.
   */
  delayMilliseconds?: number | null;
  /**
   * The most by which a packet is later than that. Default 0.
   */
  jitterMilliseconds?: number | null;
  /**
   * The share of the packets that are lost, each way. Default 0.
   */
  lossPercent?: number | null;
}
/**
 * One solid of the level.
 */
export interface Piece {
  /**
   * Turns the up of a character that touches it to its normal.
   */
  align?: boolean;
  /**
   * Climbed by pushing into it. A thin box is drawn as a ladder.
   */
  climbable?: boolean;
  color?: string | null;
  /**
   * The velocity of its surface, or of water's current, in its own frame.
   *
   * @minItems 3
   * @maxItems 3
   */
  conveyor?: [number, number, number];
  /**
   * Drawn, but not solid.
   */
  decor?: boolean;
  /**
   * Multiplies a walker's acceleration and braking. Default 1; ice has about 0.1.
   */
  friction?: number | null;
  /**
   * Drawn see-through, with no shadow.
   */
  glass?: boolean;
  /**
   * A character that touches it is sent back and told this, such as "Fell into the lava".
   */
  hazard?: string | null;
  hinge?: Hinge | null;
  /**
   * Its collision layers, as bits. Default 1.
   */
  layers?: number | null;
  /**
   * Makes it a rigid body of this many kilograms.
   */
  mass?: number | null;
  motion?: Motion | null;
  /**
   * For the editor's list.
   */
  name?: string;
  /**
   * The name of the carrier that it moves with. Its own motion is added to the carrier's.
   */
  on?: string | null;
  /**
   * Solid only from its own +y side.
   */
  oneWay?: boolean;
  /**
   * @minItems 3
   * @maxItems 3
   */
  position?: [number, number, number];
  repeat?: Repeat | null;
  /**
   * Degrees about x, y and z, applied in the order z, x, y.
   *
   * @minItems 3
   * @maxItems 3
   */
  rotation?: [number, number, number];
  /**
   * Default [1, 1, 1].
   *
   * @minItems 3
   * @maxItems 3
   */
  scale?: [number, number, number] | null;
  shape: PieceShape;
  /**
   * False makes it too steep to stand on, at any slope. Default true.
   */
  walkable?: boolean | null;
  /**
   * A volume to swim in, which blocks nothing. Its shape must be closed.
   */
  water?: boolean;
}
/**
 * Pins a rigid body at its position, free to turn about one axis.
 */
export interface Hinge {
  /**
   * In the piece's own frame.
   *
   * @minItems 3
   * @maxItems 3
   */
  axis: [number, number, number];
}
/**
 * Copies of a piece. Each is turned and then moved from the one before.
 */
export interface Repeat {
  /**
   * Default: the piece's position.
   *
   * @minItems 3
   * @maxItems 3
   */
  about?: [number, number, number] | null;
  /**
   * How many there are in all.
   */
  count: number;
  /**
   * @minItems 3
   * @maxItems 3
   */
  offset?: [number, number, number];
  /**
   * The turn about the y axis through `about`.
   */
  turnDegrees?: number;
}
/**
 * A round solid about the origin, along y.
 */
export interface Column {
  /**
   * From end to end.
   */
  height: number;
  radius: number;
}
/**
 * The convex hull of some points.
 */
export interface Hull {
  points: [number, number, number][];
}
/**
 * A wedge that starts at the origin and climbs towards -z.
 */
export interface Ramp {
  degrees: number;
  /**
   * Measured on the level.
   */
  length: number;
  width: number;
}
/**
 * A solid flight that starts at the origin and climbs towards -z.
 */
export interface Stairs {
  /**
   * The height of each riser.
   */
  rise: number;
  /**
   * The depth of each tread.
   */
  run: number;
  steps: number;
  width: number;
}
/**
 * Part of the inside of a tube along x. Its lowest line is at the origin, and its angles grow towards -z.
 */
export interface Pipe {
  /**
   * Facets in a quarter turn. Default 24.
   */
  facets?: number | null;
  /**
   * The length of a level part put in at angle 0.
   */
  flat?: number;
  fromDegrees?: number;
  radius: number;
  /**
   * How far it moves along x from end to end, so that a loop passes itself.
   */
  shift?: number;
  /**
   * Default 0.2. With 0 it is a sheet.
   */
  thickness?: number | null;
  /**
   * Default 90, a quarter pipe. From -90 to 90 is a half-pipe, and from 0 to 360 a loop.
   */
  toDegrees?: number | null;
  width: number;
}
/**
 * A round bowl with its floor at the origin.
 */
export interface Bowl {
  /**
   * How far round it goes. Under the default of 360 it opens towards +z.
   */
  aroundDegrees?: number | null;
  /**
   * The wall's angle at the rim, at most 180. Default 90.
   */
  degrees?: number | null;
  /**
   * Facets in a quarter turn. Default 16.
   */
  facets?: number | null;
  /**
   * Of the level floor.
   */
  floorRadius?: number;
  /**
   * Of the wall's curve.
   */
  radius: number;
  /**
   * Default 0.2. With 0 it is a sheet.
   */
  thickness?: number | null;
}
/**
 * A height field, centred on x and z.
 */
export interface Terrain {
  /**
   * The distance between samples along x and z.
   *
   * @minItems 2
   * @maxItems 2
   */
  cell: [number, number];
  /**
   * Samples in each row, along x.
   */
  columns: number;
  /**
   * Row after row, towards +z.
   */
  heights: number[];
}
/**
 * A skinned model for the character. The page reads it; it has no effect on the run.
 */
export interface RigFile {
  /**
   * A .glb file in base64.
   */
  data: string;
  name: string;
  /**
   * Corrections to its legs and clips.
   */
  options?: {
    [k: string]: unknown;
  };
}
/**
 * Lets the arrow keys turn all pieces about x and z, round the first character's feet.
 */
export interface Tilt {
  /**
   * Default 25.
   */
  degreesPerSecond?: number | null;
  /**
   * About each axis. Default 60.
   */
  maxDegrees?: number | null;
}
/**
 * A scripted run that all characters make side by side. Moving platforms start their motion again with it.
 */
export interface Trial {
  /**
   * Where each character must be at the end. The first that it fails is its outcome.
   */
  checks?: TrialCheck[];
  name: string;
  /**
   * From each character's own position to its start.
   *
   * @minItems 3
   * @maxItems 3
   */
  offset?: [number, number, number];
  steps: TrialStep[];
  /**
   * The outcome of a character that fails no check. Default "Passed".
   */
  success?: string | null;
  /**
   * At the start.
   *
   * @minItems 3
   * @maxItems 3
   */
  velocity?: [number, number, number];
}
/**
 * Bounds on how far a character is from its start along one axis, as a trial ends.
 */
export interface TrialCheck {
  axis: Axis;
  /**
   * The outcome of a character that is out of these bounds.
   */
  fault: string;
  max?: number | null;
  min?: number | null;
}
/**
 * Input that is held for a time.
 */
export interface TrialStep {
  /**
   * Jumps as the step begins.
   */
  jump?: boolean;
  /**
   * Right and forward, from the character's first facing. Length 1 is its `speed`.
   *
   * @minItems 2
   * @maxItems 2
   */
  move?: [number, number];
  seconds: number;
}
