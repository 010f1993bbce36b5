import { deflateSync } from "fflate";
import { describe, expect, test } from "vitest";
import { destinationOf, fragmentOf } from "../../playground/app/options.ts";
import { seal, toAlphanumeric } from "../../playground/share/envelope.ts";
import { readFragment } from "../../playground/share/index.ts";
import { writeLink } from "../../playground/share/link.ts";
import { elementSnippet, frameSnippet } from "../../playground/share/snippets.ts";
import { trimmedLink, trimmer } from "../../playground/share/trim.ts";
import { BUILT_IN, loadBuiltIn } from "../../scenarios/index.ts";
import { forged, noise, roughGround } from "./share/scenes.ts";

const SITE = "https://example.org/surefoot/";

/** Opens an address as the page does. */
function follow(address) {
  const destination = destinationOf(fragmentOf(address));
  return readFragment(destination.link ?? `scenario=${destination.scenario}`);
}

async function changed(name, change) {
  const scenario = await loadBuiltIn(`${name}@1`);
  change(scenario);
  return { name, scenario, base: `${name}@1`, meshes: new Map() };
}

const scene = await changed("half-pipe", (scenario) => Object.assign(scenario.settings, { speed: 7, stepHeight: 0.5 }));
const shared = { scene, recording: noise(90), tick: 123 };
const link = `${SITE}#${await writeLink(shared)}`;

test("a link gives back its scene, run and tick, and names its revision", async () => {
  expect(await follow(link)).toEqual(shared);
  expect(link).toMatch(/#share=1\/\w+\/half-pipe@1\/[A-Za-z0-9/]+$/);
});

test("an unchanged built-in scenario is only its revision", async () => {
  expect(await writeLink({ scene: await changed("planets", () => {}) })).toBe("scenario=planets@1");
});

test.each(BUILT_IN)("moving, deleting and copying pieces of $name keeps a link short", async ({ name }) => {
  const edited = await changed(name, ({ pieces }) => {
    pieces.at(-1).position = [1, 2.5, 3];
    pieces.splice(1, 1);
    pieces.unshift({ shape: { sphere: { radius: 2 } } });
  });
  const fragment = await writeLink({ scene: edited });
  expect((await readFragment(fragment)).scene).toEqual(edited);
  expect(fragment.length).toBeLessThan(270);
});

test("meshes come back bit for bit, under any name", async () => {
  const { positions, indices } = roughGround(12, 1);
  positions.set([-0, 1e-40, 3e38]);
  const meshes = new Map([
    ["__proto__", { positions, indices }],
    ["é 地", { positions: positions.subarray(3, 12), indices: new Uint32Array([2, 0, 2 ** 32 - 1]) }],
  ]);
  const own = { name: "town.glb", scenario: { version: 1, caption: "<b>\0 😀" }, meshes };
  expect((await readFragment(await writeLink({ scene: own }))).scene).toEqual(own);
});

describe("what chat and Markdown do", () => {
  const [start, fragment] = link.split("#");
  const tails = [".", ")", ").", "]", ">", ",", "!", '"', "'s", "**", "_", "`", "%29", "。", "”", "…", "|text>"];
  test.each(tails)("a trailing %s is passed over", async (tail) => {
    expect(await follow(link + tail)).toEqual(shared);
  });

  test.each([
    ["encoding the fragment", `${start}#${encodeURIComponent(fragment)}`],
    ["encoding it twice", `${start}#${encodeURIComponent(encodeURIComponent(fragment))}`],
    ["encoding only its signs, twice", link.replace("@", "%2540")],
    ["encoding every character", `${start}#${fragment.replace(/./g, (c) => `%${c.charCodeAt(0).toString(16)}`)}`],
    ["wrapping its lines", link.replace(/.{72}/g, "$&\r\n ")],
    ["wrapping, as an address bar takes it", link.replace(/.{72}/g, "$&%20")],
    ["invisible places to break", link.replace(/.{50}/g, "$&%E2%80%8B")],
    ["escaping its hyphen", link.replace("-", "\\-")],
    ["an HTML entity", `${link}&amp;embed=1`],
    ["a tracker's parameter", `${link}?utm_source=chat&utm_medium=x`],
  ])("%s changes nothing", async (_, address) => {
    expect(await follow(address)).toEqual(shared);
  });

  test("a built-in scenario's name survives a tracker's parameter", async () => {
    expect((await follow(`${SITE}#scenario=crates&utm_source=chat`)).scene.base).toBe("crates@1");
  });
});

describe("a bad link says what is wrong", () => {
  const first = link.indexOf("#") + 1;

  test("cut short at any place", async () => {
    for (let end = first + 1; end < link.length; end++) {
      await expect(follow(link.slice(0, end)), `${end}`).rejects.toThrow(/cut short/);
      if (end > first + 6) await expect(follow(`${link.slice(0, end)}…`), `${end}`).rejects.toThrow(/cut short/);
    }
  });

  test("altered at any place", async () => {
    for (let at = first; at < link.length; at++) {
      const address = link.slice(0, at) + (link[at] === "x" ? "y" : "x") + link.slice(at + 1);
      await expect(follow(address), `${at}`).rejects.toThrow(/altered/);
    }
  });

  test("from a newer version, of the link or of its scenario", async () => {
    await expect(follow(link.replace("share=1/", "share=2/"))).rejects.toThrow(/newer version.*format 2/);
    await expect(readFragment(forged("{}", "half-pipe@99"))).rejects.toThrow(/Revision 99 of half-pipe.*newer/);
  });

  test("past the limits on length, unpacked size and nesting", async () => {
    await expect(readFragment(`share=1/${"a".repeat(2e6)}`)).rejects.toThrow(/more than 1,000,000 characters/);
    const bomb = toAlphanumeric(deflateSync(new Uint8Array(40 * 2 ** 20), { level: 1 }));
    await expect(readFragment(`share=${seal(`own/${bomb}`)}`)).rejects.toThrow(/limit of 16 MB/);
    const deep = `{"patch":${"[".repeat(1e5)}${"]".repeat(1e5)}}`;
    await expect(readFragment(forged(deep))).rejects.toThrow(/nests deeper than the limit of 32/);
  });

  test.each([
    '{"patch":{"pieces":{"items":[[0,1e15]]}}}',
    '{"patch":{"pieces":{"items":[[0,1],[0,1]]}}}',
    '{"patch":{"title":{"a":[1]}}}',
    '{"patch":[7]}',
    '{"patch":{},"tick":-1}',
    '{"patch":{},"meshes":[["a",1e9,3]]}',
  ])("sealed nonsense: %s", async (json) => {
    await expect(readFragment(forged(json, "half-pipe@1"))).rejects.toThrow(/altered/);
  });

  test("a key named __proto__ is a key like any other", async () => {
    const { scene } = await readFragment(forged('{"patch":{"__proto__":[{"rig":1}]}}', "half-pipe@1"));
    expect(Object.keys(scene.scenario)).toContain("__proto__");
    expect(scene.scenario.rig).toBeUndefined();
  });
});

describe("a level that is too large", () => {
  const level = (piece) => ({
    name: "hills",
    scenario: { version: 1, pieces: [{ shape: { mesh: "level" }, ...piece }] },
    meshes: new Map([["level", roughGround(200, 1)]]),
  });
  const walk = (x) => Float32Array.from(Array.from({ length: 41 }, (_, step) => [x, 0, step - 20]).flat());
  const vertices = (scene) => {
    const { positions } = scene.meshes.get("level");
    return Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(3 * at, 3 * at + 3)]);
  };
  const range = (values) => [Math.min(...values), Math.max(...values)];
  const outermost = vertices(trimmer(level(), walk(500), 5)(3));
  const span = (scene, axis) => {
    const near = vertices(scene).filter((vertex) => !outermost.some((other) => other.join() === vertex.join()));
    return range(near.map((vertex) => vertex[axis]));
  };

  test("is refused, with the ways round", async () => {
    await expect(writeLink({ scene: level() })).rejects.toThrow(/too large for a link.*file/);
  });

  test("is cut to a link that keeps the ground about the path", async () => {
    const { fragment, reach } = await trimmedLink({ scene: level() }, walk(0), 1.8);
    const [least, most] = span((await readFragment(fragment)).scene, 0);
    expect(reach).toBeGreaterThan(2.7);
    for (const side of [-least, most]) expect(Math.abs(side - reach - 0.5)).toBeLessThan(0.6);
  });

  test("is cut where its piece puts it", () => {
    // A quarter turn to the left takes the mesh's +z to the world's +x. The path is 20 m, so 10 of its units, that way.
    const cut = trimmer(level({ position: [100, 0, 0], rotation: [0, 90, 0], scale: [2, 1, 2] }), walk(120), 5)(3);
    expect(span(cut, 2)).toEqual([8, 12]);
  });

  test("keeps its box, by six triangles at most", () => {
    const box = (points) => [0, 1, 2].map((axis) => range(points.map((point) => point[axis])));
    expect(outermost.length).toBeLessThanOrEqual(18);
    expect(box(outermost)).toEqual(box(vertices(level())));
  });

  test("keeps a moving piece whole", () => {
    const moving = trimmer(level({ motion: { path: [[500, 0, 0]] } }), walk(500), 5)(3);
    expect(span(moving, 0)).toEqual([-100, 100]);
  });
});

test("snippets keep a title as text, and name a built-in scenario plainly", () => {
  const embedding = {
    siteUrl: SITE,
    scriptUrl: `${SITE}element.js`,
    fragment: "scenario=crowd@1",
    title: '"><script>',
  };
  expect(frameSnippet({ ...embedding, loop: true })).toContain('title="&quot;&gt;&lt;script&gt;"');
  expect(frameSnippet({ ...embedding, loop: true })).toContain(`"${SITE}#scenario=crowd@1&amp;embed=1&amp;loop=1"`);
  expect(elementSnippet(embedding)).toContain('<surefoot-playground scenario="crowd@1">');
  expect(elementSnippet({ ...embedding, fragment: "share=1/a" })).toContain(`src="${SITE}#share=1/a"`);
});
