/** The simulation's refusals, in the words of the panels. */

import { messageOf } from "../ui/dom.ts";
import { wordsOf } from "../ui/format.ts";

/** The field that an error of the simulation's speaks of, such as `pieces[3].shape.box.size[0]`. */
export function pathOf(error: unknown): string {
  return error instanceof Error && "path" in error ? String(error.path) : "";
}

/** An error's message without its position in a text, which is most often one that no user has seen. */
export function withoutPosition(error: unknown): string {
  return messageOf(error).replace(/ at line \d+ column \d+$/, "");
}

/** A sentence that begins with the label of the field at fault. The default is that field's name, in words. */
export function refusalOf(error: unknown, label?: string): string {
  const [path, message] = [pathOf(error), withoutPosition(error)];
  if (!path) return message;
  const name = label ?? wordsOf(path.replace(/\[\d+\]/g, "").replace(/.*\./, ""));
  const reason = message
    .slice(`${path}: `.length)
    .replace(/^invalid (?:type|value): .*, expected /, "must be ")
    // A box cannot hold JSON's null.
    .replace(/, or null$/, "")
    .replace(/\b[a-z]+(?:[A-Z][a-z]+)+\b/g, (code) => wordsOf(code).toLowerCase());
  return `${name}${/^(must|is|has|needs|holds) /.test(reason) ? "" : ":"} ${reason}.`;
}
