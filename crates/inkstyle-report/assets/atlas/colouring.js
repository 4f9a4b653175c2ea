// The writers' dots on the maps and in the tree: their colours and key, and which are chosen.

import { download } from "../browser.js";
import { button, html, svg } from "../dom.js";
import { atlas } from "./data.js";

const UNKNOWN = "#ccc";
const OTHER = "#777";
const KEY_LINE = 18;

/** @typedef {import("./types").Atlas["traits"][number]} Trait */

/** @type {SVGElement[][]} */
const dots = atlas.writers.map(() => []);
for (const dot of document.querySelectorAll("circle[data-writer]")) {
  if (dot instanceof SVGElement) dots[Number(dot.dataset.writer)].push(dot);
}
/** @type {Trait | undefined} */
let coloured;

/** @param {number | null} value */
function colourOf(value) {
  return value === null ? UNKNOWN : (atlas.colours[value] ?? OTHER);
}

/**
 * Each value's words and colour.
 * @param {Trait} trait
 */
function keyOf({ name, values, of_writer }) {
  const entries = values.slice(0, atlas.colours.length).map((value, number) => [`${name}: ${value}`, colourOf(number)]);
  if (values.length > entries.length) entries.push([`${values.length - entries.length} other values`, OTHER]);
  if (of_writer.includes(null)) entries.push(["unknown", UNKNOWN]);
  return entries;
}

/** @param {Trait | undefined} trait The attribute, or none for the clusters. */
export function colourBy(trait) {
  if (trait === coloured) return;
  coloured = trait;
  dots.forEach((own, writer) => own.forEach((dot) => (dot.style.fill = trait ? colourOf(trait.of_writer[writer]) : "")));
  // Unlike a background, a drawn dot is printed.
  const entry = (/** @type {string[]} */ [words, fill]) => html("span", {}, svg("svg", { width: 14, height: 12 }, svg("circle", { cx: 6, cy: 6, r: 5, fill })), words);
  document.querySelectorAll(".legend").forEach((legend) => legend.replaceChildren(...(trait ? keyOf(trait) : []).map(entry)));
  document.body.classList.toggle("by-attribute", Boolean(trait));
}

/**
 * A figure as a file of its own, with the colouring and its key.
 * @param {SVGSVGElement} figure
 */
function asFile(figure) {
  const copy = /** @type {SVGSVGElement} */ (figure.cloneNode(true));
  copy.querySelectorAll(".you").forEach((ring) => ring.remove());
  if (coloured) {
    copy.querySelector(".cluster-key")?.remove();
    copy.querySelectorAll(".cell").forEach((cell) => cell.setAttribute("fill", "#bbb"));
    const [key, { width, height }] = [keyOf(coloured), figure.viewBox.baseVal];
    key.forEach(([words, fill], line) => {
      const y = height + KEY_LINE * (line + 1);
      copy.append(svg("circle", { cx: 8, cy: y - 4, r: 5, fill }), svg("text", { x: 18, y }, words));
    });
    const [wide, tall] = [Math.max(width, ...key.map(([words]) => 24 + 7 * words.length)), height + KEY_LINE * (key.length + 1)];
    Object.entries({ viewBox: `0 0 ${wide} ${tall}`, width: wide, height: tall }).forEach(([name, value]) => copy.setAttribute(name, String(value)));
  }
  return new XMLSerializer().serializeToString(copy);
}

/** Gives each figure of groups, and each that can be coloured, a button that saves it as it looks. */
export function offerToSave() {
  for (const card of document.querySelectorAll("#groups .card")) {
    const figure = card.querySelector("svg") ?? card;
    const save = () => download(`${figure.getAttribute("aria-label")?.replace(/\W+/g, "-")}.svg`, [new XMLSerializer().serializeToString(figure)], "image/svg+xml");
    card.append(html("div", { class: "save" }, button("Save as SVG", save)));
  }
  for (const legend of document.querySelectorAll(".legend")) {
    const figure = legend.parentElement?.querySelector("svg[aria-label]");
    const name = legend.closest("[id]")?.id;
    if (!(figure instanceof SVGSVGElement)) continue;
    const save = () => download(`${name}-by-${coloured?.name ?? "cluster"}.svg`, [asFile(figure)], "image/svg+xml");
    legend.parentElement?.append(html("div", { class: "save" }, button("Save as SVG", save)));
  }
}

/** @type {Element[]} */
let outlined = [];

/**
 * @param {number[]} writers
 * @param {string} cell As the address names it.
 */
export function outline(writers, cell) {
  outlined.forEach((element) => element.classList.remove("chosen"));
  outlined = [...writers.flatMap((writer) => dots[writer]), ...document.querySelectorAll(`.maps a[href="#cell=${CSS.escape(cell)}"] > .cell`)];
  outlined.forEach((element) => element.classList.add("chosen"));
}
