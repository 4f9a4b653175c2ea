// Building elements. Users' text only ever becomes text nodes.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} text
 * @param {() => void} act
 */
export function button(text, act, kind = "") {
  const element = html("button", { type: "button", class: kind }, text);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(share < 0.0095 ? 1 : 0)}%`;
}

/**
 * A heading over some items, or nothing if there are none.
 * @param {string} title
 * @param {Child[]} items
 */
export function part(title, items, layout = "tiles") {
  return items.length > 0 && html("section", {}, html("h3", {}, title), html("div", { class: layout }, items));
}

/**
 * The first few of many items, and a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Node} show
 * @param {number} few
 * @returns {Node[]}
 */
export function firstFew(items, show, few) {
  const shown = items.slice(0, few).map(show);
  if (items.length <= few) return shown;
  const more = button(`${items.length - few} more`, () => more.replaceWith(...firstFew(items.slice(few), show, 4 * few)));
  return [...shown, more];
}

/**
 * A figure that inkstyle drew; it holds none of the user's text.
 * @param {string} markup
 */
export function drawn(markup) {
  const holder = html("template", {});
  holder.innerHTML = markup;
  return holder.content;
}
