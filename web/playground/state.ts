/** What `el.state` gives. It stands alone so that the package's declarations reach nothing else of the page. */

import type { State } from "../scenarios/reports.generated.ts";

export interface PlaygroundState extends State {
  scenario: string;
  backend: "webgpu" | "webgl";
}
