// Finding a writer, a class or a style by a part of its name.

import { classAddress, prototypeAddress } from "./address.js";
import { firstFew, html, part } from "../dom.js";
import { atlas } from "./data.js";
import { writerLink } from "./ink.js";

/** Letters with a stroke have no decomposition. @type {Record<string, string>} */
const UNSTRUCK = { đ: "d", ł: "l", ø: "o", ħ: "h", ı: "i", ß: "ss" };

/** @param {string} text */
function folded(text) {
  return text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[đłøħıß]/g, (letter) => UNSTRUCK[letter]);
}

/**
 * The numbers of the names that hold `query`, whatever its case and accents; exact matches first.
 * @param {string[]} names
 * @param {string} query
 */
function matching(names, query) {
  const wanted = folded(query);
  const found = names.flatMap((name, number) => (folded(name).includes(wanted) ? [number] : []));
  /** @param {number} number */
  const closeness = (number) => Number(names[number] === query) + Number(folded(names[number]) === wanted);
  return found.sort((a, b) => closeness(b) - closeness(a));
}

/**
 * @param {string} query
 * @returns {import("./views.js").View}
 */
export function searchView(query) {
  const { classes, prototypes } = atlas.characters ?? { classes: [], prototypes: [] };
  const labels = matching(classes.map(({ label }) => label), query);
  const writers = matching(atlas.writers.map(({ id }) => id), query);
  const styles = query.includes("#") ? matching(prototypes.map(({ name }) => name), query) : [];
  const body = [
    part("Classes", firstFew(labels, (number) => html("a", { href: classAddress(number) }, classes[number].label), 40), "chips"),
    part("Styles", firstFew(styles, (style) => html("a", { href: prototypeAddress(prototypes[style]) }, prototypes[style].name), 40), "chips"),
    part("Writers", firstFew(writers, (writer) => writerLink(writer), 40), "chips"),
    labels.length + writers.length + styles.length === 0 && html("p", { class: "soft" }, "No writer, class or style has this in its name."),
  ];
  return { title: `Search: ${query}`, body, writers: [] };
}
