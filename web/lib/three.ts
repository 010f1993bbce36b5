// `surefoot/three`: colliders, platforms, a camera and footing for a three.js scene.

export { bindCamera, type CameraBinding } from "./three/camera.ts";
export {
  addColliders,
  addPlatform,
  type Colliders,
  type MeshOptions,
  type Platform,
  type TreeOptions,
} from "./three/colliders.ts";
export { addFooting, type LegBones, type ModelFooting, type ModelOptions } from "./three/footing.ts";
