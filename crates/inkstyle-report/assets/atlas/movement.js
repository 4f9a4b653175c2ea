// Replays a writer's sample at the pace at which it was written.

import { button, html } from "../dom.js";
import { atlas } from "./data.js";

/** In the canvas's pixels, which are half as large as the page's. */
const LARGEST_REPLAY = [720, 640];
const REPLAY_MARGIN = 24;
const TICKS_A_SECOND = 100;

/** @param {import("./types").Movement} movement */
function runsOf({ runs }) {
  let [x, y, time] = [0, 0, 0];
  return runs.map(([onPaper, numbers]) => {
    const points = [];
    for (let at = 0; at < numbers.length; at += 5) {
      points.push({ x: (x += numbers[at]), y: (y += numbers[at + 1]), time: (time += numbers[at + 2]), speed: numbers[at + 3], pressure: numbers[at + 4] });
    }
    return { onPaper, points };
  });
}

/** @param {import("./types").Movement} movement */
export function movementPlayer(movement) {
  const runs = runsOf(movement);
  const end = runs.at(-1)?.points.at(-1)?.time ?? 0;
  const zoom = Math.min(...movement.size.map((side, axis) => (LARGEST_REPLAY[axis] - 2 * REPLAY_MARGIN) / Math.max(side, 1)));
  const [width, height] = movement.size.map((side) => Math.ceil(side * zoom + 2 * REPLAY_MARGIN));
  const canvas = html("canvas", { width, height, class: "movement", role: "img", "aria-label": "The writer's ink" });
  canvas.style.width = `${width / 2}px`;
  const known = /** @type {const} */ (["speed", "pressure"]).filter((name) => runs.some(({ points }) => points.some((point) => point[name] >= 0)));
  const colour = html("select", { "aria-label": "Colour the ink by" }, known.map((name) => html("option", {}, name)));
  const slider = html("input", { type: "range", min: 0, max: end, value: end, "aria-label": "Time" });
  const [clock, top, ramp] = [html("span", { class: "soft" }), html("span", {}), html("span", { class: "ramp" })];
  ramp.style.background = `linear-gradient(90deg, ${atlas.ramp.join()})`;
  /** The page's time at which the replay was at its start, while it runs. @type {number | null} */
  let started = null;

  function draw() {
    const [pen, now, by] = [canvas.getContext("2d"), Number(slider.value), known[colour.selectedIndex]];
    if (!pen) return;
    pen.reset();
    pen.setTransform(zoom, 0, 0, zoom, REPLAY_MARGIN, REPLAY_MARGIN);
    pen.lineCap = "round";
    for (const [x, y, start, duration] of movement.pauses.filter((pause) => pause[2] < now)) {
      pen.beginPath();
      pen.arc(x, y, Math.min(22, 0.6 * Math.sqrt(Math.min(duration, now - start))) / zoom, 0, 2 * Math.PI);
      pen.fillStyle = `${atlas.colours[1]}40`;
      pen.fill();
    }
    for (const { onPaper, points } of runs) {
      const written = points.filter(({ time }) => time <= now);
      pen.setLineDash(onPaper ? [] : [1 / zoom, 5 / zoom]);
      pen.lineWidth = (onPaper ? 3 : 1.5) / zoom;
      pen.beginPath();
      written.forEach((point, at) => {
        const from = written[Math.max(at - 1, 0)];
        if (onPaper || at === 0) pen.moveTo(from.x, from.y);
        pen.lineTo(point.x + 0.01, point.y);
        if (!onPaper && at + 1 < written.length) return;
        pen.strokeStyle = onPaper ? (atlas.ramp[by ? Math.max(point[by], 0) : 0] ?? "") : "#999";
        pen.stroke();
        pen.beginPath();
      });
    }
    clock.textContent = `${(now / TICKS_A_SECOND).toFixed(1)} of ${(end / TICKS_A_SECOND).toFixed(1)} s`;
    top.textContent = by ? `${Number(atlas.scales[by]?.toPrecision(2))}${by === "speed" ? ` ${atlas.scales.unit}` : ""}` : "";
  }

  /** @param {number | null} start */
  function run(start) {
    started = start;
    play.textContent = start === null ? "▶ Play" : "Pause";
    requestAnimationFrame(function advance() {
      if (started === null || started !== start || !canvas.isConnected) return;
      slider.value = String(((performance.now() - started) * TICKS_A_SECOND) / 1000);
      draw();
      if (Number(slider.value) < end) requestAnimationFrame(advance);
      else run(null);
    });
  }

  const play = button("▶ Play", () => run(started === null ? performance.now() - (1000 * (Number(slider.value) % end)) / TICKS_A_SECOND : null));
  slider.addEventListener("input", () => {
    run(null);
    draw();
  });
  colour.addEventListener("change", draw);
  draw();
  const about = end > 0 ? "Circles are pauses, and dots the pen in the air." : "This ink has no timing, so it cannot be replayed.";
  return html(
    "div",
    {},
    canvas,
    end > 0 && html("p", { class: "controls" }, play, slider, clock),
    known.length > 0 && html("p", { class: "controls" }, colour, html("span", { class: "soft" }, "0", ramp, top)),
    html("p", { class: "soft" }, movement.name && `From ${movement.name}. `, about),
  );
}
