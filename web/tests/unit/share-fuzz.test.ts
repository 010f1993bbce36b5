import fc from "fast-check";
import { deflateSync, inflateSync } from "fflate";
import { expect } from "vitest";
import { fromAlphanumeric, seal, toAlphanumeric, unseal } from "../../playground/share/envelope.ts";
import { readFragment } from "../../playground/share/index.ts";
import { formatJson } from "../../playground/share/json.ts";
import { writeLink } from "../../playground/share/link.ts";
import { LinkError } from "../../playground/share/link-errors.ts";
import { applyPatch, makePatch } from "../../playground/share/patch.ts";
import { loadBuiltIn } from "../../scenarios/index.ts";
import { fuzzer } from "./fuzz.ts";
import { forged, noise, roughGround } from "./share/scenes.ts";

const fuzz = fuzzer(5);

const scenario = await loadBuiltIn("half-pipe@1");
scenario.pieces[2].position = [1, 2, 3];
scenario.pieces.splice(5, 1, { shape: { mesh: "level" } });
const scene = { name: "a", scenario, base: "half-pipe@1", meshes: new Map([["level", roughGround(2, 1)]]) };
const shared = { scene, recording: noise(40), tick: 9 };
const fragment = await writeLink(shared);
const [base, packed, run] = unseal(fragment.slice("share=".length)).split("/");

/** Up to four places at which some items are taken out and others put in. */
const splices = (item) =>
  fc.array(fc.tuple(fc.nat(5000), fc.nat(3), fc.array(item, { maxLength: 3 })), { minLength: 1, maxLength: 4 });

function spliced(items, changes) {
  const result = [...items];
  for (const [at, count, others] of changes) result.splice(at % (result.length + 1), count, ...others);
  return result;
}

/** What the link holds, or nothing if it is refused in the decoder's own words. */
async function decoded(text) {
  const result = await readFragment(text).catch((error) => expect(error).toBeInstanceOf(LinkError) && undefined);
  if (result) expect(JSON.stringify(result.scene.scenario)).toMatch(/^\{/);
  return result;
}

fuzz(
  "a damaged link is refused, or gives exactly what was sent",
  splices(fc.string({ unit: "binary-ascii" })),
  async (changes) => {
    const result = await decoded(spliced(fragment, changes).join(""));
    if (result) expect(result).toEqual(shared);
  },
);

fuzz(
  "damage under a good seal is refused in words",
  fc.tuple(fc.boolean(), splices(fc.nat(255))),
  async ([inner, changes]) => {
    const damage = (bytes) => Uint8Array.from(spliced(bytes, changes));
    const bytes = fromAlphanumeric(packed);
    const damaged = inner ? deflateSync(damage(inflateSync(bytes))) : damage(bytes);
    await decoded(`share=${seal([base, toAlphanumeric(damaged), run].join("/"))}`);
  },
);

const keys = fc.constantFrom("pieces", "items", "settings", "shape", "position", "__proto__", "length", "title");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 5 },
    fc.oneof(fc.nat(14), fc.constantFrom(-1, 0.5, 1e300, null, true, "", "a")),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(keys, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const documents = fc.record({ patch: value, name: value, tick: value, meshes: value }, { requiredKeys: ["patch"] });

fuzz("any document is refused in words, or read", documents, async (document) => {
  await decoded(forged(JSON.stringify(document), base));
});

fuzz(
  "a patch turns its base into what it was made for",
  fc.tuple(fc.array(value), splices(value)),
  ([list, changes]) => {
    const [before, after] = [{ list }, { list: spliced(list, changes) }];
    const patch = JSON.parse(JSON.stringify(makePatch(before, after)));
    expect(applyPatch(before, patch)).toEqual(after);
  },
);

fuzz("formatted JSON and letters read back", fc.tuple(value, fc.nat(80), fc.uint8Array()), ([json, width, bytes]) => {
  expect(JSON.stringify(JSON.parse(formatJson(json, width)))).toBe(JSON.stringify(json));
  expect(fromAlphanumeric(toAlphanumeric(bytes))).toEqual(bytes);
});
