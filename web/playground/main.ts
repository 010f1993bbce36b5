/** The site's page: one playground that fills the window and follows the address. */

import { define } from "./element.ts";

define({
  scriptUrl: new URL("element.js", location.href).href,
  page: document.querySelector("surefoot-playground"),
});
