/** What the page needs to know of a WebGPU device or a WebGL2 context: when it fails, and when a frame is done. */

/** Milliseconds between looks at a WebGL fence, which has no callback. */
const FENCE_POLL = 4;
/** Milliseconds between the empty submissions that make a browser look at its WebGPU queue. */
const QUEUE_POLL = 8;

export interface Failure {
  cause: unknown;
  /** The back end has refused a shader, a pipeline or a command, and would do so again on a new device. */
  lasting: boolean;
}

export interface Context {
  /** Settles when the context or device is lost, or can no longer be trusted to draw. */
  readonly failed: Promise<Failure>;
  isLost(): boolean;
  /** Settles when the GPU has done all that it was given, or is lost. */
  finished(): Promise<unknown>;
  release(): void;
}

export function watchDevice(device: GPUDevice): Context {
  return {
    failed: new Promise((resolve) => {
      void device.lost.then((cause) => resolve({ cause, lasting: false }));
      // What WebGPU rejects neither throws nor loses the device: it leaves the canvas blank.
      device.addEventListener("uncapturederror", ({ error }) => {
        resolve({ cause: error, lasting: !(error instanceof GPUOutOfMemoryError) });
      });
    }),
    // Calls on a lost device do nothing, so its promise is soon enough.
    isLost: () => false,
    async finished() {
      // Firefox notices that work is done only at the next submission, or on a timer of 100 ms.
      const poll = setInterval(() => device.queue.submit([]), QUEUE_POLL);
      await device.queue.onSubmittedWorkDone().catch(() => {});
      clearInterval(poll);
    },
    release: () => device.destroy(),
  };
}

export function watchWebGl(gl: WebGL2RenderingContext): Context {
  return {
    failed: new Promise((resolve) => {
      gl.canvas.addEventListener("webglcontextlost", (cause) => resolve({ cause, lasting: false }), { once: true });
    }),
    isLost: () => gl.isContextLost(),
    async finished() {
      const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      gl.flush();
      while (fence && !gl.isContextLost() && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
        await new Promise((resolve) => setTimeout(resolve, FENCE_POLL));
      }
      gl.deleteSync(fence);
    },
    // A page may hold only a few contexts, and would keep this one until it is collected.
    release: () => gl.getExtension("WEBGL_lose_context")?.loseContext(),
  };
}
