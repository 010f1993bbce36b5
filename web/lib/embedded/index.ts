// `surefoot` for a bundler that would leave the wasm file behind. The `exports` in package.json say which get it.

import { init as load } from "../index.ts";
import { initFrom } from "./unpack.ts";

export * from "../index.ts";

export const init = initFrom(load, () => import("../../wasm/core/surefoot_bg.wasm?packed"));
