// What `surefoot` and `surefoot/dynamics` both export. Each adds its own `init` and `World`.

export { type CameraOptions, OrbitCamera } from "./camera.ts";
export type {
  CharacterHit,
  Hit,
  Overlap,
  OverlapOptions,
  QueryFilter,
  RayOptions,
  ShapeCastOptions,
  WithCharacters,
} from "./casts.ts";
export type { Character, CharacterOptions, Contact, DashOptions } from "./character.ts";
export type { ColliderOptions, PoseOptions, SurfaceOptions } from "./colliders.ts";
export { SurefootError } from "./error.ts";
export type { CharacterEvent } from "./events.ts";
export type { Arm, Detail, Footing, FootingOptions, Footstep, Leg, Playing, Stages } from "./footing.ts";
export { type ClipAnalysis, type Plant, Rig, type RigAnalysis } from "./footing-analysis.ts";
export type { ArmJoints, ClipData, JointData, LegJoints, RigData, Role, TrackData } from "./footing-rig.ts";
export { type FieldOptions, type Gravity, type GravityOptions, signedAngle } from "./gravity.ts";
export type { Input } from "./input.ts";
export type { MovementMode } from "./modes.ts";
export type { Moved, MoveOptions } from "./move-and-slide.ts";
export type { Prediction, PredictionOptions } from "./prediction.ts";
export type { SavedCharacter } from "./saved.ts";
export type { CameraSettings, Settings } from "./settings.generated.ts";
export type { Shape, ShapeOptions } from "./shapes.ts";
export { type Bent, solveTwoBone, type TwoBone } from "./two-bone.ts";
export type { Pose, PoseTarget, Quat, QuatLike, Vec2Like, Vec3, Vec3Like } from "./vectors.ts";
export type { WasmSource } from "./wasm-source.ts";
export type { WorldOptions } from "./world.ts";
