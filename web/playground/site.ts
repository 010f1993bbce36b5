/** The site's page: one playground that fills the window and follows the address. */

import { define } from "./element.ts";

// In a frame, a scroll must pass on to the page around it.
document.documentElement.classList.toggle("alone", window.top === window);

define({
  // Only a build has element.js. The development server serves its source.
  scriptUrl: new URL(import.meta.env.DEV ? "lib/element.ts" : "element.js", location.href).href,
  page: document.querySelector("surefoot-playground"),
});
