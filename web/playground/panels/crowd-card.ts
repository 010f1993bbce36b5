/** The size of the crowd, and what each of its members costs. */

import type { Game } from "../app/game.ts";
import type { Panel } from "../app/host.ts";
import { h, setText } from "../ui/dom.ts";
import { numberField } from "../ui/fields.ts";
import { formatMilliseconds } from "../ui/format.ts";
import { Bindings, livePanel } from "./live.ts";

const LARGEST_CROWD = 10_000;

export function card(game: Game): Panel {
  const bindings = new Bindings();
  const size = (): number => Number(game.project.tuning.crowd.count);
  const resize = (count: number): Promise<void> => {
    // The simulation takes an unsigned integer, to which any other number would wrap round.
    if (!Number.isInteger(count) || count < 0 || count > LARGEST_CROWD) {
      throw new Error(`The crowd must be a whole number from 0 to ${LARGEST_CROWD}.`);
    }
    return game.project.tune({ crowd: { count } });
  };
  const slider = numberField({
    label: "Characters",
    value: size(),
    range: [0, LARGEST_CROWD],
    step: 100,
    async onChange(count) {
      await game.attempt(() => resize(count));
      game.playback.restartTiming();
      bindings.update(true);
    },
  });
  const cost = h("p", { class: "note" });
  return livePanel(game, h("div", {}, bindings.add(slider, size), cost), {
    refresh() {
      bindings.update();
      const { stepTime } = game.playback;
      const each = formatMilliseconds(stepTime / (game.session.readouts().crowd + game.session.info.characters.length));
      setText(cost, `${formatMilliseconds(stepTime)} a step on one thread, ${each} a character.`);
    },
  });
}
