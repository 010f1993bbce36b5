import * as core from "surefoot";
import { climb } from "../stairs.js";

globalThis.outcome = core
  .init("/surefoot.wasm")
  .then(() => climb(core))
  .then((height) => `climbed ${height} m`);
