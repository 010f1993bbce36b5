// Draws a client's world with three.js. It only reads the game.

import type { Character } from "surefoot";
import { addFooting, type ModelFooting } from "surefoot/three";
import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Client } from "./client.ts";
import { CHUNK_LENGTH, type Piece } from "./level.ts";

const SKY = 0xc4dcf2;
const BOX = new THREE.BoxGeometry(2, 2, 2);
const PAINT: Record<Piece["kind"], number> = {
  floor: 0xe4ddd0,
  shell: 0xa9bdd3,
  block: 0x8391a7,
  ladder: 0x3fae8c,
  lift: 0xf0a63c,
};

/** A light square of `size` texels with a darker rim, which tiles a surface so that motion shows. */
function tileTexture(size: number, rim: number): THREE.Texture {
  const shade = (at: number): number => (at % size === 0 || at < size ? rim : 255);
  const pixels = Uint8Array.from({ length: 4 * size * size }, (_, at) => (at % 4 === 3 ? 255 : shade(at >> 2)));
  const texture = new THREE.DataTexture(pixels, size, size);
  Object.assign(texture, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 8 });
  Object.assign(texture, { generateMipmaps: true, minFilter: THREE.LinearMipmapLinearFilter, needsUpdate: true });
  return texture;
}

/** A piece's box, with its texture coordinates in metres. A ladder's are closer, for rungs. */
function boxOf({ kind, halfExtents: [x, y, z] }: Piece): THREE.BufferGeometry {
  const box = BOX.clone().scale(x, y, z);
  const { position, normal, uv } = box.attributes;
  for (let at = 0; at < uv.count; at++) {
    const [u, v] = [normal.getX(at) ? position.getZ(at) + z : position.getX(at) + x, position.getY(at) + y];
    if (kind === "ladder") uv.setXY(at, 0.5, 3 * v);
    else uv.setXY(at, u, normal.getY(at) ? position.getZ(at) + z : v);
  }
  return box;
}

export class View {
  readonly scene = new THREE.Scene();
  readonly #sun = new THREE.DirectionalLight(0xfff2dd, 1.9);
  readonly #tiles = tileTexture(32, 205);
  readonly #rungs = tileTexture(4, 70);
  readonly #client: Client;
  readonly #robot: GLTF;
  readonly #pieces = new Map<number, THREE.Mesh<THREE.BufferGeometry, THREE.Material>>();
  readonly #figures = new Map<Character, { model: THREE.Object3D; feet: ModelFooting }>();

  constructor(client: Client, robot: GLTF) {
    this.#client = client;
    this.#robot = robot;
    this.scene.background = new THREE.Color(SKY);
    this.scene.fog = new THREE.Fog(SKY, CHUNK_LENGTH, 2.5 * CHUNK_LENGTH);
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(1024, 1024);
    Object.assign(this.#sun.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14, near: -20 });
    this.scene.add(this.#sun, this.#sun.target, new THREE.HemisphereLight(0xdfeaff, 0xe6e2dc, 1.6));
  }

  update(elapsed: number, alpha: number): void {
    const { hero, player, others } = this.#client;
    this.#showLevel(alpha);
    this.#showPlayers(player === undefined ? new Map() : new Map([[player, hero], ...others]), elapsed, alpha);
    const { position, target } = this.#sun;
    target.position.set(...hero.position).round();
    position
      .set(3, 9, 5)
      .applyQuaternion(new THREE.Quaternion(...hero.rotation))
      .add(target.position);
  }

  #showLevel(alpha: number): void {
    const { world, level } = this.#client;
    const loaded = new Map([...level.chunks.values()].flatMap((pieces) => [...pieces]));
    for (const [id, mesh] of this.#pieces) {
      if (loaded.has(id)) continue;
      mesh.removeFromParent().geometry.dispose();
      mesh.material.dispose();
      this.#pieces.delete(id);
    }
    for (const [id, piece] of loaded) {
      const mesh = this.#pieces.get(id) ?? this.#addPiece(id, piece);
      world.colliderPose(id, alpha, { position: mesh.position, rotation: mesh.quaternion });
    }
  }

  #addPiece(id: number, piece: Piece): THREE.Mesh {
    const mesh = new THREE.Mesh(
      boxOf(piece),
      new THREE.MeshLambertMaterial({
        color: PAINT[piece.kind],
        map: piece.kind === "ladder" ? this.#rungs : this.#tiles,
      }),
    );
    // The sun shines through the hall's roof and walls.
    Object.assign(mesh, {
      receiveShadow: piece.kind !== "shell",
      castShadow: piece.kind === "block" || piece.kind === "lift",
    });
    this.#pieces.set(id, mesh);
    this.scene.add(mesh);
    return mesh;
  }

  #showPlayers(players: Map<number, Character>, elapsed: number, alpha: number): void {
    const present = new Set(players.values());
    for (const [character, { model }] of this.#figures) {
      if (present.has(character)) continue;
      model.removeFromParent().traverse((part) => (part as THREE.SkinnedMesh).skeleton?.dispose());
      this.#figures.delete(character);
    }
    for (const [player, character] of players) {
      (this.#figures.get(character)?.feet ?? this.#addFigure(player, character)).update(elapsed, alpha);
    }
  }

  #addFigure(player: number, character: Character): ModelFooting {
    const model = clone(this.#robot.scene);
    const color = new THREE.Color().setHSL((0.02 + 0.58 * (player - 1)) % 1, 0.75, 0.55);
    const material = new THREE.MeshStandardMaterial({ color, roughness: 0.5 });
    model.traverse((part) => (part as THREE.Mesh).isMesh && Object.assign(part, { material, castShadow: true }));
    this.scene.add(model);
    const feet = addFooting(this.#client.world, character, model, { clips: this.#robot.animations });
    this.#figures.set(character, { model, feet });
    return feet;
  }
}
