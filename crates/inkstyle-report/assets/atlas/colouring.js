// The writers' dots on the maps and in the tree: their colours, and which are chosen.

import { atlas, html } from "./dom.js";

const UNKNOWN = "#8885";
const OTHER = "#777";

/** @type {SVGElement[][]} */
const dots = atlas.writers.map(() => []);
for (const dot of document.querySelectorAll("circle[data-writer]")) {
  if (dot instanceof SVGElement) dots[Number(dot.dataset.writer)].push(dot);
}

/** @param {import("./types").Atlas["traits"][number] | undefined} trait The attribute, or none for the clusters. */
export function colourBy(trait) {
  /** @param {number | null} value */
  const colour = (value) => (value === null ? UNKNOWN : (atlas.colours[value] ?? OTHER));
  dots.forEach((own, writer) => own.forEach((dot) => (dot.style.fill = trait ? colour(trait.of_writer[writer]) : "")));
  const entries = (trait?.values ?? []).slice(0, atlas.colours.length).map((name, value) => [name, colour(value)]);
  if (trait && trait.values.length > entries.length) entries.push(["other", OTHER]);
  if (trait?.of_writer.includes(null)) entries.push(["unknown, or one writer only", UNKNOWN]);
  for (const legend of document.querySelectorAll(".legend")) {
    legend.replaceChildren(...entries.map(([name, fill]) => html("span", {}, html("i", { style: `background: ${fill}` }), name)));
    legend.parentElement?.classList.toggle("by-attribute", Boolean(trait));
  }
}

/** @type {Element[]} */
let outlined = [];

/**
 * @param {number[]} writers
 * @param {string} link The view's link, which a cell may have too.
 */
export function outline(writers, link) {
  outlined.forEach((element) => element.classList.remove("chosen"));
  outlined = [...writers.flatMap((writer) => dots[writer]), ...document.querySelectorAll(`.maps a[href="#${CSS.escape(link)}"] > .cell`)];
  outlined.forEach((element) => element.classList.add("chosen"));
}
