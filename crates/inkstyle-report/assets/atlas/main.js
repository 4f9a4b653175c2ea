// Ties the address, the search and the controls to the panel.

import { fieldsOf, goTo } from "./address.js";
import { chooseClass, startChooser } from "./choosing.js";
import { colourBy, offerToSave, outline } from "./colouring.js";
import { button, html } from "../dom.js";
import { atlas } from "./data.js";
import { startPad } from "./pad.js";
import { searchView } from "./search.js";
import { deadLinkView, idleView, viewOf } from "./views.js";

const panel = /** @type {HTMLElement} */ (document.getElementById("panel"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const colourChoice = /** @type {HTMLSelectElement | null} */ (document.getElementById("colour-by"));
/** Where the keyboard goes back to when the panel closes. @type {Element | null} */
let opener = null;
/** What the address last named, besides the colouring. @type {string | null} */
let followed = null;

/** @param {import("./views.js").View | undefined} view */
function show(view, cell = "") {
  const { title, body, writers } = view ?? idleView();
  panel.replaceChildren(html("div", {}, view && button("Close", closePanel, "close"), html("h2", {}, title), body));
  panel.classList.toggle("idle", !view);
  panel.scrollTop = 0;
  outline(writers, cell);
}

/**
 * Follows a link, and keeps the colouring.
 * @param {string} hash
 */
function open(hash) {
  const [fields, colour] = [fieldsOf(hash), fieldsOf().get("colour")];
  if (colour) fields.set("colour", colour);
  // The address may name this view already, though a search has covered it.
  followed = null;
  goTo(fields);
  follow();
}

function closePanel() {
  search.value = "";
  open("");
  if (opener instanceof HTMLElement || opener instanceof SVGElement) opener.focus({ preventScroll: true });
}

function follow() {
  const fields = fieldsOf();
  const colour = fields.get("colour");
  const trait = atlas.traits.find(({ name }) => name === colour);
  if (colourChoice) colourChoice.value = trait?.name ?? "";
  colourBy(trait);
  fields.delete("colour");
  if (String(fields) === followed) return;
  followed = String(fields);
  const view = colour && !trait ? deadLinkView(`attribute “${colour}”`) : viewOf(fields);
  show(view, fields.get("cell") ?? "");
  if (view) {
    if (!panel.contains(document.activeElement) && document.activeElement !== document.body) opener = document.activeElement;
    panel.focus({ preventScroll: true });
  } else if (fields.has("choose")) {
    chooseClass(fields.get("choose") ?? "");
    document.getElementById("choose")?.scrollIntoView();
  } else {
    document.getElementById(fields.get("at") ?? "")?.scrollIntoView();
  }
}

/**
 * The arrows move between the search and its results.
 * @param {KeyboardEvent} event
 */
function stepThroughResults(event) {
  const stops = [search, ...panel.querySelectorAll(".chips > *")];
  const [at, step] = [stops.findIndex((stop) => stop === event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  const next = step && at >= 0 && search.value.trim() && stops[at + step];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

addEventListener("hashchange", follow);
addEventListener("click", (event) => {
  const hash = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!hash || !hash.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(hash);
});
addEventListener("keydown", (event) => {
  stepThroughResults(event);
  if (event.key === "Escape" && !panel.classList.contains("idle")) closePanel();
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    search.select();
  }
});
search.addEventListener("input", () => show(search.value.trim() ? searchView(search.value.trim()) : undefined));
search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter" && search.value.trim()) panel.querySelector("a")?.click();
});
colourChoice?.addEventListener("change", () => {
  const fields = fieldsOf();
  if (colourChoice.value) fields.set("colour", colourChoice.value);
  else fields.delete("colour");
  goTo(fields);
  follow();
});

const chooser = document.getElementById("chooser");
if (chooser) startChooser(chooser);
const served = document.querySelector('meta[name="inkstyle-pad"]');
if (served) startPad(served.getAttribute("content") === "embedded");
offerToSave();
document.querySelectorAll("#panel, #choose, .bar [hidden]").forEach((element) => element.removeAttribute("hidden"));
document.body.classList.add("explorable");
follow();
