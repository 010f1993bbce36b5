/** The bar that pauses, steps, scrubs and slows the run. */

import type { Game } from "../app/game.ts";
import { iconButton, relabel } from "../ui/button.ts";
import { h, setText } from "../ui/dom.ts";
import { formatTime } from "../ui/format.ts";

const SPEEDS = [2, 1, 0.5, 0.25, 0.1];

function speedChoice(game: Game): HTMLSelectElement {
  const options = SPEEDS.map((speed) => h("option", { value: speed }, `${speed}×`));
  const select = h("select", { "aria-label": "Playback speed", title: "Playback speed" }, ...options);
  select.addEventListener("change", () => {
    game.playback.speed = Number(select.value);
    game.redraw();
  });
  game.onRefresh(() => {
    if (select.value !== String(game.playback.speed)) select.value = String(game.playback.speed);
  });
  return select;
}

function scrubber(game: Game): HTMLElement {
  const slider = h("input", { type: "range", min: 0, max: 0, step: 1, "aria-label": "Timeline" });
  const parting = h("span", { class: "parting", hidden: true });
  // The run must stop growing under the thumb.
  slider.addEventListener("pointerdown", () => game.pause());
  slider.addEventListener("input", () => {
    game.pause();
    game.attempt(() => game.playback.seek(slider.valueAsNumber));
  });
  game.onRefresh(() => {
    const { simulation, playback, session } = game;
    const tick = playback.target ?? simulation.now;
    slider.max = String(simulation.length);
    slider.value = String(tick);
    // A screen reader would speak every change in play.
    if (game.paused) slider.setAttribute("aria-valuetext", `${formatTime(tick / session.info.stepRate)}, tick ${tick}`);
    else slider.removeAttribute("aria-valuetext");
    slider.title = simulation.partedAt === undefined ? "" : "The recorded path parts from this one at the mark";
    parting.hidden = simulation.partedAt === undefined;
    parting.style.setProperty("--share", String((simulation.partedAt ?? 0) / Math.max(1, simulation.length)));
  });
  return h("div", { class: "scrubber" }, slider, parting);
}

/** Says once for each recording where this release's result first differs from it. */
function reportParting(game: Game): void {
  let reported: number | undefined;
  game.on("open", () => (reported = undefined));
  game.onRefresh(() => {
    const { partedAt } = game.simulation;
    if (partedAt === reported) return;
    reported = partedAt;
    if (partedAt === undefined) return;
    const time = formatTime(partedAt / game.session.info.stepRate);
    game.notify(`This run parts from its recording at ${time} (tick ${partedAt}). The recorded path is purple.`);
  });
}

function modeOf({ simulation, playback, paused }: Game): string {
  if (playback.target !== undefined) return "Seeking…";
  if (paused) return `Tick ${simulation.now}`;
  if (playback.replaying) return "Replay: move to take over";
  return simulation.now > simulation.length ? "The recording is full: reset to start another" : "Recording";
}

export function timeline(game: Game): HTMLElement {
  const toggle = iconButton("pause", "Pause", () => (game.paused ? game.play() : game.pause()));
  const back = iconButton("back", "Step back", () => game.attempt(() => game.stepBy(-1)));
  const forward = iconButton("forward", "Step forward", () => game.attempt(() => game.stepBy(1)));
  const time = h("span", { class: "time" });
  const mode = h("span", { class: "mode" });
  game.onRefresh(() => {
    const { simulation, paused } = game;
    relabel(toggle, paused ? "play" : "pause", paused ? "Play" : "Pause");
    toggle.classList.toggle("waiting", paused);
    setText(time, formatTime(simulation.now / game.session.info.stepRate));
    setText(mode, modeOf(game));
  });
  reportParting(game);
  const attributes = { class: "card timeline", "data-part": "timeline", role: "group", "aria-label": "Playback" };
  return h("div", attributes, toggle, back, forward, scrubber(game), time, mode, speedChoice(game));
}
