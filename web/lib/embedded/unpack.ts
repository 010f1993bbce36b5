// A wasm file that travels as a script. It is gzipped under its base64, so it downloads at about the file's own size.

import type { WasmSource } from "../wasm-source.ts";

type Init = (source?: WasmSource | Promise<WasmSource>) => Promise<void>;

function unpack(base64: string): Promise<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = text.charCodeAt(n);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** An `init` that loads this script unless it is given a source. */
export function initFrom(init: Init, script: () => Promise<{ default: string }>): Init {
  let loading: Promise<void> | undefined;
  return (source) => {
    const chosen = async () => (await source) ?? unpack((await script()).default);
    loading ??= init(chosen()).catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
