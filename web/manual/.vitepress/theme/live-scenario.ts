/** A built-in scenario, playing in a page of the manual. */

import { withBase } from "vitepress";
import { defineComponent, h, onMounted } from "vue";

export const LiveScenario = defineComponent({
  props: { name: { type: String, required: true } },
  setup(props) {
    // The playground is one folder above the manual, and only a page that shows it downloads it.
    onMounted(() => import(/* @vite-ignore */ withBase("/../element.js")));
    return () =>
      h("figure", [
        h("surefoot-playground", { "^scenario": props.name }),
        h("figcaption", [
          "The ",
          h("code", props.name),
          " scenario, live. ",
          h("a", { href: withBase(`/../#scenario=${props.name}`), target: "_self" }, "Open it in the playground"),
          ".",
        ]),
      ]);
  },
});
