// The Draco decoder. Its wasm is part of this module, so loading it needs no address, no fetch and
// no bundler setting, and works alike in Node, pages and workers.

import type { DecoderModule } from "draco3dgltf";
import wasmUri from "draco3dgltf/draco_decoder_gltf.wasm?url&inline";
// @ts-expect-error The package has types only for its main file, which brings the encoder too.
import createModule from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import { toUint8Array as decodeBase64 } from "js-base64";

let compiled: Promise<WebAssembly.Module> | undefined;

/** A decoder for one file: its memory never shrinks, and a damaged file can leave it broken. */
export async function createDracoDecoder(): Promise<DecoderModule> {
  compiled ??= WebAssembly.compile(decodeBase64(wasmUri.slice(wasmUri.indexOf(",") + 1)));
  const module = await compiled;
  return createModule({
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void {
      void WebAssembly.instantiate(module, imports).then(done);
    },
    printErr(): void {},
  });
}
