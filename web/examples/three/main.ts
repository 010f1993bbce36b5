import { init, OrbitCamera, World } from "surefoot";
import { addColliders, addFooting, bindCamera } from "surefoot/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const loader = new GLTFLoader();
const [level, robot] = await Promise.all([
  loader.loadAsync(new URL("./level.glb", import.meta.url).href),
  loader.loadAsync(new URL("./robot.glb", import.meta.url).href),
  init(),
]);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera();
const sun = new THREE.DirectionalLight(0xfff2dd, 2.2);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
Object.assign(sun.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14, near: -10 });
const scene = new THREE.Scene().add(level.scene, robot.scene, sun, new THREE.HemisphereLight(0xdfeaff, 0xe6e2dc, 1.4));
scene.background = new THREE.Color(0xb4d2ee);
level.scene.traverse((object) => Object.assign(object, { receiveShadow: true }));
robot.scene.traverse((object) => Object.assign(object, { castShadow: true }));

const world = new World();
addColliders(world, level.scene);
const hero = world.addCharacter({ position: [0, 0, 3], speed: 1.4 });
const orbit = new OrbitCamera(hero, { distance: 4.5 });
const view = bindCamera(camera, orbit);
const mixer = new THREE.AnimationMixer(robot.scene);
const feet = addFooting(world, hero, robot.scene, { mixer, clips: robot.animations });
const [idle, walk, run] = robot.animations.map((clip) => mixer.clipAction(clip).play());

const held = new Set<string>();
let flips = 0;
const axis = (plus: string, minus: string): number => Number(held.has(plus)) - Number(held.has(minus));
addEventListener("keydown", ({ code, repeat }) => {
  held.add(code);
  if (code === "Space" && !repeat) hero.setInput({ jump: true });
  if (code === "KeyG" && !repeat) world.setGravity({ direction: [0, ++flips % 2 ? 1 : -1, 0] });
});
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());
addEventListener("pointermove", (event) => event.buttons && orbit.turn(-event.movementX / 200, -event.movementY / 200));

function resize(): void {
  renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  const elapsed = Math.min(timer.update().getDelta(), 0.25);
  const stick = new THREE.Vector2(axis("KeyD", "KeyA"), axis("KeyW", "KeyS")).setLength(held.has("ShiftLeft") ? 3 : 1);
  hero.setInput({ move: stick, yaw: orbit.yaw, jumpHeld: held.has("Space") });
  const alpha = world.advance(elapsed);

  const speed = new THREE.Vector3(...hero.velocity).projectOnPlane(new THREE.Vector3(...hero.up)).length();
  idle.weight = THREE.MathUtils.damp(idle.weight, speed < 0.1 ? 1 : 0, 12, elapsed);
  run.weight = THREE.MathUtils.damp(run.weight, speed > 2.5 ? 1 : 0, 12, elapsed);
  walk.weight = Math.max(1 - idle.weight - run.weight, 0);
  const [lead, other] = speed > 2.5 ? [run, walk] : [walk, run];
  lead.timeScale = speed / feet.speedOf(lead.getClip());
  mixer.update(elapsed);
  other.time = (lead.time / lead.getClip().duration) * other.getClip().duration;
  feet.update(elapsed, alpha);
  view.update(elapsed, alpha);
  sun.position.set(4, 9, 5).applyQuaternion(new THREE.Quaternion(...hero.rotation));
  renderer.render(scene, camera);
});
Object.assign(window, { world, hero, feet }); // to try things in the console
