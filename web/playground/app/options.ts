/** What an element's attributes, or the site's address, ask for. */

import type { Backend } from "../graphics/index.ts";
import type { Place } from "../project/library.ts";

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

/**
 * What a fragment opens: a built-in scenario, a link that the share feature must unpack, or something that this browser
 * has stored. An anchor, such as `#top`, is not the playground's and names nothing.
 */
export type Destination = { scenario: string } | { link: string } | { place: Place } | { anchor: string };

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
  // A tracker may add its query after the fragment.
  return fragment
    .replaceAll("&amp;", "&")
    .replace(/\?(?=[\w-]+=)/, "&")
    .replace(/([.,;:!?)\]>'"]|%(29|5D|3E|22|27|2E|2C))+$/i, "");
}

export function destinationOf(fragment: string): Destination {
  const parameters = new URLSearchParams(fragment);
  if (parameters.has("share")) return { link: fragment };
  for (const kind of ["project", "draft"] as const) {
    const id = parameters.get(kind);
    if (id !== null) return { place: { kind, id } };
  }
  const scenario = parameters.get("scenario");
  const others = [...parameters].filter(([name]) => name !== "scenario" && !VIEW_PARAMETERS.includes(name));
  if (scenario || others.length === 0) return { scenario: scenario || DEFAULT_SCENARIO };
  // What is left of a link that was cut short or altered in its first word.
  const isLink = others.some(
    ([name, value]) => ["share", "scenario"].some((word) => word.startsWith(name)) || /\/\w{11}\//.test(name + value),
  );
  return isLink ? { link: fragment } : { anchor: fragment };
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
