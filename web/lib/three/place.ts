// Moves three.js objects by world-space poses, whatever their parents do.

import { Matrix4, type Object3D } from "three";
import { invalid } from "../arguments.ts";

const local = new Matrix4();

export function checkObject3D(object: Object3D, field: string): void {
  if (!object?.isObject3D) throw invalid(field, "a three.js Object3D, such as gltf.scene");
}

export function placeInWorld(object: Object3D, world: Matrix4): void {
  if (object.parent) {
    object.parent.updateWorldMatrix(true, false);
    local.copy(object.parent.matrixWorld).invert().multiply(world);
  } else local.copy(world);
  local.decompose(object.position, object.quaternion, object.scale);
  object.updateMatrix();
}
