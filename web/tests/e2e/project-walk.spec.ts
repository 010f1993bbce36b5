// A seeded random walk through all that can be done to projects, beside a plain model of what each should then hold.
// WALK_SEED and WALK_STEPS give another walk.

import { expect, FLOOR, test } from "./harness.ts";
import { add, dropRamps, expectScene, newScene, panelOf, press, projectRows, reload, tune } from "./project-helpers.ts";

const SEED = Number(process.env.WALK_SEED ?? 1);
const STEPS = Number(process.env.WALK_STEPS ?? 36);

test.use({ viewport: { width: 640, height: 500 }, deviceScaleFactor: 0.25 });

test(`a random walk never loses a change that was not undone (seed ${SEED})`, async ({ playground, page }) => {
  let state = SEED;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const idNow = () => /project=(\w+)/.exec(page.url())?.[1];
  const expectTick = (tick, message) => expect.poll(async () => (await playground.state()).tick, message).toBe(tick);
  const projects = new Map();
  let [open, undo, redo, depth] = [{}, [], [], 0];

  function show(project) {
    open = project;
    projects.set(project.id, project);
  }
  /** Any change but one of tuning begins a new run. */
  function change(fields, keepsRun = false) {
    [undo, redo] = [[...undo, { project: open, keepsRun }], []];
    show({ ...open, ...fields, tick: keepsRun ? open.tick : 0 });
  }
  async function begin(action, content) {
    await action();
    await expect.poll(idNow).not.toBe(open.id);
    change({ id: idNow(), holds: { speed: open.holds?.speed, tags: [], ...content } });
    depth++;
  }
  async function travel(name, from, to) {
    await press(await panelOf(playground, "Tune"), name);
    const { project, keepsRun } = from.pop();
    if (project.id !== open.id) depth++;
    to.push({ project: open, keepsRun });
    show(keepsRun ? { ...project, tick: open.tick } : project);
  }

  // Each gives false where it cannot be done now.
  const moves = {
    async edit() {
      await add(playground, "box");
      change({ holds: { ...open.holds, names: [...open.holds.names, "Box"] } });
    },
    drop: (step) => begin(() => dropRamps(playground, `${step}.obj`), { title: `${step}.obj`, names: [] }),
    async tag() {
      if (!open.holds.title.endsWith(".obj")) return false;
      const ramp = ["east", "west"][below(2)];
      await (await panelOf(playground, "Open")).getByRole("switch", { name: ramp }).click();
      const tags = ["east", "west"].filter((each) => open.holds.tags.includes(each) !== (each === ramp));
      change({ holds: { ...open.holds, tags } });
    },
    async tune(step) {
      await tune(playground, "Speed", 5 + step / 4);
      change({ holds: { ...open.holds, speed: 5 + step / 4 } }, true);
    },
    async play() {
      await playground.element.evaluate((element) => element.focus());
      await playground.hold(["Space"], 10);
      show({ ...open, tick: open.tick + 10 });
    },
    undo: () => undo.length > 0 && travel("Undo", undo, redo),
    redo: () => redo.length > 0 && travel("Redo", redo, undo),
    newScene: () => begin(() => newScene(playground), { title: "New scene", names: ["Floor"] }),
    async reload() {
      await reload(playground);
      [undo, redo] = [[], []];
    },
    async back() {
      if (depth < 2) return false;
      await page.goBack();
      [open, undo, redo, depth] = [projects.get(idNow()), [], [], depth - 1];
    },
  };

  await playground.open();
  await playground.load(FLOOR);
  await moves.drop("first");
  undo = [];
  const weighted = [...Object.keys(moves), "edit", "tag", "tag", "tune", "play", "undo", "undo", "redo", "redo"];
  const walked = [];
  while (walked.length < STEPS || new Set(walked).size < Object.keys(moves).length) {
    const move = weighted[below(weighted.length)];
    if ((await moves[move](walked.length)) === false) continue;
    walked.push(move);
    await expectScene(playground, open.holds, walked.join(" "));
    await expect.poll(idNow).toBe(open.id);
    await expectTick(open.tick, walked.join(" "));
  }

  await reload(playground);
  const rows = await projectRows(playground);
  await expect(rows).toHaveCount(projects.size);
  for (const { id, holds, tick } of projects.values()) {
    await page.evaluate((id) => location.assign(`#project=${id}`), id);
    await expect(rows.and(page.locator(`[data-id="${id}"]`)).locator("[aria-current]")).toBeVisible();
    await expectScene(playground, holds, walked.join(" "));
    await expectTick(tick, walked.join(" "));
  }
});
