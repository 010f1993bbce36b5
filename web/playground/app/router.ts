/** Turns names, links, addresses and files into open scenes. Each method rejects with the sentence to show. */

import { loadBuiltIn, revisionOf, type Scenario } from "../../scenarios/index.ts";
import type { FeatureLoader } from "./features.ts";
import type { Host, Scene } from "./host.ts";
import { destinationOf, fragmentOf } from "./options.ts";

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

export class Router {
  #host: Host;
  #feature: FeatureLoader;
  /** Counts requests, so that a slow download gives way to whatever was asked for after it. */
  #turn = 0;
  #builtIn: Scene | undefined;

  constructor(host: Host, feature: FeatureLoader) {
    this.#host = host;
    this.#feature = feature;
  }

  /** Whether a scene is a built-in scenario as it ships, not one from a link, a file or the editor. */
  isBuiltIn(scene: Scene): boolean {
    return scene === this.#builtIn;
  }

  /** Opens a built-in scenario's name, a scenario, a share link, or the address of a scenario file. */
  async open(source: string | URL | Scenario): Promise<void> {
    const turn = ++this.#turn;
    if (source instanceof URL) return this.open(source.href);
    if (typeof source === "object" && source !== null) {
      return this.#host.open({ name: "custom", scenario: structuredClone(source) });
    }
    if (typeof source !== "string" || source.trim() === "") {
      throw new Error("load takes a scenario's name, a scenario or a link.");
    }
    const text = source.trim();
    if (SCENARIO_NAME.test(text)) return this.openBuiltIn(text);
    if (text.includes("#")) {
      const destination = destinationOf(fragmentOf(text));
      if ("scenario" in destination) return this.openBuiltIn(destination.scenario);
      const share = await this.#feature("share");
      if (turn === this.#turn) await share.openLink(destination.link);
      return;
    }
    const [bytes, share] = await Promise.all([fetchBytes(text, this.#host.signal), this.#feature("share")]);
    const name = new URL(text, document.baseURI).pathname.split("/").at(-1) ?? text;
    if (turn === this.#turn) await share.openFile(bytes, name);
  }

  /** A lone JSON file is a scenario. Anything else is a level or a rig, with its companions. */
  async openFiles(files: File[]): Promise<void> {
    const [first] = files;
    if (!first) throw new Error("There was no file to open.");
    this.#turn++;
    if (files.length === 1 && /\.json$/i.test(first.name)) {
      const [bytes, share] = await Promise.all([first.arrayBuffer(), this.#feature("share")]);
      await share.openFile(new Uint8Array(bytes), first.name);
    } else {
      await (await this.#feature("files")).load(files);
    }
  }

  /** With a `rig`, the character keeps that look in the new scenario. */
  async openBuiltIn(reference: string, rig?: Scenario["rig"]): Promise<void> {
    const turn = ++this.#turn;
    const scenario = { ...(await loadBuiltIn(reference)), ...(rig && { rig }) };
    if (turn !== this.#turn) return;
    this.#builtIn = { name: reference.split("@")[0], scenario, base: revisionOf(reference) };
    await this.#host.open(this.#builtIn);
  }
}
