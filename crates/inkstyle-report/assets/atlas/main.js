// Ties the address, the search and the controls to the panel.

import { chooseClass, startChooser } from "./choosing.js";
import { colourBy, outline } from "./colouring.js";
import { atlas, button, html } from "./dom.js";
import { startPad } from "./pad.js";
import { idleView, searchView, viewOf } from "./views.js";

const panel = /** @type {HTMLElement} */ (document.getElementById("panel"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
/** Where the keyboard goes back to when the panel closes. @type {Element | null} */
let opener = null;

/** @param {import("./views.js").View | undefined} view */
function show(view, link = "") {
  const { title, body, writers } = view ?? idleView();
  panel.replaceChildren(html("div", {}, view && button("Close", closePanel, "close"), html("h2", {}, title), body));
  panel.classList.toggle("idle", !view);
  panel.scrollTop = 0;
  outline(writers, link);
}

function closePanel() {
  search.value = "";
  history.pushState(null, "", location.pathname + location.search);
  show(undefined);
  if (opener instanceof HTMLElement || opener instanceof SVGElement) opener.focus({ preventScroll: true });
}

function follow() {
  const link = location.hash.slice(1);
  const view = viewOf(link);
  show(view, link);
  if (view) {
    if (!panel.contains(document.activeElement) && document.activeElement !== document.body) opener = document.activeElement;
    panel.focus({ preventScroll: true });
  } else if (link.startsWith("choose=")) {
    chooseClass(Number(link.slice("choose=".length)));
    document.getElementById("choose")?.scrollIntoView();
  }
}

addEventListener("hashchange", follow);
// A link to the view that the address already names fires no change, though a search may have covered that view.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) follow();
});
addEventListener("keydown", (event) => {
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
document.getElementById("colour-by")?.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) colourBy(atlas.traits[target.selectedIndex - 1]);
});

const chooser = document.getElementById("chooser");
if (chooser) startChooser(chooser);
const served = document.querySelector('meta[name="inkstyle-pad"]');
if (served) startPad(served.getAttribute("content") === "recognizer");
document.querySelectorAll("#panel, #choose, .tools").forEach((element) => element.removeAttribute("hidden"));
document.body.classList.add("explorable");
follow();
