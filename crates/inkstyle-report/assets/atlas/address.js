// The address names the open view and the colouring, as in #writer=ann&colour=sex.

import { atlas } from "./data.js";

/** @param {string} hash */
export function fieldsOf(hash = location.hash) {
  const text = hash.slice(1);
  // A plain fragment is a place on the page.
  return new URLSearchParams(text && !text.includes("=") ? { at: text } : text);
}

/** @param {URLSearchParams} fields */
export function goTo(fields) {
  location.hash = String(fields) || "explore";
}

/** @param {Record<string, string>} fields */
export function linkTo(fields) {
  return `#${new URLSearchParams(fields)}`;
}

/** @param {number} writer */
export function writerAddress(writer) {
  return linkTo({ writer: atlas.writers[writer].id });
}

/** @param {number} number */
export function classAddress(number, field = "class") {
  return linkTo({ [field]: atlas.characters?.classes[number].label ?? "" });
}

/** @param {import("./types").Prototype} prototype */
export function prototypeAddress({ name, id }) {
  return linkTo({ prototype: name, sample: id });
}

/**
 * @param {import("./types").Basis} basis
 * @param {number} cluster
 */
export function clusterAddress(basis, cluster) {
  return `#cluster=${basis}:${cluster + 1}`;
}

/**
 * @param {import("./types").Basis} basis
 * @param {number} unit
 */
export function rowAndColumn(basis, unit) {
  const columns = atlas.maps[basis]?.columns ?? 1;
  return [Math.floor(unit / columns), unit % columns];
}
