import * as core from "surefoot";
import wasm from "surefoot/surefoot.wasm";
import { climb } from "../stairs.js";

globalThis.outcome = core
  .init(wasm)
  .then(() => climb(core))
  .then((height) => `climbed ${height} m`);
