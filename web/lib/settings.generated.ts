// Generated from the Rust types by scripts/generate.mjs.

export interface CameraSettings {
  /** Metres from the pivot, from 0 to 100. At 0 the view is first person. The default is 5. */
  distance: number;
  /** The vertical field of view, from 10 to 120. It is kept for whoever draws the picture. The default is 55. */
  fieldOfViewDegrees: number;
  /** The time constant, in seconds, with which the pivot trails the character, from 0 to 10. The default is 0. */
  followTime: number;
  /** The layers that block the camera, among those that block its character. The default is 4294967295. */
  mask: number;
  /** The furthest that the view tilts up, from the furthest down to 90. The default is 85. */
  maxPitchDegrees: number;
  /** The furthest that the view tilts down, from -90 to 90. The default is -85. */
  minPitchDegrees: number;
  /** Metres right and up from the pivot, each from -10 to 10, for a view over the shoulder. Walls shorten it. The default is [0,0]. */
  offset: [number, number];
  /** The pivot's height as a share of the body's, from 0 to 2. The default is 0.9. */
  pivotHeight: number;
  /** Metres kept clear round the camera, from 0.01 to 10, and never more than the character's radius. It should cover the corners of the near plane. The default is 0.2. */
  radius: number;
  /** The time constant, in seconds, of easing back out after a wall has pushed the camera in, from 0 to 10. The default is 0.4. */
  returnTime: number;
  /** How fast the view swings in behind a character that moves at its `speed`, as a rate a second, from 0 to 20. At 0 it never does. The default is 0. */
  swingRate: number;
}

export interface Settings {
  /** On the ground, in m/s². Infinity acts at once. The default is 40. */
  acceleration: number;
  /** Control in the air, in m/s². Infinity acts at once. The default is 12. */
  airAcceleration: number;
  /** How many more jumps can be made before landing. From 0 to 1000. The default is 0. */
  airJumps: number;
  /** The time constant with which the body turns to an aligning surface and back, in seconds. From 0 to 10. The default is 0.08. */
  alignTime: number;
  /** On the ground when slowing down, in m/s². Unset, it is the acceleration. The default is null. */
  braking: number | null;
  /** The speed on a climbable collider at full stick, in m/s. From 0 to 250. The default is 2. */
  climbSpeed: number;
  /** Whether it blocks, and is blocked by, other characters that have this on. The default is true. */
  collideWithCharacters: boolean;
  /** How long after walking off an edge a jump still works, in seconds. From 0 to 10. The default is 0.1. */
  coyoteTime: number;
  /** The height while crouching, in metres. It is kept between twice the radius and the height. From 0 to 1000. The default is 1.1. */
  crouchHeight: number;
  /** The speed that a full stick asks for while crouching, in m/s. From 0 to 250. The default is 2. */
  crouchSpeed: number;
  /** Multiplies gravity again while it falls. From 0 to 100. The default is 1. */
  fallGravityScale: number;
  /** Multiplies whatever gravity acts on it. From 0 to 100. The default is 1. */
  gravityScale: number;
  /** The time constant with which the body and the view turn to a new gravity, in seconds. From 0 to 10. The default is 0.15. */
  gravityTurnTime: number;
  /** The capsule's height from tip to tip, in metres: at least twice the radius. From 0.04 to 1000. The default is 1.8. */
  height: number;
  /** How long a jump that is asked for too early is remembered, in seconds. From 0 to 10. The default is 0.1. */
  jumpBuffer: number;
  /** The share of a jump's rising speed that is kept when the button is let go. From 0 to 1. The default is 0.5. */
  jumpCut: number;
  /** The speed at take-off, in m/s. From 0 to 250. The default is 5. */
  jumpSpeed: number;
  /** The layers that it is on, a bit each. Other characters' masks are tested against them. The default is 1. */
  layers: number;
  /** What happens at an edge with no floor below. The default is "fall". */
  ledge: "fall" | "block" | "slide" | "step-off";
  /** Whether it catches a ledge with its hands, and hangs from it. The default is false. */
  ledgeHang: boolean;
  /** How input becomes motion. The default is "walk". */
  locomotion: "walk" | "skate" | "fly" | "manual";
  /** The highest ledge over its feet that it pulls itself on to from the air or from water, in metres. From 0 to 1000. The default is 0. */
  mantleHeight: number;
  /** The layers that block it and whose sensors notice it. The default is 4294967295. */
  mask: number;
  /** What the character weighs on props, in kg. From 0.01 to 1000000. The default is 80. */
  mass: number;
  /** The steepest walkable slope. From 0 to 89. The default is 45. */
  maxSlopeDegrees: number;
  /** The time constant with which the model turns to where it goes, in seconds. From 0 to 10. The default is 0.08. */
  modelTurnTime: number;
  /** How the capsule meets the world. The default is "sweep". */
  mover: "sweep" | "separation" | "rigid-body";
  /** The greatest force with which it pushes props, in newtons. From 0 to 100000000. The default is 600. */
  pushForce: number;
  /** The capsule's radius, in metres. From 0.02 to 100. The default is 0.3. */
  radius: number;
  /** A skater's push, in m/s². From 0 to 1000. The default is 8. */
  skateAcceleration: number;
  /** How quickly a skater loses speed on the ground, in m/s². From 0 to 1000. The default is 0. */
  skateFriction: number;
  /** The speed that a skater pushes up to at full stick, in m/s. From 0 to 250. The default is 11. */
  skateSpeed: number;
  /** How far a skater can steer in a second. From 0 to 3600. The default is 180. */
  skateTurnDegrees: number;
  /** How far the ground may drop away and still be followed, in metres. From 0 to 100. The default is 0.3. */
  snapDistance: number;
  /** Whether other characters can press into it a little, and push it aside. A crowd then flows through a door. The default is false. */
  softPushing: boolean;
  /** The speed along the ground at full stick, in m/s. From 0 to 250. The default is 4. */
  speed: number;
  /** The tallest step, from the floor underfoot to the tread, in metres. From 0 to 100. The default is 0.35. */
  stepHeight: number;
  /** The speed through water at full stick, in m/s. From 0 to 250. The default is 2.5. */
  swimSpeed: number;
  /** The greatest falling speed, in m/s. From 0 to 1000. The default is 55. */
  terminalSpeed: number;
  /** The speed away from the wall in a wall jump, in m/s. 0 is no wall jump. From 0 to 250. The default is 0. */
  wallJumpSpeed: number;
  /** The greatest falling speed while it pushes into a wall, in m/s. Infinity is no wall slide. The default is "Infinity". */
  wallSlideSpeed: number;
}
