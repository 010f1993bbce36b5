/** The link between an online scenario's client and its server, and the corrections that it has cost. */

import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { h, setText } from "../ui/dom.ts";
import { numberField } from "../ui/fields.ts";
import { fixed } from "../ui/format.ts";
import { Bindings, livePanel } from "./live.ts";

const SLIDERS = [
  {
    name: "delayMilliseconds",
    label: "Delay",
    most: 1000,
    step: 10,
    unit: "ms",
    help: "The round trip to the server.",
  },
  {
    name: "jitterMilliseconds",
    label: "Jitter",
    most: 300,
    step: 5,
    unit: "ms",
    help: "A packet may be this much later.",
  },
  { name: "lossPercent", label: "Loss", most: 90, step: 1, unit: "%", help: "The share of packets that never arrive." },
];

const centimetres = (metres: number): string => `${fixed(100 * metres, metres < 0.1 ? 1 : 0)} cm`;

export function card(game: Game): Panel {
  const bindings = new Bindings();
  const sliders = SLIDERS.map(({ name, label, most, step, unit, help }) => {
    const read = (): number => Number(game.project.tuning.online[name]);
    async function onChange(value: number): Promise<void> {
      await game.attempt(() => game.project.tune({ online: { [name]: value } }, label));
      bindings.update(true);
    }
    return bindings.add(numberField({ label, value: read(), range: [0, most], step, unit, help, onChange }), read);
  });
  const [corrections, lead] = [h("p", { "data-part": "corrections" }), h("p", { class: "note" })];
  return livePanel(game, h("div", {}, ...sliders, corrections, lead), {
    refresh() {
      bindings.update();
      const { online } = game.session.readouts();
      if (!online) return;
      const { count, last, largest, ticksAhead, snapshotBytes } = online;
      const sizes = count > 0 ? `. Last ${centimetres(last)}, largest ${centimetres(largest)}` : "";
      setText(corrections, `Corrections: ${count}${sizes}`);
      setText(lead, `${ticksAhead} ticks ahead of the server, ${snapshotBytes} bytes a snapshot`);
    },
  });
}
