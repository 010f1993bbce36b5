/** The parts of the playground that are downloaded on first use. */

import type { EditorFeature, FilesFeature, Host, ShareFeature } from "./host.ts";

interface Features {
  files: FilesFeature;
  editor: EditorFeature;
  share: ShareFeature;
}

type Imports = { [Name in keyof Features]: () => Promise<{ create(host: Host): Features[Name] }> };

const IMPORTS: Imports = {
  files: () => import("../files/index.ts"),
  editor: () => import("../editor/index.ts"),
  share: () => import("../share/index.ts"),
};

export type FeatureLoader = <Name extends keyof Features>(name: Name) => Promise<Features[Name]>;

/** Makes each feature once for a host. A failed download is tried again at the next use. */
export function featureLoader(host: Host): FeatureLoader {
  const made: Partial<Features> = {};
  return async (name) => {
    const { create } = await download(IMPORTS[name]);
    host.signal.throwIfAborted();
    const feature = made[name] ?? create(host);
    made[name] = feature;
    return feature;
  };
}

/** Runs a dynamic import, and words its failure for a user. */
export async function download<Module>(load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    throw new Error("A part of the playground could not be downloaded. Check the connection and reload.", { cause });
  }
}
