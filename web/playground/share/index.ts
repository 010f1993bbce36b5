/** Links and scenario files: reads them, and makes them of the playground as it is. */

import { loadBuiltIn, revisionOf } from "../../scenarios/index.ts";
import type { Host, ShareFeature } from "../app/host.ts";
import type { Work } from "../project/work.ts";
import { capture, finishSeek } from "./capture.ts";
import { showDialog } from "./dialog.ts";
import { readFile } from "./file.ts";
import { LINK_PARAMETER, nameOf, readLink, writeLink } from "./link.ts";
import { altered, cutShort } from "./link-errors.ts";

/** What a fragment holds. Parameters that are not ours, such as a tracker's, are passed over. */
export async function readFragment(fragment: string): Promise<Work> {
  const parameters = new URLSearchParams(fragment);
  const [link, builtIn] = [LINK_PARAMETER, "scenario"].map((name) => parameters.get(name));
  if (link !== null) return readLink(link);
  if (!builtIn) throw [LINK_PARAMETER, "scenario"].some((name) => name.startsWith(fragment)) ? cutShort() : altered();
  return { scene: { name: nameOf(builtIn), scenario: await loadBuiltIn(builtIn), base: revisionOf(builtIn) } };
}

export function create(host: Host): ShareFeature {
  return {
    readLink: readFragment,
    readFile: (bytes, name) => readFile(bytes, name, host.engine),

    async url(options) {
      await finishSeek(host);
      const shared = capture(host, options?.recording ? "moment" : "scene", host.project.tick);
      return `${host.siteUrl}#${await writeLink(shared)}`;
    },

    showDialog: (page, copied) => showDialog(host, page, copied),
  };
}
