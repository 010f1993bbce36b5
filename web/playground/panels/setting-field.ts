/** The row that suits a setting: a switch, a choice or a slider. */

import type { SettingValue } from "../simulation/session.ts";
import { choiceField, type Field, numberField, switchField } from "../ui/fields.ts";
import { wordsOf } from "../ui/format.ts";
import type { Setting } from "./schema.ts";

/** The span in which a setting is usually tuned. The schema's is the far wider one that is allowed. */
export type Slider = readonly [low: number, high: number, step: number, unit?: string];

export function settingField(
  setting: Setting,
  slider: Slider | undefined,
  onChange: (value: SettingValue) => void,
): Field<SettingValue> {
  const common = { label: wordsOf(setting.name), help: setting.help, onChange };
  if (setting.kind === "flag") return switchField({ ...common, value: false });
  if (setting.kind === "word") {
    const choices = setting.words.map((value) => ({ value, label: wordsOf(value) }));
    return choiceField({ ...common, choices, value: "" });
  }
  const { minimum = Number.NEGATIVE_INFINITY, maximum = Number.POSITIVE_INFINITY } = setting;
  const range = slider && ([Math.max(slider[0], minimum), Math.min(slider[1], maximum)] as const);
  const field = numberField({ ...common, value: 0, range, step: slider?.[2], unit: slider?.[3] });
  // JSON has no infinity, so it comes as the word.
  return { element: field.element, set: (value) => field.set(Number(value)) };
}
