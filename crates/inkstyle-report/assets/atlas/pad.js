// The writing pad in a report, which puts its writer on the maps. It starts only where something answers its questions:
// `inkstyle serve`, or the page that the report is shown in.

import { html, part, svg } from "../dom.js";
import { writingPad } from "../pad/pad.js";
import { atlas } from "./data.js";
import { prototypeTile } from "./ink.js";
import { BASES, placeOn } from "./views.js";

/** @typedef {{ row: number, column: number, cluster: number, nearest: string[] }} Spot */
/** @typedef {Record<import("./types").Basis, Spot | null> & { styles: number[], expected: number[] }} Placed */

/** @type {import("../pad/pad.js").Ask} */
async function askServer(route, samples) {
  const body = samples.map((sample) => JSON.stringify(sample)).join("\n");
  const response = await fetch(`/api/${route}`, { method: "POST", headers: { "Content-Type": "application/jsonl" }, body });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The classes whose styles vary most over the map come first, since they say most about a writer. */
function tellingClasses() {
  const { classes, prototypes } = atlas.characters ?? { classes: [], prototypes: [] };
  const worth = classes.map(() => 0);
  for (const { plane, class: number } of prototypes) worth[number] += plane ? (plane.high - plane.low) ** 2 : 0;
  return [...classes.keys()].sort((a, b) => worth[b] - worth[a]).map((number) => classes[number].label);
}

/** @param {Placed} placed */
function placeParts(placed) {
  const places = BASES.map((basis) => {
    const [spot, map] = [placed[basis], atlas.maps[basis]];
    if (!spot || !map) return null;
    const unit = spot.row * map.columns + spot.column;
    const [cx, cy] = map.centres[unit];
    document.querySelector(`#map-${basis} svg > g`)?.append(svg("circle", { class: "you", cx, cy, r: 19 }, svg("title", {}, "You")));
    return placeOn(basis, { unit, cluster: spot.cluster - 1, nearest: spot.nearest.map((id) => atlas.writers.findIndex((writer) => writer.id === id)) });
  });
  return [
    html("div", { class: "columns" }, places),
    part("The styles that you use", placed.styles.map((style) => prototypeTile(style))),
    part("How it expects you to write the others", placed.expected.map((style) => prototypeTile(style))),
  ];
}

/** @param {boolean} isEmbedded */
export async function startPad(isEmbedded) {
  /** @type {import("../pad/pad.js").Ask} */
  const ask = isEmbedded ? Reflect.get(parent, "askPad") : askServer;
  const { characters, text } = atlas.maps;
  const wanted = [characters && "characters", text && "words"].filter(Boolean).join(" or ");
  const invitation = wanted ? `Keep a few ${wanted}, and your place on the map shows here.` : "This study has no map to place you on, but you can keep and download ink.";
  /** @param {object[]} samples */
  async function answer(samples) {
    /** @type {Placed | { unplaced: string } | null} */
    const placed = samples.length > 0 ? await ask("place", samples) : null;
    document.querySelectorAll(".you").forEach((ring) => ring.remove());
    if (placed && !("unplaced" in placed)) return html("div", {}, placeParts(placed));
    return html("p", { class: "soft" }, placed ? `You are not on the map yet: ${placed.unplaced}.` : invitation);
  }
  const prompts = characters ? { character: tellingClasses() } : text ? { text: undefined } : {};
  document.getElementById("findings")?.after(await writingPad({ ask, title: "Where do you write?", prompts, answer }));
  document.querySelector(".bar nav a")?.after(html("a", { href: "#pad" }, "Pad"));
}
