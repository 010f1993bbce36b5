// The page: joins the server that it came from, and plays. `?delay=150` adds that many milliseconds of round trip.

import { init, OrbitCamera } from "surefoot";
import { bindCamera } from "surefoot/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Client } from "./client.ts";
import { listen } from "./controls.ts";
import { View } from "./view.ts";

const status = document.querySelector("output") as HTMLOutputElement;
const [robot] = await Promise.all([
  new GLTFLoader().loadAsync(new URL("../three/robot.glb", import.meta.url).href),
  init(),
]);
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.prepend(renderer.domElement);
const camera = new THREE.PerspectiveCamera();

function resize(): void {
  renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

const delay = Number(new URLSearchParams(location.search).get("delay"));
const oneWay = (deliver: () => void): unknown => (delay > 0 ? setTimeout(deliver, delay / 2) : deliver());
const now = (): number => performance.now() / 1000;

const socket = new WebSocket(location.origin.replace(/^http/, "ws"));
socket.binaryType = "arraybuffer";
socket.addEventListener("close", ({ reason }) => {
  renderer.setAnimationLoop(null);
  status.textContent = `Disconnected${reason && `: ${reason}`}. Reload to join again.`;
});
socket.addEventListener("open", () => {
  const client = new Client((bytes) => oneWay(() => socket.readyState === WebSocket.OPEN && socket.send(bytes)), now());
  socket.addEventListener("message", ({ data }) => oneWay(() => client.receive(new Uint8Array(data), now())));
  play(client);
  Object.assign(window, { client }); // to try things in the console
});

function play(client: Client): void {
  const orbit = new OrbitCamera(client.hero, { distance: 4.5 });
  const [view, lens, read] = [new View(client, robot), bindCamera(camera, orbit), listen(orbit, renderer.domElement)];
  const timer = new THREE.Timer();
  renderer.setAnimationLoop(() => {
    const elapsed = Math.min(timer.update().getDelta(), 0.25);
    if (client.player === undefined) return;
    const alpha = client.frame(elapsed, read);
    view.update(elapsed, alpha);
    lens.update(elapsed, alpha);
    renderer.render(view.scene, camera);
    const { count, last } = client.corrections;
    const corrections = count === 0 ? "none" : `${count}, the last of ${(100 * last).toFixed(1)} cm`;
    status.textContent = `Player ${client.player} · others near: ${client.others.size} · corrections: ${corrections}`;
  });
}
