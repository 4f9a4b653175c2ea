// The writing pad: it keeps ink in the browser, reads it, and teaches the recogniser.

import { download } from "../browser.js";
import { button, counted, html, percent, svg } from "../dom.js";
import { freshKey, openShelf } from "./shelf.js";
import { inkOf, nameOf, pathOf, surface } from "./surface.js";

/** @typedef {"character" | "text"} Kind */
/** @typedef {ReturnType<typeof inkOf> & { id: string, writer: string, kind: Kind, label: string }} Sample */
/** @typedef {{ sample: Sample, learntBy?: string, isDropped?: boolean }} Kept `learntBy` names the memory that has learnt it. */
/** @typedef {(route: string, samples: object[]) => Promise<any>} Ask It fails with a TypeError if nobody answers. */
/**
 * @typedef {object} PadOptions
 * @property {Ask} ask
 * @property {string} title
 * @property {Partial<Record<Kind, string[]>>} [prompts] What to prompt for first; a kind that is missing comes last.
 * @property {(samples: Sample[]) => Promise<Node>} [answer] What to show of one writer's kept ink.
 */

const PAD_PROMPTS = {
  character: [..."abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"],
  text: "garden quickly window bright jumped harbour velvet feather yellow morning zebra kitchen".split(" "),
};
/** Milliseconds between tries to reach a server that is away. */
const RETRY = 2000;

/** @param {Sample} sample */
function thumbnail({ strokes }) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis])).map((values) => [Math.min(...values) - 4, Math.max(...values) + 4]);
  return svg("svg", { viewBox: `${left} ${top} ${right - left} ${bottom - top}`, "aria-hidden": "true" }, svg("path", { d: strokes.map(pathOf).join("") }));
}

/** @param {PadOptions} options */
export async function writingPad({ ask, title, prompts = {}, answer }) {
  const status = html("p", { id: "pad-status", class: "soft", role: "status" });
  let [trouble, storageTrouble, notice] = ["", "", ""];
  const shelf = await openShelf("pad", () => {
    storageTrouble = "This browser will not keep your ink, so download it before you leave.";
    status.textContent = storageTrouble;
  });
  const draft = shelf.get("draft") ?? {};
  const kinds = /** @type {Kind[]} */ ([...new Set([...Object.keys(prompts), "character", "text"])]);
  const kind = html("select", { id: "pad-kind", "aria-label": "What to write" }, kinds.map((value) => html("option", { value }, value === "text" ? "Words" : "Characters")));
  const label = html("input", { id: "pad-label", "aria-label": "What you write", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const writerName = html("input", { id: "pad-writer", size: 10, autocomplete: "off" });
  const [name, guesses, tiles, answers] = [html("span", { id: "pad-name" }), html("div", { id: "pad-guesses", class: "controls" }), html("div", { class: "tiles kept" }), html("div", { id: "pad-answers" })];
  const pad = surface(changed);
  let [prompted, guessing, settling, retry] = [draft.prompted ?? 0, 0, Promise.resolve(), 0];

  const writer = () => writerName.value.trim() || "you";
  const kindNow = () => /** @type {Kind} */ (kind.value);
  const all = () => /** @type {[string, Kept][]} */ (shelf.all("sample"));
  const kept = () => all().filter(([, { isDropped }]) => !isDropped);
  const own = () => kept().filter(([, { sample }]) => sample.writer === writer());

  function tell(text = "") {
    notice = text;
    const others = kept().length - own().length;
    status.textContent = [`${counted(own().length, "sample")} kept${others > 0 ? `, and ${others} by others` : ""}.`, notice, trouble, storageTrouble].join(" ").trim();
  }

  /** @param {unknown} failure */
  function report(failure) {
    trouble = failure instanceof TypeError ? "The server does not answer; your ink is kept, and can be downloaded." : `${failure instanceof Error ? failure.message : failure}.`;
    tell(notice);
    clearTimeout(retry);
    if (failure instanceof TypeError) retry = setTimeout(() => settle(), RETRY);
  }

  function changed() {
    name.textContent = `Write the ${nameOf(label.value.trim())}`;
    shelf.put("draft", { strokes: pad.strokes(), writer: writerName.value, kind: kind.value, label: label.value, prompted });
    guess().catch(report);
  }

  async function guess() {
    const turn = ++guessing;
    if (pad.strokes().length === 0) return guesses.replaceChildren();
    /** @type {{ candidates: { label: string, probability: number }[], none?: number }} */
    const { candidates, none = 0 } = await ask("recognize", [{ writer: writer(), kind: kind.value, ...inkOf(pad.strokes()) }]);
    const choices = candidates.map((candidate) => button(`${candidate.label}  ${percent(candidate.probability)} sure`, () => keep(candidate.label)));
    if (turn === guessing) guesses.replaceChildren(html("span", { class: "soft" }, none > 0.5 ? "Probably none of these:" : "It reads (choose one to keep it so):"), ...choices);
  }

  /** Brings the recogniser and the answers into step with the kept ink, one question at a time. */
  function settle() {
    const tile = (/** @type {[string, Kept]} */ [key, { sample }]) => {
      const remove = button("×", () => drop([key]));
      remove.setAttribute("aria-label", `Drop ${sample.label}`);
      return html("span", { class: "tile" }, thumbnail(sample), html("span", {}, sample.label, remove));
    };
    tiles.replaceChildren(...own().reverse().map(tile));
    tell();
    settling = settling.then(catchUp).catch(report);
  }

  async function catchUp() {
    const { memory } = await ask("about", []);
    trouble = "";
    for (const [key, { sample, learntBy, isDropped }] of all()) {
      if (isDropped) {
        if (learntBy === memory) await ask("unlearn", [sample]);
        shelf.remove(key);
      } else if (learntBy !== memory && sample.kind === "character" && sample.writer === writer()) {
        try {
          await ask("learn", [sample]);
        } catch (failure) {
          if (failure instanceof TypeError) throw failure;
          report(failure);
          break;
        }
        shelf.put(key, { ...shelf.get(key), learntBy: memory });
      }
    }
    const asked = writer();
    const shown = await answer?.(own().map(([, { sample }]) => sample));
    if (shown && asked === writer()) answers.replaceChildren(shown);
    tell(notice);
  }

  function prompt(step = 1) {
    const list = prompts[kindNow()] ?? PAD_PROMPTS[kindNow()];
    label.value = list[(prompted += step) % list.length];
    pad.clear();
  }

  /** @param {string} text */
  function keep(text) {
    if (pad.strokes().length === 0 || !text) return tell(text ? "Write on the pad first." : "Type what you wrote first.");
    const id = freshKey();
    shelf.put(`sample ${id}`, { sample: { id, once: true, writer: writer(), kind: kind.value, label: text, ...inkOf(pad.strokes()) } });
    prompt();
    settle();
  }

  /** @param {string[]} keys */
  function drop(keys) {
    keys.forEach((key) => shelf.put(key, { ...shelf.get(key), isDropped: true }));
    settle();
  }

  function nextPerson() {
    const names = new Set([writer(), ...all().map(([, { sample }]) => sample.writer)]);
    let number = names.size + 1;
    while (names.has(`writer-${number}`)) number++;
    writerName.value = `writer-${number}`;
    answers.replaceChildren();
    pad.forgetPen();
    prompt(-prompted);
    settle();
  }

  function deleteAll() {
    if (!confirm(`Delete ${counted(kept().length, "sample")} from this browser? What the recogniser has learnt from them stays.`)) return;
    kept().forEach(([key]) => shelf.remove(key));
    settle();
  }

  const section = html(
    "section",
    { id: "pad" },
    html("h2", {}, title),
    html("p", { class: "soft" }, "Write the prompt with a pen, a finger or the mouse, and keep it with Enter. You can type another prompt. The recogniser learns each character that you keep, and your ink stays in this browser until you delete it."),
    html("div", { class: "controls" }, html("label", {}, "Writer ", writerName), button("Next person", nextPerson), kind),
    html("label", { class: "controls" }, name, label),
    pad.element,
    html("div", { class: "controls" }, button("Keep", () => keep(label.value.trim()), "primary"), button("Undo stroke", pad.undo), button("Clear", pad.clear), button("Skip", () => prompt())),
    guesses,
    html(
      "div",
      { class: "controls" },
      button("Drop the last kept", () => drop(own().slice(-1).map(([key]) => key))),
      button("Download the ink", () => (kept().length > 0 ? download("ink.jsonl", kept().map(([, { sample }]) => JSON.stringify(sample))) : tell("There is no ink to download yet."))),
      button("Delete all ink", deleteAll),
    ),
    status,
    tiles,
    answers,
  );
  // Writing takes the focus from the last button, so that Enter keeps the ink and presses nothing else.
  section.tabIndex = -1;
  pad.element.addEventListener("pointerdown", () => section.focus({ preventScroll: true }));
  section.addEventListener("keydown", ({ key, target }) => key === "Enter" && (target === section || target === label) && keep(label.value.trim()));
  kind.addEventListener("change", () => prompt(-prompted));
  label.addEventListener("input", changed);
  writerName.addEventListener("change", () => {
    answers.replaceChildren();
    changed();
    settle();
  });
  writerName.value = draft.writer ?? "you";
  if (draft.strokes?.length > 0) {
    [kind.value, label.value] = [draft.kind, draft.label];
    pad.show(draft.strokes);
    changed();
  } else {
    prompt(0);
  }
  settle();
  return section;
}
