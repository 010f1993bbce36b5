/** The two menus of the editor: what can be added, and every item of the scene. */

import type { Scenario } from "../../scenarios/index.ts";
import { twinsIn } from "../project/level-pieces.ts";
import { fill, h } from "../ui/dom.ts";
import { itemsOf, LISTS, type List, type Selection, TEMPLATES, type Template, titleOf } from "./items.ts";

const HEADINGS: Record<List, string> = {
  characters: "Characters",
  fields: "Gravity",
  goals: "Goals",
  labels: "Labels",
  pieces: "Pieces",
};

/** Buttons and not a select: with the keyboard, a select would add each item that its arrows pass. */
export function palette(add: (template: Template) => void): HTMLElement {
  const buttons = TEMPLATES.map((template) => {
    const label = template.label.replace(/^Gravity (\w)/, (_, letter: string) => letter.toUpperCase());
    const element = h(
      "button",
      { type: "button", class: "button", "aria-label": `Add ${template.label.toLowerCase()}` },
      label,
    );
    element.addEventListener("click", () => add(template));
    return element;
  });
  const group = (heading: string, lists: List[]): HTMLElement[] => [
    h("p", { class: "note" }, heading),
    ...buttons.filter((_, index) => lists.includes(TEMPLATES[index].list)),
  ];
  const groups = [
    group("Pieces", ["pieces"]),
    group("Gravity", ["fields"]),
    group("Other", ["goals", "labels", "characters"]),
  ];
  return h("div", { class: "palette" }, ...groups.flat());
}

export class Outline {
  readonly element = h("select", { "aria-label": "Selected item" });

  /** The titles on show. A scene may have thousands, so the options are made only when these change. */
  #listed = "";

  constructor(onChoose: (selection: Selection | undefined) => void) {
    this.element.addEventListener("change", () => {
      const [list, index] = this.element.value.split(" ");
      onChoose(list ? { list: list as List, index: Number(index) } : undefined);
    });
  }

  show(scenario: Scenario, selection: Selection | undefined): void {
    const twins = twinsIn(scenario);
    const titles = LISTS.map((list) =>
      itemsOf(scenario, list).map(
        (item, index) => !(list === "pieces" && twins.has(index)) && titleOf({ list, index }, item),
      ),
    );
    const listed = JSON.stringify(titles);
    if (listed !== this.#listed) {
      const groups = LISTS.map((list, at) => {
        const options = titles[at].map((title, index) => title && h("option", { value: `${list} ${index}` }, title));
        return options.length > 0 && h("optgroup", { label: HEADINGS[list] }, ...options);
      });
      fill(this.element, h("option", { value: "" }, "The whole scene"), ...groups);
    }
    this.#listed = listed;
    this.element.value = selection ? `${selection.list} ${selection.index}` : "";
  }
}
