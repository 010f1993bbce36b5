// Ways to work on projects and to read what they hold.

import { fromAlphanumeric, unseal } from "../../playground/share/envelope.ts";
import { unpack } from "../../playground/share/pack.ts";
import { rampsObj } from "../unit/share/ramps.ts";
import { expect } from "./harness.ts";

export const press = (within, name: string) => within.getByRole("button", { name, exact: true }).click();

/** Unlike the toolbar's button, this leaves an open panel open. */
export async function panelOf(playground, name: string) {
  const panel = playground.element.getByRole("region", { name: `${name} panel` });
  return (await panel.isVisible()) ? panel : playground.openPanel(name);
}

export async function tune(playground, label: string, value: number | string) {
  await panelOf(playground, "Tune");
  await playground.enter(label, value);
}

export async function add(playground, piece: string) {
  const panel = await panelOf(playground, "Edit");
  await press(panel, "Add");
  await press(panel, `Add ${piece}`);
}

export async function newScene(playground) {
  const panel = await panelOf(playground, "Edit");
  await panel.getByRole("combobox", { name: "Selected item" }).selectOption("");
  await press(panel, "New scene");
}

export function dropRamps(playground, name = "ramps.obj", bytes = rampsObj()) {
  const drop = (element, [name, text]) => element.loadFiles([new File([text], name)]);
  return playground.element.evaluate(drop, [name, new TextDecoder().decode(bytes)]);
}

export async function reload(playground) {
  await playground.page.reload();
  await playground.ready();
}

export async function projectRows(playground) {
  const panel = await panelOf(playground, "Open");
  await panel.locator("details:has(.projects)").evaluate((section) => (section.open = true));
  return panel.getByRole("list", { name: "Projects" }).getByRole("listitem");
}

/** The open scene as tuned, read from a link to it. It must not be an edit of a built-in scenario. */
export async function sceneOf(playground) {
  const link = await playground.element.evaluate((element) => element.shareUrl());
  const { document, meshes } = unpack(fromAlphanumeric(unseal(link.split("#share=")[1]).split("/")[1]));
  const [scenario] = document.patch;
  const xs = [...(meshes.get("level-aligning")?.positions ?? [])].filter((_, at) => at % 3 === 0);
  return {
    ...scenario,
    speed: scenario.settings?.speed,
    names: scenario.pieces.filter(({ shape }) => !shape.mesh).map(({ name }) => name),
    tags: [xs.some((x) => x > 12) && "east", xs.some((x) => x < -12) && "west"].filter(Boolean),
  };
}

export const expectScene = (playground, expected, message?: string) =>
  expect.poll(() => sceneOf(playground), { message, intervals: [20, 100] }).toMatchObject(expected);
