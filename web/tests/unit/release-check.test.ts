// The check that holds the released API: each kind of break is named, and additions pass.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { checkRelease } from "../../../scripts/generate/files.mjs";
import { packageBreaks } from "../../../scripts/generate/package-report.mjs";
import { rustBreaks } from "../../../scripts/generate/rust-breaks.mjs";
import { needLister, reportFromJson } from "../../../scripts/generate/rust-report.mjs";
import { typescriptBreaks } from "../../../scripts/generate/typescript-breaks.mjs";

const released = (name) =>
  readFileSync(new URL(`../../../api/released/${name}.txt`, import.meta.url), "utf8").replaceAll("\r\n", "\n");

/** Makes each replacement once, and fails if it finds nothing to replace. */
const edit = (text, edits) =>
  edits.reduce((result, [from, to]) => {
    expect(result).toContain(from);
    return result.replace(from, to);
  }, text);

/** The edits are made all at once, and each must give the sentences that follow it, and no others. */
function expectBreaks(found, edits) {
  expect(found.toSorted()).toEqual(edits.flatMap(([, , ...sentences]) => sentences).toSorted());
}

describe("Rust", async () => {
  const SOURCE = `
    mod inner {
        #[derive(Clone, Copy)] pub struct Id(u64);
        pub struct World { count: usize }
        impl World {
            pub fn new() -> Self { World { count: 0 } }
            pub fn count(&self) -> usize { self.count }
            pub fn step(&mut self, _dt: f32) {}
        }
    }
    pub use inner::{Id, World};
    pub struct Pose { pub x: f32 }
    pub struct Size { pub width: f32 }
    pub struct Span { pub start: f32 }
    #[non_exhaustive] pub struct Settings { pub speed: f32 }
    pub enum Side { Left, Right }
    #[non_exhaustive] pub enum Mode { Walk, Skate }
    #[non_exhaustive] pub enum Event { #[non_exhaustive] Landed { speed: f32 }, Moved { by: f32 } }
    pub trait Filter { fn keeps(&self) -> bool; }
    pub fn angle() {}`;
  const lister = await needLister();
  const folder = mkdtempSync(join(tmpdir(), "surefoot api "));
  afterAll(() => rmSync(folder, { recursive: true }));

  function report(source) {
    writeFileSync(join(folder, "lib.rs"), source);
    const crate = ["lib.rs", "--crate-name", "surefoot", "--edition", "2024", "--deny", "warnings", "-o", "."];
    execFileSync(lister, crate, { cwd: folder, stdio: "pipe" });
    return reportFromJson(lister, join(folder, "surefoot.json"));
  }

  const before = report(SOURCE);
  /** The `generated` stage says when a Rust is too new to be reported on, and fails in CI. */
  const reported = test.skipIf(before === undefined);

  reported("private names and layout are not in the report", () => {
    const edits = [
      ["mod inner", "mod core_types"],
      ["use inner", "use core_types"],
      ["Id(u64);", "Id { index: u32, generation: u32 }"],
      ["_dt", "_seconds"],
      ["new() -> Self", "new() -> World"],
    ];
    expect(report(edit(SOURCE, edits))).toBe(before);
  });

  reported("additions pass", () => {
    const edits = [
      ["pub fn angle() {}", "pub const fn angle() {} pub struct Dash { pub seconds: f32 }"],
      ["pub speed: f32", "pub speed: f32, pub swim_speed: f32, cache: u8"],
      ["Walk, Skate", "Walk, Skate, Fly"],
      ["Landed { speed: f32 }", "Dashed, Landed { speed: f32, hard: bool }"],
      ["Clone, Copy", "Clone, Copy, Debug"],
      ["pub struct Pose", "impl Pose { pub fn x(&self) {} pub const ZERO: f32 = 0.0; } pub struct Pose"],
      ["-> bool;", "-> bool; fn name(&self) {}"],
    ];
    expect(rustBreaks(before, report(edit(SOURCE, edits)))).toEqual([]);
  });

  reported("each kind of break is named", () => {
    const edits = [
      ["pub fn angle() {}", "", "`pub fn surefoot::angle()` is gone"],
      ["pub fn count", "fn count", "`pub fn surefoot::World::count(&self) -> usize` is gone"],
      [
        "_dt: f32",
        "_dt: f64",
        "`pub fn surefoot::World::step(&mut self, f32)` is now `pub fn surefoot::World::step(&mut self, f64)`",
      ],
      ["Clone, Copy", "Clone", "`impl Copy for surefoot::Id` is gone"],
      ["pub speed: f32", "pub speed: f32, cell: std::cell::Cell<u8>", "`impl Sync for surefoot::Settings` is gone"],
      ["pub x: f32", "pub x: f32, pub y: f32", "`pub surefoot::Pose::y: f32` is new, and surefoot::Pose is exhaustive"],
      ["width: f32", "width: f32, own: u8", "`pub struct surefoot::Size` is now `pub struct surefoot::Size { .. }`"],
      [
        "pub struct Span",
        "#[non_exhaustive] pub struct Span",
        "`pub struct surefoot::Span` is now `pub struct surefoot::Span { .. }`",
      ],
      ["Left, Right", "Left, Right, Up", "`pub surefoot::Side::Up = 2` is new, and surefoot::Side is exhaustive"],
      ["Walk, Skate", "Walk, Fly, Skate", "`pub surefoot::Mode::Skate = 1` is now `pub surefoot::Mode::Skate = 2`"],
      [
        "by: f32",
        "by: f32, to: f32",
        "`pub surefoot::Event::Moved::to: f32` is new, and surefoot::Event::Moved is exhaustive",
      ],
      [
        "-> bool;",
        "-> bool; fn name(&self);",
        "`pub fn surefoot::Filter::name(&self) // required` is new, and has no default",
      ],
    ];
    expectBreaks(rustBreaks(before, report(edit(SOURCE, edits))), edits);
  });

  test("a warning from rustdoc fails", () => {
    expect(() => report("/// See [`Nothing`].\npub fn angle() {}")).toThrow(/unresolved link/);
  });

  test("JSON of an unknown format gives no report", () => {
    writeFileSync(join(folder, "future.json"), '{ "format_version": 1000 }');
    expect(reportFromJson(lister, join(folder, "future.json"))).toBeUndefined();
  });
});

describe("TypeScript", () => {
  const before = released("typescript");

  test("additions pass", () => {
    const edits = [
      ['locomotion: "walk" | "skate";', 'locomotion: "walk" | "skate" | "fly";\ngravityScale: number;'],
      [
        'type: "landed";',
        'type: "mode-changed"; mode: string } | { type: "dashed" } | { type: "landed"; hard: boolean;',
      ],
      ['type: "entered-sensor" | "left-sensor";', 'type: "entered-sensor"; sensor: number } | { type: "left-sensor";'],
      ['type: "convex";', 'type: "cone"; tip: number } | { type: "convex";'],
      ["jumpHeld?: boolean;", "jumpHeld?: boolean | number; face?: Vec3Like | null;"],
      ["surfaceNormal: Vec3;", "surfaceNormal: Vec3; triangle: number | null;"],
      ["get skin(): number;", "get skin(): number; get mode(): string; move(displacement: Vec3Like): void;"],
      ["castRay(", "castRay(ray: RayOptions & { characters: true }): { collider: number | null } | null;\ncastRay("],
      ["ArrayBufferView): void;", "ArrayBufferView, options?: { strict?: boolean }): void;"],
      ["step(dt: number): void;", "step(seconds?: number): number;"],
      ["(dt: number) => void", "(dt: number, tick: number) => void"],
      ['"walkRight"]', '"walkRight", "swim"]'],
      ["TreeOptions = MeshOptions |", "TreeOptions = MeshOptions | boolean |"],
      ["export interface PoseTarget {", "export interface PoseTarget { scale?: NumberList;"],
      ["get groundNormal(): Vec3 | null;", "get groundNormal(): Vec3;"],
      ["export type Sky =", 'export type Sky = "night" |'],
      ["version: 1;", "version: 1 | 2;"],
      ["interface HTMLElementTagNameMap {", 'interface HTMLElementTagNameMap { "surefoot-plot": HTMLElement;'],
      ['export * from "./api.js";', 'export * from "./api.js"; export declare function overlap(): void;'],
      ["// lib/wasm-source", "// lib/moved/wasm-source"],
    ];
    const after = edit(before, edits).replaceAll("./wasm-source.js", "./moved/wasm-source.js");
    expect(typescriptBreaks(before, after)).toEqual([]);
  });

  test("what is taken away is named", () => {
    const edits = [
      ["get skin(): number;", "", "Character.skin is gone"],
      ["contacts(): Contact[];", "private contacts;", "Character.contacts is gone"],
      ["stepRate?: number;", "", "WorldOptions.stepRate is gone"],
      ["export { parseRig }", "export type { parseRig }", "lib/import.parseRig is gone"],
      ["type MeshOptions, ", "", "lib/three.MeshOptions is gone"],
      ["set yaw(yaw: number);", "", "OrbitCamera.yaw is now read-only"],
      ["turn(yaw: number, pitch?: number)", "turn(yaw: number)", "OrbitCamera.turn(pitch) is gone"],
      [' | "crushed"', "", 'World.drainEvents()[type: "crushed"] is gone', 'CharacterEvent[type: "crushed"] is gone'],
      ['"webgpu" | "webgl"', '"webgpu"', 'PlaygroundState.backend is no longer ever "webgl"'],
      ["constructor(data?", "private constructor(data?", "new lib/dynamics.Rig can no longer be called"],
      ['"surefoot-playground":', '"surefoot-view":', "HTMLElementTagNameMap.surefoot-playground is gone"],
    ];
    expectBreaks(typescriptBreaks(before, edit(before, edits)), edits);
  });

  test("an input that narrows and an output that widens are named", () => {
    const edits = [
      ["source: string | URL |", "source: string |", "SurefootPlayground.load(source) no longer accepts URL"],
      ["pole?: Vec3Like;", "pole: Vec3Like;", "TwoBone.pole no longer accepts undefined"],
      ["jumpHeld?: boolean;", "jumpHeld?: boolean; rise: number;", "Input.rise is new, and required"],
      ["factor: number)", "factor: number, to: Vec3)", "OrbitCamera.zoom(to) is new, and required"],
      ["removeField(id: number)", "removeField(id: string)", "World.removeField(id) was number, and is string"],
      ["    collider: number;", "collider: number | null;", "Hit.collider may now be null"],
      ["planted: boolean;", "planted?: boolean;", "Leg.planted may now be undefined"],
      ["(dt: number) =>", "(dt?: number) =>", "World.advance(beforeStep)(dt) may now be undefined"],
      [
        "shareUrl(options?: {",
        "shareUrl(options?: { title: string;",
        "SurefootPlayground.shareUrl(options).title is new, and required",
      ],
      ["get ready(): Promise<void>;", "get ready(): any;", "SurefootPlayground.ready has lost its type, and is any"],
      [
        "positions<T extends NumberList>(out: T): T;",
        "",
        "World.positions(out) is gone",
        "World.positions() was T, and is Float64Array<ArrayBufferLike>",
      ],
      [
        "ankle: Object3D;",
        "ankle: AnimationClip;",
        "LegBones.ankle was Object3D<Object3DEventMap>, and is AnimationClip",
      ],
    ];
    expectBreaks(typescriptBreaks(before, edit(before, edits)), edits);
  });
});

describe("the manifests", () => {
  const before = released("package");

  test("additions pass", () => {
    expect(packageBreaks(before, `${before}npm export ./rapier\n`)).toEqual([]);
  });

  test("a lost feature, export or script fails the check by name", async () => {
    const lost = ["cargo feature parallel", "npm export ./three", "npm script start"];
    const after = edit(
      before,
      lost.map((line) => [`${line}\n`, ""]),
    );
    await expect(checkRelease({ package: after })).rejects.toThrow(
      lost.map((line) => `package: \`${line}\` is gone`).join("\n  "),
    );
  });
});
