/** Links and scenario files: opens them, and makes them of the playground as it is. */

import { loadBuiltIn, revisionOf } from "../../scenarios/index.ts";
import type { Host, Scene, ShareFeature } from "../app/host.ts";
import { messageOf } from "../ui/dom.ts";
import { capture } from "./capture.ts";
import { showDialog } from "./dialog.ts";
import { Autosave, DRAFT_PARAMETER, loadDraft } from "./drafts.ts";
import { readFile } from "./file.ts";
import { LINK_PARAMETER, nameOf, readLink, type Shared, writeLink } from "./link.ts";
import { altered, cutShort } from "./link-errors.ts";

/** What a fragment holds. Parameters that are not ours, such as a tracker's, are passed over. */
export async function readFragment(fragment: string): Promise<Shared> {
  const parameters = new URLSearchParams(fragment);
  const [link, draft, builtIn] = [LINK_PARAMETER, DRAFT_PARAMETER, "scenario"].map((name) => parameters.get(name));
  if (link !== null) return readLink(link);
  if (draft !== null) return { scene: await loadDraft(draft) };
  if (!builtIn) throw [LINK_PARAMETER, "scenario"].some((name) => name.startsWith(fragment)) ? cutShort() : altered();
  return { scene: { name: nameOf(builtIn), scenario: await loadBuiltIn(builtIn), base: revisionOf(builtIn) } };
}

export function create(host: Host): ShareFeature {
  let turn = 0;
  host.on("open", () => turn++);
  let lastPick: { scene: Scene; autosave: Autosave } | undefined;

  return {
    async openLink(fragment) {
      const mine = ++turn;
      const { scene, recording, tick } = await readFragment(fragment);
      // While a built-in scenario was downloading, Back may have led elsewhere.
      if (mine !== turn) return;
      await host.open(scene, { recording, tick }).catch((cause: unknown) => {
        throw new Error(`This link cannot be opened: ${messageOf(cause)}`, { cause });
      });
    },

    async openFile(bytes, name) {
      try {
        const { scene, recording } = readFile(bytes, name, host.engine);
        await host.open(scene, { recording });
      } catch (cause) {
        throw new Error(`Cannot open ${name}: ${messageOf(cause)}`, { cause });
      }
      await new Autosave(host).save();
    },

    keepPick(before) {
      // Picks in a row share one draft, or a tour of the scenarios would push out the drafts that hold work.
      const autosave = lastPick?.scene === before ? lastPick.autosave : new Autosave(host);
      lastPick = { scene: host.scene, autosave };
      return autosave.save();
    },

    async url(options) {
      return `${host.siteUrl}#${await writeLink(capture(host, Boolean(options?.recording)))}`;
    },

    showDialog: (page) => showDialog(host, page),
  };
}
