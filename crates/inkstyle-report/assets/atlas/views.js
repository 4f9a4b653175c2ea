// What the panel shows of a writer, a prototype, a class, a cell or a cluster.

import { classAddress, clusterAddress, rowAndColumn, writerAddress } from "./address.js";
import { button, counted, drawn, firstFew, html, part, percent } from "../dom.js";
import { atlas } from "./data.js";
import { glyph, prototypeTile, replay, smallMap, strokeTile, whereOn, writerLink } from "./ink.js";
import { movementPlayer } from "./movement.js";

/** @typedef {import("./types").Basis} Basis */
/** @typedef {{ title: string, body: import("../dom.js").Child[], writers: number[] }} View */

/** @type {Basis[]} */
export const BASES = ["characters", "text"];
const everyWriter = atlas.writers.map((_, writer) => writer);

/** @param {string} text */
function soft(text) {
  return html("p", { class: "soft" }, text);
}

function replayButton() {
  const element = button("▶ Replay the pen", () => replay(element.closest("aside") ?? element));
  return element;
}

/**
 * @param {Basis} basis
 * @param {number} unit
 */
function cellName(basis, unit) {
  const [row, column] = rowAndColumn(basis, unit);
  return `Row ${row}, column ${column}`;
}

/**
 * A cell on one map, with its cluster and some nearest writers.
 * @param {Basis} basis
 * @param {{ unit: number, cluster: number, nearest: number[] }} place
 */
export function placeOn(basis, { unit, cluster, nearest }) {
  const map = atlas.maps[basis];
  if (!map) return null;
  const cell = html("a", { href: `#cell=${basis}:${rowAndColumn(basis, unit)}` }, cellName(basis, unit));
  const links = html("p", {}, cell, ", in ", html("a", { href: clusterAddress(basis, cluster) }, `cluster ${cluster + 1}`));
  const chips = html("div", { class: "chips" }, nearest.map((other) => writerLink(other)));
  return part(`On the map by ${basis}`, [whereOn(map, (other) => other === unit), html("div", {}, links, soft("Nearest writers"), chips)], "beside");
}

/** @param {number} writer */
function inTree(writer) {
  const hand = atlas.text?.hands[writer];
  if (!hand || hand.named === null) return null;
  const show = button("Show in the tree", () => {
    document.getElementById("tree")?.scrollIntoView();
    const [dot, panel] = [document.querySelector(`#tree [data-writer="${writer}"]`), show.closest("aside")?.getBoundingClientRect()];
    dot?.scrollIntoView({ block: "center", inline: "center" });
    // On a narrow screen the panel covers the lower part of the page.
    if (dot && panel?.left === 0) scrollBy(0, dot.getBoundingClientRect().top - 0.7 * panel.top);
  });
  const halves = hand.paired ? "The two halves of their words are most like each other. " : "One half of their words is more like someone else's than like the other half. ";
  const named = hand.named === writer ? ["They were recognised from their strokes."] : ["By their strokes they were taken for ", writerLink(hand.named), "."];
  return part("In the tree", [html("p", {}, halves, named), show], "");
}

/**
 * @param {number} writer
 * @returns {View}
 */
function writerView(writer) {
  const { id, counts, attributes, joined, movements } = atlas.writers[writer];
  const [characters, text] = [atlas.characters?.hands[writer], atlas.text?.hands[writer]];
  const amounts = [counts[0] > 0 && counted(counts[0], "character"), counts[1] > 0 && counted(counts[1], "text sample"), joined !== null && `joins ${percent(joined)} of their letters`];
  const facts = [...amounts.filter(Boolean), ...Object.entries(attributes ?? {}).map(([name, value]) => `${name}: ${value}`)];
  /** @param {[number, string]} letter */
  const letterTile = ([number, data]) => html("a", { class: "tile", href: classAddress(number) }, glyph(data, 40), atlas.characters?.classes[number].label);
  const places = BASES.map((basis) => {
    const place = atlas.maps[basis]?.places[writer];
    return place && placeOn(basis, place);
  });
  const body = [
    soft(facts.join(" · ")),
    part("Their movement", movements.map(movementPlayer), ""),
    ...places,
    part("Rarest habits, with the share of writers who have them", (characters?.habits ?? []).slice(0, 10).map(([number]) => prototypeTile(number))),
    part("Their alphabet", firstFew(characters?.alphabet ?? [], letterTile, 70)),
    characters && html("p", {}, replayButton()),
    part("Their words", (text?.words ?? []).map(drawn)),
    inTree(writer),
    ...(text?.halves ?? []).map(({ name, top }) => part(`Most used strokes in up to 20 words: ${name}`, top.map(([cell, count]) => strokeTile(cell, String(count))))),
  ];
  return { title: id, body, writers: [writer] };
}

/**
 * Each key's share of some counts, the greatest first.
 * @param {number[][]} counts
 */
function shares(counts) {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  /** @type {Map<number, number>} */
  const sums = new Map();
  for (const [key, count] of counts) sums.set(key, (sums.get(key) ?? 0) + count / total);
  return [...sums].sort((a, b) => b[1] - a[1]);
}

/**
 * A cell of the stroke alphabet, such as `3,12`.
 * @param {string} name
 * @returns {View | undefined}
 */
function strokeView(name) {
  const [row, column] = name.split(",").map(Number);
  const cell = row * (atlas.text?.columns ?? 0) + column;
  if (!atlas.text?.strokes[cell] || !(column < atlas.text.columns)) return undefined;
  const { classes, prototypes } = atlas.characters ?? { classes: [], prototypes: [] };
  const styles = atlas.text.parts.filter(([own]) => own === cell).map(([, style, count]) => [style, count]);
  const letters = shares(styles.map(([style, count]) => [prototypes[style].class, count]));
  const users = everyWriter.filter((writer) => atlas.text?.hands[writer]?.halves.some(({ top }) => top.some(([own]) => own === cell)));
  const found = styles.length > 0 ? `It was counted ${counted(styles.reduce((sum, [, count]) => sum + count, 0), "time")} in the letters of some of the text.` : "It was found in no letter: that takes labelled text, and a stroke that is made on paper.";
  const body = [
    html("div", { class: "beside" }, drawn(atlas.text.strokes[cell]), soft(found)),
    part("The letters that it is part of", letters.slice(0, 12).map(([number, share]) => html("a", { href: classAddress(number) }, `${classes[number].label} ${percent(share)}`)), "chips"),
    part("The styles that it is part of", firstFew(shares(styles), ([style, share]) => prototypeTile(style, percent(share)), 12)),
    part("Among the most used strokes of", firstFew(users, (writer) => writerLink(writer), 24), "chips"),
  ];
  return { title: `Stroke in row ${row}, column ${column}`, body, writers: users };
}

/** @param {import("./types").Prototype} prototype */
function planeOf({ plane }) {
  const map = atlas.maps.characters;
  if (!plane || !map) return null;
  const ramp = html("span", { class: "ramp" });
  ramp.style.background = `linear-gradient(90deg, ${atlas.ramp.join()})`;
  const legend = html("div", {}, soft("Light where the map's writers use this style."), html("p", {}, plane.low.toFixed(2), ramp, plane.high.toFixed(2)));
  return part("Its plane", [smallMap(map, (unit) => atlas.ramp[parseInt(plane.steps[unit], 36) - 10], "The component plane"), legend], "beside");
}

/**
 * @param {number} number
 * @returns {View | undefined}
 */
function prototypeView(number) {
  if (!atlas.characters) return undefined;
  const { prototypes, classes, hands } = atlas.characters;
  const prototype = prototypes[number];
  const uses = hands.map((hand) => hand?.habits.find(([style]) => style === number)?.[1] ?? 0);
  const users = everyWriter.filter((writer) => uses[writer] > 0).sort((a, b) => uses[b] - uses[a]);
  const ofClass = html("a", { href: classAddress(prototype.class) }, `“${classes[prototype.class].label}”`);
  const about = html("p", {}, `${percent(prototype.adoption)} of those who wrote `, ofClass, ` use it, in ${counted(prototype.samples, "sample")}. This one is by `, writerLink(prototype.writer), prototype.cut ? ", and was cut from a word." : ".");
  /** @param {[number, string][]} found */
  const related = (found) => found.map(([other, counts]) => html("div", { class: "beside" }, prototypeTile(other), soft(counts)));
  const body = [
    html("div", { class: "beside" }, glyph(prototype.glyph, 130), html("div", {}, about, replayButton())),
    prototype.foundBy.length > 0 && soft(`The clustering methods that found it: ${prototype.foundBy.join(", ")}.`),
    part("In words", prototype.words.map(drawn)),
    part("Its strokes, with their shares", shares((atlas.text?.parts ?? []).filter(([, style]) => style === number).map(([cell, , count]) => [cell, count])).slice(0, 8).map(([cell, share]) => strokeTile(cell, percent(share)))),
    planeOf(prototype),
    part("Nearest samples", prototype.nearest.map(([writer, data]) => html("a", { class: "tile", href: writerAddress(writer), title: atlas.writers[writer].id }, glyph(data), atlas.writers[writer].short))),
    part("Goes with", related(prototype.together), ""),
    part("Excludes", related(prototype.exclusive), ""),
    part(`Used by ${counted(users.length, "writer")}`, firstFew(users, (writer) => writerLink(writer, ` × ${uses[writer]}`), 24), "chips"),
  ];
  return { title: `Style ${prototype.name}`, body, writers: users };
}

/**
 * @param {number} number
 * @returns {View | undefined}
 */
function classView(number) {
  if (!atlas.characters) return undefined;
  const styles = atlas.characters.prototypes.flatMap((prototype, style) => (prototype.class === number ? [style] : []));
  const choose = html("a", { href: classAddress(number, "choose") }, "Choose its prototypes");
  const body = [html("p", { class: "controls" }, replayButton(), choose), part(counted(styles.length, "style"), firstFew(styles, (style) => prototypeTile(style), 100))];
  return { title: `Class “${atlas.characters.classes[number].label}”`, body, writers: [] };
}

/**
 * A writer's name over a little of their ink, in the classes that mark the place if they wrote those.
 * @param {Basis} basis
 * @param {number} writer
 * @param {number[]} markers
 */
function resident(basis, writer, markers) {
  const marked = new Set(markers.map((style) => atlas.characters?.prototypes[style]?.class));
  const alphabet = atlas.characters?.hands[writer]?.alphabet ?? [];
  const letters = [...alphabet].sort(([a], [b]) => Number(marked.has(b)) - Number(marked.has(a))).slice(0, 8);
  const ink = basis === "text" ? (atlas.text?.hands[writer]?.words ?? []).slice(0, 2).map(drawn) : letters.map(([, data]) => glyph(data, 42));
  return html("div", { class: "resident" }, writerLink(writer), ink);
}

/**
 * @param {Basis} basis
 * @param {string} title
 * @param {(place: { unit: number, cluster: number }) => boolean} isHere
 * @param {number[]} markers
 * @param {import("../dom.js").Child[]} about
 * @returns {View | undefined}
 */
function regionView(basis, title, isHere, markers, about) {
  const map = atlas.maps[basis];
  if (!map) return undefined;
  const writers = everyWriter.filter((writer) => map.places[writer] && isHere(map.places[writer]));
  const body = [
    html("div", { class: "beside" }, whereOn(map, (unit) => isHere({ unit, cluster: map.clusters[unit] })), html("p", {}, `${counted(writers.length, "writer")} on the map by ${basis}. `, about)),
    part("What marks it", markers.map((style) => (basis === "text" ? strokeTile(style) : prototypeTile(style)))),
    part("Its writers", firstFew(writers, (writer) => resident(basis, writer, markers), 12), ""),
  ];
  return { title, body, writers };
}

/**
 * @param {string} what
 * @returns {View}
 */
export function deadLinkView(what) {
  return { title: "Not in this report", body: [soft(`This report has no ${what}. The link may be from another run, with other data or settings.`)], writers: [] };
}

/**
 * A cell such as `text:3,2`, or a cluster such as `text:1`.
 * @param {string} kind
 * @param {string} name
 */
function mapView(kind, name) {
  const [, basisName, first, second] = /^(\w+):(\d+)(?:,(\d+))?$/.exec(name) ?? [];
  const basis = BASES.find((known) => known === basisName);
  const map = basis && atlas.maps[basis];
  if (!map) return undefined;
  const [cell, number] = [Number(first) * map.columns + Number(second), Number(first) - 1];
  if (kind === "cell" && Number(second) < map.columns && map.centres[cell]) {
    const cluster = html("a", { href: clusterAddress(basis, map.clusters[cell]) }, `cluster ${map.clusters[cell] + 1}`);
    return regionView(basis, cellName(basis, cell), ({ unit }) => unit === cell, map.unitMarkers[cell], ["It lies among the writers of ", cluster, "."]);
  }
  if (kind !== "cluster" || !map.clusterMarkers[number]) return undefined;
  const stability = `Its stability is ${map.stability[number].toFixed(2)} of 1.`;
  return regionView(basis, `Cluster ${number + 1}`, ({ cluster }) => cluster === number, map.clusterMarkers[number], [stability]);
}

/**
 * The view that an address names, if it names any.
 * @param {URLSearchParams} fields
 * @returns {View | undefined}
 */
export function viewOf(fields) {
  const { classes, prototypes } = atlas.characters ?? { classes: [], prototypes: [] };
  const kind = ["writer", "prototype", "class", "choose", "cell", "cluster", "stroke"].find((field) => fields.has(field));
  if (!kind) return undefined;
  const [name, sample] = [fields.get(kind) ?? "", fields.get("sample")];
  const dead = deadLinkView(kind === "prototype" && sample ? `style with the sample “${sample}”, which was ${name}` : `${kind === "choose" ? "class" : kind} “${name}”`);
  /**
   * @param {number} number
   * @param {(number: number) => View | undefined} view
   */
  const found = (number, view) => (number < 0 ? dead : view(number));
  if (kind === "writer") return found(atlas.writers.findIndex(({ id }) => id === name), writerView);
  if (kind === "prototype") return found(prototypes.findIndex((style) => (sample ? style.id === sample : style.name === name)), prototypeView);
  if (kind === "stroke") return strokeView(name) ?? dead;
  if (kind === "cell" || kind === "cluster") return mapView(kind, name) ?? dead;
  return found(classes.findIndex(({ label }) => label === name), kind === "class" ? classView : () => undefined);
}

/** @returns {View} */
export function idleView() {
  const body = [
    soft("Choose a cell, a cluster, a writer or a style anywhere on the page to see more of it here. The address bar then holds a link to that view."),
    part(counted(everyWriter.length, "writer"), firstFew(everyWriter, (writer) => writerLink(writer), 18), "chips"),
    part("Classes", firstFew((atlas.characters?.classes ?? []).map(({ label }, number) => ({ label, number })), ({ label, number }) => html("a", { href: classAddress(number) }, label), 70), "chips"),
  ];
  return { title: "Explore", body, writers: [] };
}
