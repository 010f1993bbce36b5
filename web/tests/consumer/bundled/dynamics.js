import * as dynamics from "surefoot/dynamics";
import { parseLevel } from "surefoot/import";
import { climb } from "../stairs.js";

const file = new TextEncoder().encode("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n");
globalThis.outcome = Promise.all([climb(dynamics), parseLevel(file, { name: "a.obj" })]).then(
  ([height, level]) => `climbed ${height} m, read ${level.indices.length} corners`,
);
