// The writing pad. It starts only in a page that `inkstyle serve` has marked, since it needs the server's answers.

import { download } from "../browser.js";
import { atlas, button, counted, html, part, percent, svg } from "./dom.js";
import { prototypeTile } from "./ink.js";
import { BASES, placeOn } from "./views.js";

/** @typedef {[x: number, y: number, seconds: number, pressure?: number]} Point */
/** @typedef {{ kind: "character" | "text", label: string, strokes: Point[][] }} Written */
/** @typedef {{ row: number, column: number, cluster: number, nearest: string[] }} Spot */
/** @typedef {Record<import("./types").Basis, Spot | null> & { styles: number[], expected: number[] }} Placed */

const WORDS = "garden quickly window bright jumped harbour velvet feather yellow morning zebra kitchen".split(" ");

/**
 * @param {string} route
 * @param {object[]} samples
 */
async function ask(route, samples) {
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

/**
 * A surface that records pen, touch or mouse.
 * @param {() => void} onStroke
 */
function surface(onStroke) {
  const element = svg("svg", { class: "surface", role: "img", "aria-label": "Writing surface" });
  /** @type {Point[][]} */
  const strokes = [];
  /** The pointer that is writing; a palm that lands later is ignored. @type {number | null} */
  let writing = null;
  /** @param {PointerEvent} event */
  const record = (event) => {
    const { left, top } = element.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top].map((value) => Math.round(value * 100) / 100);
    const seconds = Math.round(event.timeStamp * 10) / 1e4;
    // A mouse or a finger reports a constant in place of a pressure.
    strokes.at(-1)?.push(event.pointerType === "pen" ? [x, y, seconds, event.pressure] : [x, y, seconds]);
  };
  const draw = () => element.lastElementChild?.setAttribute("d", `M${strokes.at(-1)?.map(([x, y]) => `${x} ${y}`).join(" ")}h0`);
  element.addEventListener("pointerdown", (event) => {
    if (writing !== null || event.button !== 0) return;
    writing = event.pointerId;
    element.setPointerCapture(writing);
    strokes.push([]);
    element.append(svg("path", {}));
    record(event);
    draw();
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId !== writing) return;
    const coalesced = event.getCoalescedEvents?.() ?? [];
    (coalesced.length > 0 ? coalesced : [event]).forEach(record);
    draw();
  });
  element.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId !== writing) return;
    writing = null;
    onStroke();
  });
  const take = () => {
    element.replaceChildren();
    return strokes.splice(0);
  };
  return { element, strokes, take };
}

/** @param {Placed | null} placed */
function placeParts(placed) {
  document.querySelectorAll(".you").forEach((ring) => ring.remove());
  if (!placed) return [html("p", { class: "soft" }, "Keep a few characters or words, and your place on the map shows here.")];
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

/** @param {boolean} recognises Whether the server has a recogniser. */
export function startPad(recognises) {
  /** @type {Written[]} */
  const kept = [];
  const classes = tellingClasses();
  const [answers, guesses, status] = [html("div", { id: "pad-answers" }), html("div", { id: "pad-guesses", class: "controls" }), html("p", { class: "soft", role: "status" })];
  const kinds = [classes.length > 0 || recognises ? "character" : "", "text"].filter(Boolean);
  const kind = html("select", { id: "pad-kind" }, kinds.map((value) => html("option", { value }, value === "text" ? "word" : value)));
  const label = html("input", { id: "pad-label", class: "label", "aria-label": "What you write", autocomplete: "off", autocapitalize: "off" });
  const writer = html("input", { id: "pad-writer", value: "you", size: 10 });
  /** Answers can overtake each other; only the last question's counts. */
  const asked = { place: 0, recognize: 0 };
  let prompts = 0;

  /** @param {Written[]} samples */
  const signed = (samples) => samples.map((sample) => ({ writer: writer.value.trim() || "you", ...sample }));
  /** @param {unknown} failure */
  const report = (failure) => (status.textContent = failure instanceof TypeError ? "The server does not answer; your ink can still be downloaded." : String(failure instanceof Error ? failure.message : failure));

  async function guess() {
    const turn = ++asked.recognize;
    if (!recognises || kind.value !== "character" || pad.strokes.length === 0) return guesses.replaceChildren();
    /** @type {{ candidates: { label: string, probability: number }[], none: number }} */
    const { candidates, none } = await ask("recognize", [{ kind: "character", strokes: pad.strokes }]);
    const choices = candidates.map((candidate) => button(`${candidate.label}  ${percent(candidate.probability)}`, () => keep(candidate.label)));
    if (turn === asked.recognize) guesses.replaceChildren(html("span", { class: "soft" }, none > 0.5 ? "Probably none of these:" : "It reads:"), ...choices);
  }

  async function place() {
    const turn = ++asked.place;
    status.textContent = `${counted(kept.length, "sample")} kept`;
    const placed = kept.length > 0 ? await ask("place", signed(kept)) : null;
    if (turn === asked.place) answers.replaceChildren(html("div", {}, placeParts(placed)));
  }

  function clear() {
    pad.take();
    guess().catch(report);
  }

  function prompt() {
    const list = kind.value === "text" ? WORDS : classes;
    label.value = list[prompts++ % list.length] ?? "";
    clear();
  }

  /** @param {string} name */
  function keep(name) {
    if (pad.strokes.length === 0 || !name) return void (status.textContent = name ? "Write on the pad first." : "Type what you wrote first.");
    /** @type {Written} */
    const sample = { kind: kind.value === "text" ? "text" : "character", label: name, strokes: pad.take() };
    kept.push(sample);
    if (recognises && sample.kind === "character") ask("learn", signed([sample])).catch(report);
    prompt();
    place().catch(report);
  }

  function undo() {
    kept.pop();
    place().catch(report);
  }

  const pad = surface(() => void guess().catch(report));
  kind.addEventListener("change", prompt);
  const save = button("Download the ink", () => download("ink.jsonl", signed(kept).map((sample) => JSON.stringify(sample))));
  const hint = `Write the prompt with a pen, a finger or the mouse, then keep it. You can type another prompt${recognises ? ", or pick a reading; the recogniser learns from each character that you keep" : ""}.`;
  const section = html(
    "section",
    { id: "pad" },
    html("h2", {}, "Where do you write?"),
    html("p", { class: "soft" }, hint),
    html("div", { class: "controls" }, html("label", {}, "Write the ", kind), label),
    pad.element,
    guesses,
    html("div", { class: "controls" }, button("Keep", () => keep(label.value.trim()), "primary"), button("Clear", clear), button("Skip", prompt), button("Drop the last kept", undo), html("label", {}, "Writer ", writer), save),
    status,
    answers,
  );
  document.getElementById("findings")?.after(section);
  document.querySelector(".bar nav a")?.after(html("a", { href: "#pad" }, "Pad"));
  prompt();
  place().catch(report);
}
