import * as core from "surefoot";
import { climb } from "../stairs.js";

globalThis.outcome = climb(core).then((height) => `climbed ${height} m`);
