import * as core from "./node_modules/surefoot/dist/lib/index.js";
import { climb } from "./stairs.js";

climb(core).then((height) => postMessage(height));
