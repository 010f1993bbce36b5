/** Gives a job to a worker, or runs it here where a page's policy or origin allows no worker. */

import type { Job, Outcome } from "./job.ts";
import type { Report } from "./worker.ts";

/** Set after the first refusal, since a browser logs each one. */
let workersRefused = false;

function startWorker(): Worker | undefined {
  try {
    return workersRefused ? undefined : new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  } catch {
    return undefined;
  }
}

/** Gives nothing if the worker never starts. It is ended with its job, which frees all that parsing took. */
function inWorker(job: Job, onProgress: (share: number) => void, signal: AbortSignal): Promise<Outcome | undefined> {
  const worker = startWorker();
  if (!worker) return Promise.resolve(undefined);
  const listening = new AbortController();
  return new Promise<Outcome | undefined>((resolve, reject) => {
    let started = false;
    signal.addEventListener("abort", () => reject(signal.reason), { signal: listening.signal });
    worker.addEventListener("message", ({ data }: MessageEvent<Report>) => {
      started = true;
      if ("share" in data) onProgress(data.share);
      else if ("outcome" in data) resolve(data.outcome);
      else reject(new Error(data.failure));
    });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      if (started) reject(new Error("Reading the file stopped, most likely for lack of memory."));
      else resolve(undefined);
    });
    worker.postMessage(job);
  }).finally(() => {
    listening.abort();
    worker.terminate();
  });
}

export async function read(job: Job, onProgress: (share: number) => void, signal: AbortSignal): Promise<Outcome> {
  signal.throwIfAborted();
  const outcome = await inWorker(job, onProgress, signal);
  if (outcome) return outcome;
  workersRefused = true;
  const { runJob } = await import("./job.ts");
  return runJob(job, (share) => {
    signal.throwIfAborted();
    onProgress(share);
  });
}
