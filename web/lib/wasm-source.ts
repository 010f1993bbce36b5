// Gets a wasm file in a browser, a worker or Node.

import { invalid } from "./arguments.ts";

/** Where the wasm module comes from: its address (or, in Node, its path), a response, its bytes, or itself. */
export type WasmSource = string | URL | Response | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

const IN_NODE = typeof process === "object" && process.versions?.node !== undefined;

async function readFile(path: string | URL): Promise<Uint8Array> {
  // A name that bundlers cannot follow keeps Node's modules out of a browser's build.
  const name = ["node", "fs/promises"].join(":");
  const files: typeof import("node:fs/promises") = await import(/* @vite-ignore */ /* webpackIgnore: true */ name);
  return files.readFile(path);
}

/** @internal Turns any source into one that can be instantiated. */
export async function openWasm(source: WasmSource): Promise<unknown> {
  if (typeof source === "string" || source instanceof URL) {
    const address = String(source);
    if (IN_NODE && address.startsWith("file:")) return readFile(new URL(address));
    if (IN_NODE && !("location" in globalThis) && !/^(https?|data|blob):/.test(address)) return readFile(address);
    return openWasm(await fetch(address));
  }
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source) || source instanceof WebAssembly.Module) {
    return source;
  }
  const response: unknown = source;
  if (!(response instanceof Response)) throw invalid("the source", "a URL, a Response, bytes or a WebAssembly.Module");
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error(`${response.url} is an HTML page`);
  return response;
}

/** @internal The package exports each as `surefoot/NAME.wasm`. */
export type WasmName = "surefoot" | "dynamics";

/** @internal Opens the package's own file. When that is missing, a bundler has most often left it behind. */
export async function openOwnWasm(name: WasmName, file: () => URL): Promise<unknown> {
  try {
    return await openWasm(file());
  } catch (cause) {
    const line = `await init("${IN_NODE ? "" : "/"}${name}.wasm")`;
    const path = `node_modules/surefoot/dist/lib/${name === "surefoot" ? "" : "assets/"}${name}.wasm`;
    const advice = `If a bundler left it behind, copy ${path} to your program's files and call ${line}`;
    throw new Error(`${(cause as Error).message}. ${advice}`, { cause });
  }
}
