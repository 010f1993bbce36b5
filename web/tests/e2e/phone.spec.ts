// The page at 375 x 667, worked by fingers alone.

import { distance, expect, FLOOR, test } from "./harness.ts";

test.use({ viewport: { width: 375, height: 667 }, deviceScaleFactor: 0.5, hasTouch: true, isMobile: true });

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

test("the stick, a look, a pinch and the buttons work, several at once", async ({ playground, page }) => {
  await playground.open();
  await playground.load({ ...FLOOR, actions: [{ key: "KeyG", label: "Flip gravity", effect: "flipGravity" }] });
  const session = await page.context().newCDPSession(page);
  const touch = async (type, ...points) => {
    await session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map((point, id) => ({ ...point, id })),
    });
    await playground.frames();
  };

  const stick = await centre(playground.element.locator(".stick"));
  const pushed = { x: stick.x, y: stick.y - 50 };
  await touch("touchStart", stick);
  await touch("touchMove", pushed);
  expect(distance((await playground.step(30)).character.velocity, [0, 0, -4])).toBeLessThan(0.1);

  await touch("touchStart", pushed, await centre(playground.element.getByRole("button", { name: "Jump" })));
  const jumping = (await playground.step(10)).character;
  expect(jumping.position[1]).toBeGreaterThan(0.5);
  expect(jumping.velocity[2]).toBeLessThan(-3.9);
  await touch("touchCancel");
  expect((await playground.step(120)).character.velocity).toEqual([0, 0, 0]);

  await touch("touchStart", { x: 60, y: 300 });
  await touch("touchMove", { x: 284, y: 300 });
  await touch("touchEnd");
  const turned = await playground.step();
  expect(turned.camera.position[0] - turned.character.position[0], "a swipe right looks along +x").toBeLessThan(-4);

  const reach = ({ camera, character }) => distance(camera.position, character.position);
  await touch("touchStart", { x: 60, y: 300 }, { x: 320, y: 300 });
  await touch("touchMove", { x: 130, y: 300 }, { x: 250, y: 300 });
  await touch("touchEnd");
  expect(reach(await playground.step(120))).toBeGreaterThan(reach(turned) * 1.7);

  await playground.element.getByRole("button", { name: "Flip gravity" }).tap();
  expect((await playground.step(90)).character.up[1]).toBeLessThan(-0.99);
});

test("every control is on the screen, uncovered and big enough for a finger", async ({ playground }) => {
  const faults = () =>
    playground.element.evaluate(({ shadowRoot }) =>
      [...shadowRoot.querySelectorAll(":is(.top, .bottom, .titlebar) :is(button, select, input)")]
        .filter((control) => control.checkVisibility())
        .filter((control) => {
          const { left, top, right, bottom, width, height } = control.getBoundingClientRect();
          const onTop = control.contains(shadowRoot.elementFromPoint(left + width / 2, top + height / 2));
          return !onTop || left < 0 || top < 0 || right > 375 || bottom > 667 || Math.min(width, height) < 24;
        })
        .map((control) => control.ariaLabel ?? control.textContent),
    );
  await playground.open("scenario=tilt-world");
  expect(await faults()).toEqual([]);
  await playground.load("gravity-flip");
  expect(await faults()).toEqual([]);
  const slider = await playground.element.getByRole("slider", { name: "Timeline" }).boundingBox();
  expect(slider.width, "long enough to scrub with").toBeGreaterThan(375 / 3);

  await playground.element.getByRole("button", { name: "Tune" }).tap();
  await playground.enter("Speed", 2);
  expect(await faults()).toEqual([]);
  const picture = await playground.element.locator("canvas").first().boundingBox();
  const sheet = await playground.element.getByRole("region", { name: "Tune panel" }).boundingBox();
  expect(picture.y + picture.height, "the picture stays in view above the sheet").toBeLessThanOrEqual(sheet.y + 1);
  expect((await playground.hold(["KeyW"], 30)).character.velocity[2]).toBeCloseTo(-2, 2);
});
