// Runs glTF-Transform, and the decoders that a file needs, on a document of accessors.

import { type Accessor, type JSONDocument, Logger, WebIO } from "@gltf-transform/core";
import { EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { SurefootError } from "../../error.ts";

export const DRACO = "KHR_draco_mesh_compression";
export const MESHOPT = "EXT_meshopt_compression";

async function load<T>(name: string, decoder: () => Promise<T>): Promise<T> {
  try {
    return await decoder();
  } catch (cause) {
    throw new SurefootError(`it needs the ${name} decoder, which did not load (${cause})`, { cause });
  }
}

/** The document's resources are all in hand, so the reader's own fetching never runs. */
export async function decode(document: JSONDocument): Promise<Accessor[]> {
  const used = document.json.extensionsUsed ?? [];
  const io = new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression]);
  if (used.includes(DRACO)) {
    const decoder = await load("Draco", async () => (await import("./draco.ts")).createDracoDecoder());
    io.registerDependencies({ "draco3d.decoder": decoder });
  }
  if (used.includes(MESHOPT)) {
    const decoder = await load("meshopt", async () => {
      const { MeshoptDecoder } = await import("meshoptimizer/decoder");
      await MeshoptDecoder.ready;
      return MeshoptDecoder;
    });
    io.registerDependencies({ "meshopt.decoder": decoder });
  }
  try {
    return (await io.readJSON(document)).getRoot().listAccessors();
  } catch (cause) {
    if (used.length === 0) throw cause;
    throw new SurefootError(`its compressed data is damaged (${cause instanceof Error ? cause.message : cause})`);
  }
}
