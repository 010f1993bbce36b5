/** VitePress's own theme, in the playground's colours and with live scenarios. */

import type { Theme } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { LiveScenario } from "./live-scenario.ts";
import "./manual.css";

export default {
  extends: DefaultTheme,
  enhanceApp({ app }) {
    app.component("LiveScenario", LiveScenario);
  },
} satisfies Theme;
