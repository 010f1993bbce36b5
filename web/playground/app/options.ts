/** What an element's attributes, or the site's address, ask for. */

import type { Backend } from "../graphics/index.ts";

export const DEFAULT_SCENARIO = "gravity-flip";

/** The parts of the interface that `controls` can list. */
export const PARTS = [
  "picker",
  "caption",
  "hints",
  "readouts",
  "timeline",
  "tune",
  "camera",
  "solver",
  "files",
  "edit",
  "share",
  "fullscreen",
] as const;

export type Part = (typeof PARTS)[number];

const EMBED_PARTS: readonly Part[] = ["caption", "hints", "readouts", "fullscreen"];

/** Parameters on how to show a scene. They stay in the address when the scene changes. */
const VIEW_PARAMETERS = ["embed", "backend", "controls", "loop"];

export interface ViewOptions {
  parts: ReadonlySet<Part>;
  backend: Backend | undefined;
  loop: boolean;
}

/** What a fragment opens: a built-in scenario, or a link that the share feature must unpack. */
export type Destination = { scenario: string } | { link: string };

function isOn(value: string | null): boolean {
  return value !== null && value !== "0" && value !== "false";
}

/** Reads options through `get`, which gives an attribute or a parameter by its name. */
export function viewOptions(get: (name: string) => string | null, embedded: boolean): ViewOptions {
  const listed = get("controls")
    ?.trim()
    .toLowerCase()
    .split(/[\s,]+/);
  const defaults = embedded || isOn(get("embed")) ? EMBED_PARTS : PARTS;
  // A bare `controls`, as on a video, shows them all.
  const all = listed?.includes("all") || listed?.join() === "";
  const parts = listed ? PARTS.filter((part) => all || listed.includes(part)) : defaults;
  return { parts: new Set(parts), backend: get("backend") === "webgl" ? "webgl" : undefined, loop: isOn(get("loop")) };
}

/** The part of an address after its `#`, mended of what chat and Markdown do to links. */
export function fragmentOf(address: string): string {
  const start = address.indexOf("#");
  let fragment = start < 0 ? "" : address.slice(start + 1).trim();
  // With no equals sign left, the whole fragment was percent-encoded, perhaps more than once.
  while (!fragment.includes("=") && /%(25)*3D/i.test(fragment)) {
    fragment = fragment.replace(/%([2-7][0-9A-F])/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
  }
  return fragment.replaceAll("&amp;", "&").replace(/([.,;:!?)\]>'"]|%(29|5D|3E|22|27|2E|2C))+$/i, "");
}

export function destinationOf(fragment: string): Destination {
  const parameters = new URLSearchParams(fragment);
  const isLink = [...parameters.keys()].some((name) => name !== "scenario" && !VIEW_PARAMETERS.includes(name));
  return isLink ? { link: fragment } : { scenario: parameters.get("scenario") || DEFAULT_SCENARIO };
}

/** A new fragment, with the view parameters of the present one. */
export function withViewParameters(fragment: string, present: string): string {
  const nameOf = (pair: string): string => pair.split("=")[0] ?? "";
  const pairs = fragment.split("&").filter(Boolean);
  const names = pairs.map(nameOf);
  const kept = present
    .split("&")
    .filter((pair) => VIEW_PARAMETERS.includes(nameOf(pair)) && !names.includes(nameOf(pair)));
  return [...pairs, ...kept].join("&");
}
