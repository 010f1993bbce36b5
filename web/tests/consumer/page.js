import * as core from "surefoot";
import { climb } from "./stairs.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const inWorker = new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
Promise.all([climb(core), inWorker]).then(([page, other]) => {
  document.body.textContent = `page ${page}, worker ${other}`;
});
