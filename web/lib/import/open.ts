// The way in for every parser: checks the arguments, looks inside a zip, and names the file in errors.

import { checkObject, checkOptions, invalid } from "../arguments.ts";
import { SurefootError } from "../error.ts";
import { type Entry, findCompanion, findModels, listZip } from "./folder.ts";
import { type Format, identify } from "./identify.ts";
import { checkBytes } from "./limits.ts";
import { quote } from "./text.ts";
import type { FileBytes, FileOptions, Source } from "./types.ts";

/** How long parsing may hold the thread while someone watches its progress, in milliseconds. */
const PAUSE_EVERY = 50;

type Reader<T> = (source: Source, format: Exclude<Format, "zip">, warnings: string[]) => Promise<T>;

function viewOf(bytes: unknown, field: string): Uint8Array {
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  // By tag, since a buffer from another frame or context fails `instanceof`.
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") {
    return new Uint8Array(bytes as ArrayBuffer);
  }
  throw invalid(field, "an ArrayBuffer or a typed array");
}

/** `more` names the options that a parser takes besides those of every file. */
export function checkFileOptions(options: FileOptions, parser: string, ...more: string[]): void {
  checkObject(options, "options");
  const kinds = { name: "string", resolve: "function", onProgress: "function" };
  checkOptions(options, [...Object.keys(kinds), ...more], parser);
  for (const [field, kind] of Object.entries(kinds)) {
    const value = options[field as keyof typeof kinds];
    const actual: string = typeof value;
    if (value !== undefined && actual !== kind) throw invalid(field, `a ${kind}`);
  }
}

function pacing(onProgress: FileOptions["onProgress"]): Source["progress"] {
  let resumed = performance.now();
  return async (share) => {
    if (!onProgress) return;
    onProgress(share);
    if (performance.now() - resumed < PAUSE_EVERY) return;
    await new Promise((resume) => setTimeout(resume));
    resumed = performance.now();
  };
}

/** A `resolve` that finds the companions of `model` among the files that came with it. */
export function resolveAmong(entries: Entry[], model: Entry): (path: string) => Promise<Uint8Array> {
  return async (path) => {
    const entry = findCompanion(entries, model, path);
    if (!entry) throw new Error("it did not come with the other files");
    return entry.read();
  };
}

/** Runs a step, and makes whatever it throws an error that names the file. */
export async function naming<T>(name: string, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    const detail = (cause instanceof Error ? cause.message : String(cause)).replace(/\.$/, "");
    // A DOMException is the browser failing to hand the file over, which is no fault of its content.
    const named = cause instanceof SurefootError || cause instanceof DOMException;
    throw new SurefootError(`Cannot read ${name}: ${named ? detail : `it is damaged (${detail})`}.`, { cause });
  }
}

function companions(resolve: FileOptions["resolve"]): Source["companion"] {
  return async (path) => {
    if (!resolve) throw new Error("no resolve option was given");
    const found = await resolve(path);
    if (!found) throw new Error("resolve gave nothing");
    return viewOf(found, "what resolve gives");
  };
}

export async function open<T>(input: FileBytes, options: FileOptions, read: Reader<T>): Promise<T> {
  const bytes = viewOf(input, "bytes");
  const { name = "the file", onProgress } = options;
  const warnings: string[] = [];
  const warn = (message: string): void => {
    if (!warnings.includes(message)) warnings.push(message);
  };
  const run = async (content: Uint8Array, format: Format, resolve: FileOptions["resolve"]): Promise<T> => {
    if (format === "zip") throw new SurefootError("it is a zip inside a zip. Unpack it first");
    const source = { bytes: content, companion: companions(resolve), warn, progress: pacing(onProgress) };
    const result = await read(source, format, warnings);
    onProgress?.(1);
    return result;
  };

  const format = await naming(name, async () => {
    checkBytes("it", bytes.length);
    return identify(bytes, name);
  });
  if (format !== "zip") return naming(name, () => run(bytes, format, options.resolve));

  const entries = await naming(name, () => listZip(bytes));
  const [model, ...others] = findModels(entries);
  if (!model) throw new SurefootError(`Cannot read ${name}: the zip holds no .glb, .gltf or .obj file.`);
  if (others.length > 0) warn(`The zip holds several models. Read ${quote(model.path)}.`);
  return naming(`${model.path} in ${name}`, async () => {
    const content = await model.read();
    return run(content, identify(content, model.path), resolveAmong(entries, model));
  });
}
