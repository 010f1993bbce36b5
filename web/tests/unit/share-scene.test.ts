import { describe, expect, test } from "vitest";
import { startOf, tuningOf } from "../../playground/project/tuning.ts";
import { capture } from "../../playground/share/capture.ts";
import { fileNameOf, readFile, writeFile } from "../../playground/share/file.ts";
import { readFragment } from "../../playground/share/index.ts";
import { writeLink } from "../../playground/share/link.ts";
import { bytesOf } from "../../playground/share/pack.ts";
import { trimmedLink } from "../../playground/share/trim.ts";
import { BUILT_IN } from "../../scenarios/index.ts";
import { engine, open, play, stateOf } from "./share/fake-host.ts";
import { roughGround } from "./share/scenes.ts";

const SITE = "https://a-long-user-name.github.io/surefoot/#";
const encode = (text) => new TextEncoder().encode(text);

const builtIn = await Promise.all(BUILT_IN.map(({ name }) => readFragment(`scenario=${name}`)));
const scenes = builtIn.map(({ scene }) => scene);

function tune(host) {
  const settings = { speed: 6.5, jumpSpeed: 7.2, stepHeight: 0.45, maxSlopeDegrees: 52.5, acceleration: "Infinity" };
  for (const [name, value] of Object.entries(settings)) host.simulation.setSetting(name, JSON.stringify(value));
  host.simulation.setGravityStrength(14.3);
  if (host.scene.scenario.crowd) host.simulation.setCrowd(3);
  return host;
}

describe.each(scenes)("$name", (scene) => {
  test("tuned, is a link of under 300 characters that opens tuned", async ({ annotate }) => {
    const host = tune(open({ scene }));
    const fragment = await writeLink(capture(host, "scene"));
    await annotate(`${(SITE + fragment).length} characters`);
    expect((SITE + fragment).length).toBeLessThan(300);
    expect(tuningOf(open(await readFragment(fragment)).simulation)).toEqual(tuningOf(host.simulation));
  });

  test("with 30 s of play, is a link of under 2,000 characters that opens on the same hash", async ({ annotate }) => {
    const host = tune(open({ scene }));
    play(host, 30);
    const fragment = await writeLink(capture(host, "moment"));
    await annotate(`${(SITE + fragment).length} characters`);
    expect((SITE + fragment).length).toBeLessThan(2000);
    expect(stateOf(open(await readFragment(fragment)))).toEqual(stateOf(host));
  });
});

describe("tuning", () => {
  const characters = [{ settings: { speed: 1 } }, { position: [3, 0, 0], settings: { speed: 2 } }];
  const scene = { name: "pair", scenario: { version: 1, characters, settings: { braking: 5 } } };

  test("reaches a first character that has its own value, and can unset a setting", () => {
    const host = tune(open({ scene }));
    host.simulation.setSetting("braking", "null");
    const { scenario } = capture(host, "scene").scene;
    expect(scenario.characters.map(({ settings }) => settings.speed)).toEqual([6.5, 2]);
    expect(startOf(engine, scenario).tuning).toEqual(tuningOf(host.simulation));
  });
});

describe("a dropped level", () => {
  const scenario = { version: 1, pieces: [{ shape: { mesh: "level" } }], rig: { name: "fox.glb", data: "Z2xURg==" } };
  const meshes = new Map([["level", roughGround(200, 1)]]);
  const host = tune(open({ scene: { name: "Old town/2.glb", scenario, meshes } }));
  play(host, 8, { mouse: true });

  test("is saved to a file with its rig and run, and opens on the same hash", () => {
    const shared = capture(host, "moment");
    const read = readFile(encode(writeFile(shared)), fileNameOf(shared.scene), engine);
    expect(read.scene).toMatchObject({ name: "Old-town-2", scenario });
    for (const array of ["positions", "indices"]) {
      expect(Buffer.compare(...[read.scene.meshes, meshes].map((each) => bytesOf(each.get("level")[array])))).toBe(0);
    }
    expect(stateOf(open({ ...read, tick: shared.tick }))).toEqual(stateOf(host));
  });

  test("cut down for a link, gives the same run", async () => {
    const { fragment } = await trimmedLink(capture(host, "moment"), host.simulation.path(0, 480, 1), 1.8);
    const opened = open(await readFragment(fragment));
    expect(opened.scene.meshes.get("level").indices.length).toBeLessThan(meshes.get("level").indices.length / 5);
    expect(opened.simulation.partedAt).toBeUndefined();
    expect(stateOf(opened).position).toEqual(stateOf(host).position.map((value) => expect.closeTo(value, 2)));
  });
});

describe("a scenario file", () => {
  const scenario = { version: 1, title: "Café 地", pieces: [{ shape: { sphere: { radius: 1 } } }] };
  const text = JSON.stringify(scenario, null, 2);
  const read = (bytes) => readFile(bytes, "a.json", engine).scene.scenario;

  test.each([
    ["a BOM", encode(`\ufeff${text}`)],
    ["CRLF", encode(text.replaceAll("\n", "\r\n"))],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["UTF-16 and no BOM", Buffer.from(text, "utf16le")],
  ])("may have %s", (_, bytes) => expect(read(bytes)).toEqual(scenario));

  test.each([
    [text.replace("radius", "raduis"), /pieces\[0\]\.shape\.sphere.*unknown field `raduis`/],
    [text.replace('"radius": 1', '"radius": "1"'), /pieces\[0\]\.shape\.sphere\.radius: /],
    [text.replace('"version": 1', '"version": 99, "wind": 3'), /newer version/],
    [text.slice(0, -20), /line \d+/],
    [" \n", /empty/],
    [`{"version":1,"$schema":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, /limit/],
  ])("is refused with its cause (%#)", (bad, message) => expect(() => read(encode(bad))).toThrow(message));
});
