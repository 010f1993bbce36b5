// Runs long work in wasm a slice at a time, and lets the page draw and listen in between.

/** Work that `slices.rs` has cut up. Both `finish` and `free` use the job up. */
export interface Job<T> {
  /** True once there is no more to do. */
  advance(): boolean;
  finish(): T;
  free(): void;
}

/** Milliseconds of work in one task: a third of a frame at 60 Hz. */
const TASK = 5;

/** A timer would wait 4 ms each time, and a second in a hidden tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

/** `check` is called after each wait, and ends the job by throwing. */
export async function inSlices<T>(job: Job<T>, check: () => unknown): Promise<T> {
  try {
    let deadline = performance.now() + TASK;
    while (!job.advance()) {
      if (performance.now() < deadline) continue;
      await nextTask();
      check();
      deadline = performance.now() + TASK;
    }
  } catch (error) {
    job.free();
    throw error;
  }
  return job.finish();
}
