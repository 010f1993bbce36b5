/** The projects that this browser has, to open or delete. */

import { counted } from "../../lib/import/limits.ts";
import type { Host } from "../app/host.ts";
import { button, iconButton } from "../ui/button.ts";
import { adopt, fill, h, setText } from "../ui/dom.ts";
import { section } from "../ui/fields.ts";
import type { Listing } from "./library.ts";
import css from "./list.css?inline";
import { entriesOf } from "./tuning.ts";
import { titleOf } from "./work.ts";

const TIME = { dateStyle: "short", timeStyle: "short" } as const;
const TITLE = "Your projects";
const EMPTY = "None yet. Whatever you tune, edit or drop is saved here as you go.";

function factsOf({ kind, scene, tuning, savedAt }: Listing): string {
  const tuned = entriesOf({ ...tuning, camera: {} }).length;
  const time = savedAt && new Date(savedAt).toLocaleString(undefined, TIME);
  const facts = [time || "Not saved", kind === "draft" && "draft", tuned > 0 && `${counted(tuned, "value")} tuned`];
  return [...facts, scene.scenario.rig?.name].filter(Boolean).join(" · ");
}

export class ProjectList {
  readonly element: HTMLDetailsElement;

  #host: Host;
  #rows = h("ul", { class: "projects", "aria-label": "Projects" });
  #empty = h("p", { class: "note", hidden: true }, EMPTY);
  #shown: AbortController | undefined;
  /** What the rows show. They are left alone while that holds, since one of them may be in use. */
  #listed = "";

  constructor(host: Host) {
    this.#host = host;
    adopt(host.root, css);
    this.element = section(TITLE, this.#empty, this.#rows);
    this.element.hidden = !host.project.saves;
    host.on("project", () => this.#refresh());
  }

  show(): void {
    if (this.element.hidden) return;
    this.#shown = new AbortController();
    // Another tab may have made or deleted one.
    window.addEventListener("focus", () => this.#refresh(), { signal: this.#shown.signal });
    void this.#refresh();
  }

  hide(): void {
    this.#shown?.abort();
    this.#shown = undefined;
  }

  async #refresh(): Promise<void> {
    if (!this.#shown) return;
    const { project } = this.#host;
    const listings = await project.list();
    const listed = JSON.stringify([project.id, listings.map((each) => [each.id, titleOf(each.scene), factsOf(each)])]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const focused = this.#rows.querySelector("li:focus-within")?.getAttribute("data-id");
    setText(this.element.children[0], listings.length > 0 ? `${TITLE} (${listings.length})` : TITLE);
    this.#empty.hidden = listings.length > 0;
    fill(this.#rows, ...listings.map((listing) => this.#row(listing)));
    if (focused) this.element.querySelector<HTMLElement>(`[data-id="${focused}"] button`)?.focus();
  }

  #row(listing: Listing): HTMLElement {
    const host = this.#host;
    const title = titleOf(listing.scene);
    const facts = h("small", { class: listing.savedAt ? "note" : "error" }, factsOf(listing));
    const current = listing.id === host.project.id && "true";
    const open = h("button", { type: "button", class: "project", "aria-current": current }, h("b", {}, title), facts);
    open.addEventListener("click", () => host.openProject(listing));
    const remove = iconButton("trash", `Delete ${title}`, () => {
      fill(row, h("span", {}, `Delete “${title}” for good?`), confirm, keep);
      keep.focus();
    });
    const confirm = button("Delete", () => host.deleteProject(listing));
    const keep = button("Keep", () => {
      fill(row, open, remove);
      remove.focus();
    });
    const row = h("li", { "data-id": listing.id }, open, remove);
    return row;
  }
}
