/** Turns names, links, addresses and files into open projects. Each method rejects with the sentence to show. */

import { loadBuiltIn, revisionOf, type Scenario } from "../../scenarios/index.ts";
import type { Place } from "../project/library.ts";
import type { Work } from "../project/work.ts";
import { messageOf } from "../ui/dom.ts";
import type { FeatureLoader } from "./features.ts";
import type { Host, Scene } from "./host.ts";
import { DEFAULT_SCENARIO, type Destination, destinationOf, fragmentOf } from "./options.ts";

export interface RouterHost extends Host {
  readonly feature: FeatureLoader;
  /** Whether a link's run is played over and over. */
  readonly loops: boolean;
  /** Pauses where a run opens, and sees that the visitor has a way on. */
  holdMoment(): void;
  /** Writes the page's fragment without opening it, keeping `embed` and `backend`. Idle in an embed. */
  setFragment(fragment: string, history: "push" | "replace"): void;
}

/** A name such as `half-pipe` or `half-pipe@1`, as against an address. */
const SCENARIO_NAME = /^[\w-]+(@\d+)?$/;

async function fetchBytes(address: string, signal: AbortSignal): Promise<Uint8Array> {
  const response = await fetch(address, { signal }).catch((cause: unknown) => {
    const reason = "Its server must allow this origin, and so must this page's connect-src.";
    throw new Error(`${address} could not be fetched. ${reason}`, { cause });
  });
  if (!response.ok) throw new Error(`${address} could not be fetched: the server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

async function builtInScene(reference: string): Promise<Scene> {
  return { name: reference.split("@")[0], scenario: await loadBuiltIn(reference), base: revisionOf(reference) };
}

/** Puts `prefix` before the reason for a failure. */
async function explaining(prefix: string, action: () => Promise<void>): Promise<void> {
  await action().catch((cause: unknown) => {
    throw new Error(`${prefix}: ${messageOf(cause)}`, { cause });
  });
}

export class Router {
  #host: RouterHost;
  /** Counts requests, so that a slow download gives way to whatever was asked for after it. */
  #turn = 0;
  #builtIn: Scene | undefined;

  constructor(host: RouterHost) {
    this.#host = host;
  }

  /** Whether the scene is a built-in scenario as it ships: not tuned or edited, nor one from a link or a file. */
  get showsBuiltIn(): boolean {
    return this.#host.scene === this.#builtIn && this.#host.project.pristine;
  }

  /** Opens a built-in scenario's name, a scenario, a share link, or the address of a scenario file. */
  async open(source: string | URL | Scenario): Promise<void> {
    const turn = ++this.#turn;
    const { project, feature, signal } = this.#host;
    if (source instanceof URL) return this.open(source.href);
    if (typeof source === "object" && source !== null) {
      return project.visit({ scene: { name: "custom", scenario: structuredClone(source) } });
    }
    if (typeof source !== "string" || source.trim() === "") {
      throw new Error("load takes a scenario's name, a scenario or a link.");
    }
    const text = source.trim();
    if (SCENARIO_NAME.test(text)) return this.#follow({ scenario: text }, turn);
    if (text.includes("#")) return this.#follow(destinationOf(fragmentOf(text)), turn);
    const [bytes, share] = await Promise.all([fetchBytes(text, signal), feature("share")]);
    const name = new URL(text, document.baseURI).pathname.split("/").at(-1) ?? text;
    if (turn === this.#turn)
      await explaining(`Cannot open ${name}`, async () => project.visit(share.readFile(bytes, name)));
  }

  /** A lone JSON file is a scenario. Anything else is a level or a rig, with its companions. */
  async openFiles(files: File[]): Promise<void> {
    const [first] = files;
    const { project, feature } = this.#host;
    if (!first) throw new Error("There was no file to open.");
    this.#turn++;
    if (files.length > 1 || !/\.json$/i.test(first.name)) return (await feature("files")).load(files);
    const [bytes, share] = await Promise.all([first.arrayBuffer(), feature("share")]);
    await explaining(`Cannot open ${first.name}`, () =>
      project.begin(`Open ${first.name}`, () => ({ ...share.readFile(new Uint8Array(bytes), first.name), tuning: {} })),
    );
  }

  /** Opens a built-in scenario as the visitor's choice: it plays, and enters the page's history. A rig goes along. */
  async pick(name: string): Promise<void> {
    const host = this.#host;
    const turn = ++this.#turn;
    const scene = await builtInScene(name);
    if (turn !== this.#turn) return;
    const { rig } = host.scene.scenario;
    this.#builtIn = rig ? { ...scene, scenario: { ...scene.scenario, rig } } : scene;
    // A scenario's name alone would bring the mannequin back on a reload.
    const keeps = rig && host.project.saves;
    await (keeps ? host.project.visitWithRig(this.#builtIn) : host.project.visit({ scene: this.#builtIn }));
    host.play();
    if (!keeps && turn === this.#turn) host.setFragment(`scenario=${name}`, "push");
  }

  /** Opens one of the list of projects, as the visitor's choice. */
  async openStored(place: Place): Promise<void> {
    const turn = ++this.#turn;
    this.#host.play();
    await this.#host.project.reopen(place);
    if (turn === this.#turn) this.#host.setFragment(`${place.kind}=${place.id}`, "push");
  }

  /** The open project gives way to the scenario that it was made from. */
  async delete(place: Place): Promise<void> {
    const host = this.#host;
    if (place.id === host.project.id) {
      const scenario = host.scene.base?.split("@")[0] ?? DEFAULT_SCENARIO;
      await this.#follow({ scenario }, ++this.#turn);
      host.setFragment(`scenario=${scenario}`, "replace");
    }
    await host.project.delete(place);
  }

  async #follow(destination: Destination, turn: number): Promise<void> {
    const { project, scene, feature } = this.#host;
    if ("place" in destination) return project.reopen(destination.place);
    if ("anchor" in destination && scene.name !== "") return project.restoreAddress();
    if ("link" in destination) {
      const work = await (await feature("share")).readLink(destination.link);
      if (turn === this.#turn) await explaining("This link cannot be opened", () => this.#visitLink(work));
      return;
    }
    const builtIn = await builtInScene("scenario" in destination ? destination.scenario : DEFAULT_SCENARIO);
    if (turn !== this.#turn) return;
    this.#builtIn = builtIn;
    await project.visit({ scene: builtIn });
  }

  async #visitLink(work: Work): Promise<void> {
    const host = this.#host;
    // A loop has no use for the moment at which its link would open.
    const tick = host.loops ? undefined : work.tick;
    await host.project.visit({ ...work, tick });
    if (tick !== undefined && host.scene === work.scene) host.holdMoment();
  }
}
