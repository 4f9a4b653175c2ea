// A surface that records pen, finger or mouse, as the Pointer Events standard gives them.

import { svg } from "../dom.js";

/** @typedef {number[]} Point x, y, seconds, and a pen's pressure. */
/** @typedef {{ pointer: string, points: Point[], tilts: number[][] }} Run */
/** @typedef {Run & { approach: Run | null }} Stroke One touch of the paper, with the hover that led to it. */

/** Milliseconds for which a touch is taken for the hand that holds the pen. */
const PEN_PRESENCE = 10_000;
/** Pixels; a touch that has moved less when another lands is a resting hand. */
const AT_REST = 8;
const ERASER = 32;
const MOST_HOVER_POINTS = 2000;

/** @param {number[][]} points */
export function pathOf(points) {
  return `M${points.map(([x, y]) => `${x} ${y}`).join(" ")}h0`;
}

/**
 * The fields of a sample in JSON Lines, with time from its first point.
 * @param {Stroke[]} strokes
 */
export function inkOf(strokes) {
  const start = strokes[0].points[0][2];
  const timed = (/** @type {Run} */ { points }) => points.map(([x, y, seconds, ...pressure]) => [x, y, Number((seconds - start).toFixed(4)), ...pressure]);
  const hasTilt = strokes.some(({ tilts }) => tilts.flat().some(Boolean));
  const channels = (/** @type {Run} */ { tilts }) => (hasTilt && tilts.length > 0 ? { tilt_x: tilts.map(([x]) => x), tilt_y: tilts.map(([, y]) => y) } : {});
  const hover = strokes.flatMap(({ approach }, before) => (approach && before > 0 ? [{ before, points: timed(approach), channels: channels(approach) }] : []));
  return { pointer: strokes[0].pointer, time_unit: "s", strokes: strokes.map(timed), channels: strokes.map(channels), hover };
}

/**
 * What a prompt of one sign is called, since many signs look alike.
 * @param {string} label
 */
export function nameOf(label) {
  if ([...label].length !== 1) return label.includes(" ") ? "words" : "word";
  if (/\p{Nd}/u.test(label)) return `digit ${label}`;
  return /\p{Lu}/u.test(label) ? `capital ${label}` : /\p{Ll}/u.test(label) ? `small ${label.toUpperCase()}` : `sign ${label}`;
}

/** @param {() => void} onChange Is called whenever a stroke is finished or taken back. */
export function surface(onChange) {
  const [guides, paths] = [svg("g", {}), svg("g", {})];
  const element = svg("svg", { class: "surface", role: "img", "aria-label": "Writing surface" }, guides, paths);
  /** @type {Stroke[]} */
  let strokes = [];
  /** @type {{ id: number, stroke: Stroke, path: SVGElement } | null} */
  let writing = null;
  /** @type {Run | null} */
  let approach = null;
  let penSeen = -Infinity;

  function redraw() {
    paths.replaceChildren(...strokes.map(({ points }) => svg("path", { d: pathOf(points) })), ...(writing ? [writing.path] : []));
  }

  /**
   * @param {PointerEvent} event
   * @param {Run} run
   */
  function record(event, run) {
    const { left, top } = element.getBoundingClientRect();
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const { clientX, clientY, timeStamp, pressure, tiltX, tiltY } of coalesced.length > 0 ? coalesced : [event]) {
      const [x, y] = [clientX - left, clientY - top].map((value) => Math.round(value * 100) / 100);
      const seconds = (performance.timeOrigin + timeStamp) / 1000;
      // A mouse or a finger reports a constant in place of a pressure.
      run.points.push(run.pointer === "pen" ? [x, y, seconds, Number(pressure.toFixed(4))] : [x, y, seconds]);
      if (run.pointer === "pen") run.tilts.push([tiltX, tiltY]);
    }
    if (run === writing?.stroke) writing.path.setAttribute("d", pathOf(run.points));
  }

  /** @param {Stroke} stroke */
  const isResting = ({ pointer, points }) => pointer === "touch" && points.every(([x, y]) => Math.hypot(x - points[0][0], y - points[0][1]) < AT_REST);

  element.addEventListener("pointerdown", (event) => {
    const pointer = event.pointerType;
    if (pointer === "pen") penSeen = event.timeStamp;
    if (event.button !== 0 || event.buttons & ERASER || (pointer === "touch" && event.timeStamp < penSeen + PEN_PRESENCE)) return;
    if (writing && !(isResting(writing.stroke) || (pointer === "pen" && writing.stroke.pointer === "touch"))) return;
    if (pointer === "pen") strokes = strokes.filter((stroke) => stroke.pointer !== "touch");
    writing = { id: event.pointerId, stroke: { pointer, points: [], tilts: [], approach }, path: svg("path", {}) };
    approach = null;
    record(event, writing.stroke);
    redraw();
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType === "pen") penSeen = event.timeStamp;
    if (event.pointerId === writing?.id) return record(event, writing.stroke);
    if (event.pointerType !== "pen" || event.buttons !== 0 || strokes.length === 0) return;
    approach ??= { pointer: "pen", points: [], tilts: [] };
    if (approach.points.length < MOST_HOVER_POINTS) record(event, approach);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
    element.addEventListener(type, ({ pointerId }) => {
      if (pointerId !== writing?.id) return;
      if (type !== "pointercancel") strokes.push(writing.stroke);
      writing = null;
      redraw();
      onChange();
    });
  }
  // A long press of the pen would open a menu, and cancel its stroke.
  element.addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {Stroke[]} others */
  function show(others) {
    [strokes, writing, approach] = [others, null, null];
    redraw();
  }

  /**
   * Guide lines for one line of writing, for two, or for a page.
   * @param {number} lines
   */
  function rule(lines) {
    const line = (/** @type {number} */ share, kind = "") => svg("line", { x1: 0, x2: "100%", y1: `${100 * share}%`, y2: `${100 * share}%`, class: kind });
    const each = Array.from({ length: lines }, (_, number) => [line((number + 0.68) / lines), ...(lines < 3 ? [line((number + 0.44) / lines, "faint")] : [])]);
    guides.replaceChildren(...each.flat());
    element.classList.toggle("page", lines > 2);
  }

  rule(1);
  return {
    element,
    rule,
    show,
    strokes: () => strokes,
    undo() {
      show(strokes.slice(0, -1));
      onChange();
    },
    clear() {
      show([]);
      onChange();
    },
    /** For the next person, who may write with a finger. */
    forgetPen: () => void (penSeen = -Infinity),
  };
}
