// What the panel shows of a writer, a prototype, a class, a cell or a cluster.

import { atlas, button, counted, firstFew, html, part, percent } from "./dom.js";
import { drawn, glyph, prototypeTile, replay, smallMap, strokeTile, whereOn, writerLink } from "./ink.js";

/** @typedef {import("./types").Basis} Basis */
/** @typedef {{ title: string, body: import("./dom.js").Child[], writers: number[] }} View */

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
  const columns = atlas.maps[basis]?.columns ?? 1;
  return `Row ${Math.floor(unit / columns)}, column ${unit % columns}`;
}

/**
 * A cell on one map, with its cluster and some nearest writers.
 * @param {Basis} basis
 * @param {number} unit
 * @param {number[]} nearest
 */
export function placeOn(basis, unit, nearest) {
  const map = atlas.maps[basis];
  if (!map) return null;
  const cluster = map.clusters[unit];
  const cell = html("a", { href: `#cell=${basis}:${unit}` }, cellName(basis, unit));
  const links = html("p", {}, cell, ", in ", html("a", { href: `#cluster=${basis}:${cluster}` }, `cluster ${cluster + 1}`));
  const chips = html("div", { class: "chips" }, nearest.map((other) => writerLink(other)));
  return part(`On the map by ${basis}`, [whereOn(map, (other) => other === unit), html("div", {}, links, soft("Nearest writers"), chips)], "beside");
}

/** @param {number} writer */
function inTree(writer) {
  const hand = atlas.text?.hands[writer];
  if (!hand || hand.named === null) return null;
  const show = button("Show in the tree", () => {
    document.getElementById("tree")?.scrollIntoView();
    document.querySelector(`#tree [data-writer="${writer}"]`)?.scrollIntoView({ block: "center" });
  });
  const halves = hand.paired ? "Their two halves meet first in the tree. " : "Their two halves do not meet first in the tree. ";
  const named = hand.named === writer ? ["The discriminants name them."] : ["The discriminants take them for ", writerLink(hand.named), "."];
  return part("In the tree", [html("p", {}, halves, named), show], "");
}

/**
 * @param {number} writer
 * @returns {View}
 */
function writerView(writer) {
  const { id, counts, attributes } = atlas.writers[writer];
  const [characters, text] = [atlas.characters?.hands[writer], atlas.text?.hands[writer]];
  const amounts = [counts[0] > 0 && counted(counts[0], "character"), counts[1] > 0 && counted(counts[1], "text sample")];
  const facts = [...amounts.filter(Boolean), ...Object.entries(attributes ?? {}).map(([name, value]) => `${name}: ${value}`)];
  /** @param {[number, string]} letter */
  const letterTile = ([number, data]) => html("a", { class: "tile", href: `#class=${number}` }, glyph(data, 40), atlas.characters?.classes[number].label);
  const places = BASES.map((basis) => {
    const place = atlas.maps[basis]?.places[writer];
    return place && placeOn(basis, place.unit, place.nearest);
  });
  const body = [
    soft(facts.join(" · ")),
    ...places,
    part("Rarest habits, with the share of writers who have them", (characters?.habits ?? []).slice(0, 10).map(([number]) => prototypeTile(number))),
    part("Their alphabet", firstFew(characters?.alphabet ?? [], letterTile, 70)),
    characters && html("p", {}, replayButton()),
    part("Their words", (text?.words ?? []).map(drawn)),
    inTree(writer),
    ...(text?.halves ?? []).map(({ name, top }) => part(`Most used strokes: ${name}`, top.map(([cell, count]) => strokeTile(cell, String(count))))),
  ];
  return { title: id, body, writers: [writer] };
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
  const ofClass = html("a", { href: `#class=${prototype.class}` }, `“${classes[prototype.class].label}”`);
  const about = html("p", {}, `${percent(prototype.adoption)} of those who wrote `, ofClass, ` use it, in ${counted(prototype.samples, "sample")}. This one is by `, writerLink(prototype.writer), ".");
  /** @param {[number, number][]} found */
  const related = (found) => found.map(([other, r]) => prototypeTile(other, `r = ${r.toFixed(2)}`));
  const body = [
    html("div", { class: "beside" }, glyph(prototype.glyph, 130), html("div", {}, about, replayButton())),
    prototype.foundBy.length > 0 && soft(`A centre in ${prototype.foundBy.join(", ")}.`),
    planeOf(prototype),
    part("Nearest samples", prototype.nearest.map(([writer, data]) => html("a", { class: "tile", href: `#writer=${writer}` }, glyph(data), html("b", {}, atlas.writers[writer].id)))),
    part("Goes with", related(prototype.together)),
    part("Excludes", related(prototype.exclusive)),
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
  const choose = html("a", { href: `#choose=${number}` }, "Choose its prototypes");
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
 * @param {(unit: number) => boolean} isHere
 * @param {number[]} markers
 * @param {import("./dom.js").Child[]} about
 * @returns {View | undefined}
 */
function regionView(basis, title, isHere, markers, about) {
  const map = atlas.maps[basis];
  if (!map) return undefined;
  const writers = everyWriter.filter((writer) => map.places[writer] && isHere(map.places[writer].unit));
  const body = [
    html("div", { class: "beside" }, whereOn(map, isHere), html("p", {}, `${counted(writers.length, "writer")} on the map by ${basis}. `, about)),
    part("What marks it", markers.map((style) => (basis === "text" ? strokeTile(style) : prototypeTile(style)))),
    part("Its writers", firstFew(writers, (writer) => resident(basis, writer, markers), 12), ""),
  ];
  return { title, body, writers };
}

/**
 * The view that a link such as `writer=3` or `cell=text:12` names, if there is one.
 * @param {string} link
 * @returns {View | undefined}
 */
export function viewOf(link) {
  const [, kind, basisName, digits] = /^(\w+)=(?:(\w+):)?(\d+)$/.exec(link) ?? [];
  const number = Number(digits);
  if (kind === "writer" && atlas.writers[number]) return writerView(number);
  if (kind === "prototype" && atlas.characters?.prototypes[number]) return prototypeView(number);
  if (kind === "class" && atlas.characters?.classes[number]) return classView(number);
  const basis = BASES.find((name) => name === basisName);
  const map = basis && atlas.maps[basis];
  if (map && kind === "cell" && map.centres[number]) {
    const cluster = html("a", { href: `#cluster=${basis}:${map.clusters[number]}` }, `cluster ${map.clusters[number] + 1}`);
    return regionView(basis, cellName(basis, number), (unit) => unit === number, map.unitMarkers[number], ["It lies in ", cluster, "."]);
  }
  if (map && kind === "cluster" && map.clusterMarkers[number]) {
    const stability = `Its stability under resampling is ${map.stability[number].toFixed(2)}.`;
    return regionView(basis, `Cluster ${number + 1}`, (unit) => map.clusters[unit] === number, map.clusterMarkers[number], [stability]);
  }
  return undefined;
}

/**
 * Classes and writers whose name holds `query`, exact matches first.
 * @param {string} query
 * @returns {View}
 */
export function searchView(query) {
  /** @param {string[]} names */
  const matching = (names) => {
    const found = names.flatMap((name, number) => (name.toLowerCase().includes(query.toLowerCase()) ? [number] : []));
    return found.sort((a, b) => Number(names[b] === query) - Number(names[a] === query));
  };
  const labels = (atlas.characters?.classes ?? []).map(({ label }) => label);
  const [classes, writers] = [matching(labels), matching(atlas.writers.map(({ id }) => id))];
  const body = [
    part("Classes", firstFew(classes, (number) => html("a", { href: `#class=${number}` }, labels[number]), 40), "chips"),
    part("Writers", firstFew(writers, (writer) => writerLink(writer), 40), "chips"),
    classes.length + writers.length === 0 && soft("No writer or class has this in its name."),
  ];
  return { title: `Search: ${query}`, body, writers: [] };
}

/** @returns {View} */
export function idleView() {
  const body = [
    soft("Choose a cell, a cluster, a writer or a style anywhere on the page to see more of it here. The address bar then holds a link to that view."),
    part(counted(everyWriter.length, "writer"), firstFew(everyWriter, (writer) => writerLink(writer), 18), "chips"),
    part("Classes", firstFew((atlas.characters?.classes ?? []).map(({ label }, number) => ({ label, number })), ({ label, number }) => html("a", { href: `#class=${number}` }, label), 70), "chips"),
  ];
  return { title: "Explore", body, writers: [] };
}
