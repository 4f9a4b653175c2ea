// Choosing prototypes by hand from the four clusterings' candidates.

import { download, recalled, remember } from "../browser.js";
import { button, counted, html } from "../dom.js";
import { atlas } from "./data.js";
import { glyph, strokesOf } from "./ink.js";

const { classes, prototypes } = atlas.characters ?? { classes: [], prototypes: [] };
const chosenNow = new Set(prototypes.map(({ id }) => id));
/** Another study, or this one run with another choice, starts afresh. */
const storageKey = `prototypes ${[...[...chosenNow].join()].reduce((sum, sign) => (Math.imul(sum, 31) + sign.charCodeAt(0)) >>> 0, 0)}`;
/** @type {Set<string>} */
const kept = new Set(recalled(storageKey) ?? chosenNow);
const tally = html("span", { class: "soft", role: "status" });
const groups = html("div", {});
const picker = html("select", { id: "choose-class" }, classes.map(({ label }, number) => html("option", { value: number }, label)));

function showTally(warning = "") {
  const served = new Set(prototypes.filter(({ id }) => kept.has(id)).map((prototype) => prototype.class));
  const bare = classes.filter(({ offers }, number) => !served.has(number) && !offers.some(({ candidates }) => candidates.some(({ id }) => kept.has(id))));
  const lost = bare.length > 0 ? ` None is kept for ${bare.map(({ label }) => `“${label}”`).join(", ")}, which the analysis would leave out.` : "";
  tally.textContent = `${counted(kept.size, "prototype")} kept in all.${lost}${warning}`;
  tally.className = lost || warning ? "caution" : "soft";
}

function startAgain() {
  kept.clear();
  chosenNow.forEach((id) => kept.add(id));
  showTally(remember(storageKey, null));
  showClass(Number(picker.value));
}

/** @param {import("./types").Candidate} candidate */
function candidateTile({ id, glyph: data, foundBy, samples }) {
  const initials = foundBy.length === 4 ? "all four" : foundBy.map((name) => name.replace(/^(.)\D*/, "$1")).join(" ");
  const tile = html("button", { type: "button", class: "tile", title: id, "aria-pressed": String(kept.has(id)) }, glyph(data), html("b", {}, initials || "–"), String(samples));
  tile.addEventListener("click", () => {
    if (!kept.delete(id)) kept.add(id);
    tile.setAttribute("aria-pressed", String(kept.has(id)));
    showTally(remember(storageKey, [...kept]));
  });
  return tile;
}

/** @param {import("./types").Offer} offer */
function indexTable({ curves }) {
  const counts = [...new Set(curves.flatMap(({ points }) => points.map(([count]) => count)))].sort((a, b) => a - b);
  if (counts.length === 0) return null;
  const rows = ["Davies-Bouldin, lower is better", "Calinski-Harabasz, higher is better"].flatMap((title, index) => [
    html("tr", {}, html("th", {}, title), counts.map((count) => html("th", { class: "number" }, String(count)))),
    ...curves.map(({ algorithm, points, preferred }) => {
      const cells = counts.map((count) => {
        const value = points.find(([other]) => other === count)?.[index + 1].toFixed(index === 0 ? 2 : 0) ?? "";
        return html("td", { class: "number" }, preferred?.[index] === count ? html("mark", {}, value) : value);
      });
      return html("tr", {}, html("td", {}, algorithm), cells);
    }),
  ]);
  const summary = html("summary", { class: "soft" }, "Both indices, by the number of clusters");
  return html("details", {}, summary, html("div", { class: "scroll", tabindex: 0 }, html("table", {}, rows)));
}

/** @param {string} wanted */
export function chooseClass(wanted) {
  showClass(classes.findIndex(({ label }) => label === wanted));
}

/** @param {number} number */
function showClass(number) {
  if (!classes[number]) return;
  picker.value = String(number);
  const sections = classes[number].offers.map((offer) => {
    const current = prototypes.filter((prototype) => prototype.class === number && strokesOf(prototype.glyph).length === offer.strokes);
    const others = offer.candidates.filter(({ id }) => !current.some((prototype) => prototype.id === id));
    const title = html("h3", {}, `${counted(offer.strokes, "stroke")}, ${counted(offer.samples, "sample")}`);
    return html("div", {}, title, html("div", { class: "tiles" }, [...current, ...others].map(candidateTile)), indexTable(offer));
  });
  groups.replaceChildren(...sections);
}

/** @param {HTMLElement} holder */
export function startChooser(holder) {
  picker.addEventListener("change", () => showClass(Number(picker.value)));
  const save = button("Download the choice", () => download("chosen-prototypes.txt", [...kept]), "primary");
  const key = "Framed candidates are kept. Under each are the algorithms that found it (T TreeClust, M MinSwap, C1 and C2 CMeans) and the samples near it.";
  holder.append(html("div", { class: "controls" }, html("label", {}, "Class ", picker), save, button("Undo all changes", startAgain), tally), html("p", { class: "soft" }, key), groups);
  showTally();
  showClass(0);
}
