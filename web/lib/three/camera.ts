// A three.js camera that takes its view from an `OrbitCamera`.

import { type Camera, Matrix4, type PerspectiveCamera, Quaternion, Vector3 } from "three";
import { invalid } from "../arguments.ts";
import { OrbitCamera } from "../camera.ts";
import { checkObject3D, placeInWorld } from "./place.ts";

export interface CameraBinding {
  /** Updates the orbit and moves the camera. Call it once a frame, with what `world.advance` returned. */
  update(elapsed: number, alpha?: number): void;
}

/** A perspective camera also takes the orbit's field of view, at first and whenever that changes. */
export function bindCamera(camera: Camera, orbit: OrbitCamera): CameraBinding {
  checkObject3D(camera, "camera");
  if (!(orbit instanceof OrbitCamera)) throw invalid("orbit", "an OrbitCamera");
  const pose = { position: new Vector3(), rotation: new Quaternion() };
  const scale = new Vector3(1, 1, 1);
  const world = new Matrix4();
  const perspective = camera as PerspectiveCamera;
  let fieldOfView: number | undefined;
  return {
    update(elapsed, alpha = 1): void {
      orbit.update(elapsed, alpha);
      orbit.pose(pose);
      placeInWorld(camera, world.compose(pose.position, pose.rotation, scale));
      const { fieldOfViewDegrees } = orbit.settings;
      if (fieldOfViewDegrees === fieldOfView || !perspective.isPerspectiveCamera) return;
      fieldOfView = fieldOfViewDegrees;
      perspective.fov = fieldOfViewDegrees;
      perspective.updateProjectionMatrix();
    },
  };
}
