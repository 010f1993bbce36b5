// Nothing of the interface lies over the character, in any scenario or panel, at any usual size.

import { readdirSync, readFileSync } from "node:fs";
import { Quaternion, Vector3 } from "three";
import { rampsObj } from "../unit/share/ramps.ts";
import { expect, test } from "./harness.ts";
import { dropRamps } from "./project-helpers.ts";

const FOLDER = new URL("../../scenarios/built-in/", import.meta.url);
/** The newest revision of each scenario, by its name. */
const SCENARIOS = new Map(
  readdirSync(FOLDER)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((file) => [file.split(".")[0], JSON.parse(readFileSync(new URL(file, FOLDER), "utf8"))]),
);
const SIZES = [
  { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true },
  { viewport: { width: 800, height: 500 } },
  { viewport: { width: 1280, height: 720 } },
];
const [HEIGHT, RADIUS] = [1.8, 0.3];
/** Pixels by which a thing may reach into the box, whose corners are empty. */
const GRAZE = 3;

/** The box on screen around the character's capsule. */
function boxOf({ camera, character }, degrees, view) {
  const toCamera = new Quaternion(...camera.rotation).invert();
  const ends = [0, HEIGHT].map((height) => {
    const point = new Vector3(...character.position).addScaledVector(new Vector3(...character.up), height);
    const { x, y, z } = point.sub(new Vector3(...camera.position)).applyQuaternion(toCamera);
    const scale = view.height / 2 / (-z * Math.tan((degrees * Math.PI) / 360));
    return { x: view.x + view.width / 2 + x * scale, y: view.y + view.height / 2 - y * scale, radius: RADIUS * scale };
  });
  const [feet, head] = ends;
  return { left: head.x - head.radius, right: head.x + head.radius, top: head.y, bottom: feet.y };
}

/** The class or text of each thing that lies over the character. */
async function covering(playground, scenario) {
  const { state, view, things } = await playground.element.evaluate((element) => {
    const all = [...element.shadowRoot.querySelectorAll(".card, .hint, .stick, .pad, .labels > *")];
    return {
      state: element.state,
      view: element.shadowRoot.querySelector(".stage").getBoundingClientRect().toJSON(),
      things: all.map((each) => ({
        name: each.className || each.textContent,
        ...each.getBoundingClientRect().toJSON(),
      })),
    };
  });
  const box = boxOf(state, scenario.camera?.fieldOfViewDegrees ?? 55, view);
  expect(box.bottom - box.top, "the character is in the picture").toBeGreaterThan(20);
  return things
    .filter(({ left, right }) => left < box.right - GRAZE && right > box.left + GRAZE)
    .filter(({ top, bottom }) => top < box.bottom - GRAZE && bottom > box.top + GRAZE)
    .map(({ name }) => name);
}

for (const size of SIZES) {
  test.describe(() => {
    test.use({ ...size, deviceScaleFactor: 0.1, reducedMotion: "reduce" });

    test(`nothing covers the character at ${size.viewport.width} × ${size.viewport.height}`, async ({ playground }) => {
      await playground.open("scenario=tilt-world");
      const check = (name, what) => expect.poll(() => covering(playground, SCENARIOS.get(name)), what).toEqual([]);
      for (const [name, { show = [], crowd }] of SCENARIOS) {
        await playground.load(name);
        await playground.step(10);
        await check(name, name);
        if (!crowd && !show.includes("footing") && !show.includes("lanes")) continue;
        await playground.element.locator(".extras > .card").evaluate((card) => card.toggleAttribute("open", true));
        await check(name, `the card of ${name}`);
      }
      // Its camera is the closest, so its character is the largest.
      await playground.load("stepping-stones");
      await playground.step(10);
      for (const panel of ["Tune", "Camera", "Solver", "Edit", "Open"]) {
        await playground.openPanel(panel);
        await check("stepping-stones", panel);
      }
      // A level in centimetres with Z up gets the longest offer to mend it.
      await dropRamps(
        playground,
        "ramps.obj",
        rampsObj(([x, y, z]) => [100 * x, -100 * z, 100 * y]),
      );
      await playground.step(10);
      await playground.element.getByRole("button", { name: "Keep the level as it is" }).click({ trial: true });
      await expect.poll(() => covering(playground, {}), "the offer").toEqual([]);
    });
  });
}
