/** Runs one job off the main thread. */

import { messageOf } from "../ui/dom.ts";
import { type Job, type Outcome, runJob } from "./job.ts";

export type Report = { share: number } | { outcome: Outcome } | { failure: string };

function report(message: Report, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

addEventListener("message", async ({ data }: MessageEvent<Job>) => {
  report({ share: 0 });
  try {
    const outcome = await runJob(data, (share) => report({ share }));
    const level = outcome.level?.level;
    report({ outcome }, level ? [level.positions.buffer, level.indices.buffer] : []);
  } catch (error) {
    report({ failure: messageOf(error) });
  }
});
