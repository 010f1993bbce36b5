// `surefoot/dynamics` for a bundler that would leave the wasm file behind.

import { init as load } from "../dynamics.ts";
import { initFrom } from "./unpack.ts";

export * from "../dynamics.ts";

export const init = initFrom(load, () => import("../../wasm/dynamics/surefoot_bg.wasm?packed"));
