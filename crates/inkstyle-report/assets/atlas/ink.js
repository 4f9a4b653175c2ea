// Ink and small maps, from the path data in the page.

import { prototypeAddress, writerAddress } from "./address.js";
import { drawn, html, percent, svg } from "../dom.js";
import { atlas } from "./data.js";

const NUMBERED_STROKES = 6;
const MS_A_UNIT = 7;
const MS_IN_THE_AIR = 250;

/** @param {import("./types").Glyph} data */
export function strokesOf(data) {
  return data.split(/(?=M)/);
}

/** @param {import("./types").Glyph} data */
export function glyph(data, side = 56) {
  const strokes = strokesOf(data);
  const paths = strokes.map((d, index) => {
    const order = Math.min(index, NUMBERED_STROKES);
    const end = d.endsWith("l0 0") ? "none" : `url(#end${order})`;
    return svg("path", { d, stroke: atlas.colours[order], "marker-start": `url(#start${strokes.length > 1 ? order : ""})`, "marker-end": end });
  });
  const pen = svg("g", { class: "pen", fill: "none", "stroke-width": 4, "stroke-linecap": "round", "stroke-linejoin": "round" }, paths);
  return svg("svg", { viewBox: "0 0 128 128", width: side, height: side, "aria-hidden": "true" }, pen);
}

/**
 * Writes every glyph within an element again, stroke by stroke.
 * @param {Element} within
 */
export function replay(within) {
  for (const pen of within.querySelectorAll(".pen")) {
    let delay = 0;
    for (const path of pen.querySelectorAll("path")) {
      const length = path.getTotalLength() + 1;
      const frame = { strokeDasharray: `${length} ${2 * length}`, markerEnd: "none" };
      const frames = [{ ...frame, strokeDashoffset: length, opacity: 0 }, { opacity: 1, offset: 0.01 }, { ...frame, strokeDashoffset: 0 }];
      path.animate(frames, { duration: length * MS_A_UNIT, delay, fill: "backwards" });
      delay += length * MS_A_UNIT + MS_IN_THE_AIR;
    }
  }
}

/** @param {number} number */
export function prototypeTile(number, note = "") {
  const prototype = atlas.characters?.prototypes[number];
  if (!prototype) return html("span", {});
  return html("a", { class: "tile", href: prototypeAddress(prototype) }, glyph(prototype.glyph), html("b", {}, prototype.name), note || percent(prototype.adoption));
}

/** @param {number} cell */
export function strokeTile(cell, note = "") {
  const columns = atlas.text?.columns ?? 1;
  return html("a", { class: "tile", href: `#stroke=${Math.floor(cell / columns)},${cell % columns}` }, drawn(atlas.text?.strokes[cell] ?? ""), note);
}

/** @param {number} writer */
export function writerLink(writer, note = "") {
  return html("a", { href: writerAddress(writer) }, atlas.writers[writer].id + note);
}

/**
 * @param {import("./types").WriterMap} map
 * @param {(unit: number) => string} colour
 * @param {string} title
 */
export function smallMap(map, colour, title) {
  /** @type {Map<string, string>} */
  const paths = new Map();
  map.centres.forEach(([x, y], unit) => paths.set(colour(unit), `${paths.get(colour(unit)) ?? ""}M${x} ${y}${map.outline}`));
  const [width, height] = map.size;
  const scale = Math.min(130 / width, 190 / height);
  const cells = [...paths].map(([fill, d]) => svg("path", { d, fill }));
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, width: width * scale, height: height * scale, role: "img", "aria-label": title }, cells);
}

/**
 * The map in its clusters' tints, with some cells in full colour.
 * @param {import("./types").WriterMap} map
 * @param {(unit: number) => boolean} isHere
 */
export function whereOn(map, isHere) {
  return smallMap(map, (unit) => atlas.colours[map.clusters[unit] % atlas.colours.length] + (isHere(unit) ? "" : "33"), "The place on the map");
}
