// The page on which participants write. It keeps each answer in the browser, and gives one file for each participant.

import { download } from "../browser.js";
import { button, counted, html } from "../dom.js";
import { freshKey, openShelf } from "./shelf.js";
import { inkOf, nameOf, surface } from "./surface.js";

/** @typedef {{ text: string, kind: "character" | "text", task: string, isFree: boolean }} Prompt */
/** @typedef {{ name: string, text: string, choices: string[] }} Question */
/** @typedef {{ code: string, answers: Record<string, string>, done: number, draft: import("./surface.js").Stroke[], isHandedIn: boolean }} Participant */

/** @type {{ key: string, instructions: string, consent: string, questions: Question[], prompts: Prompt[] }} */
const plan = JSON.parse(document.getElementById("plan")?.textContent ?? "");
const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
const store = await openShelf(`collect ${plan.key}`, () => document.getElementById("unsafe")?.removeAttribute("hidden"));
/** Without the signs that are easily taken for each other. */
const CODE_SIGNS = "ACDEFHJKMNPRTUVWXY3479";

/** @param {string} text */
const paragraphs = (text) => text.split("\n").filter(Boolean).map((line) => html("p", {}, line));
const participants = () => /** @type {[string, Participant][]} */ (store.all("participant"));
/** @param {string} key */
const samplesOf = (key) => store.all(`ink of ${key} `).map(([, sample]) => sample);

/**
 * @param {string} key
 * @param {Partial<Participant>} changes
 */
function update(key, changes) {
  store.put(key, { ...store.get(key), ...changes });
}

/**
 * One participant's file, as its lines.
 * @param {string} key
 */
function linesOf(key) {
  const [{ code, answers }, samples] = [store.get(key), samplesOf(key)];
  const uses = (/** @type {string} */ pointer) => samples.filter((sample) => sample.pointer === pointer).length;
  const [device] = ["pen", "touch", "mouse"].sort((a, b) => uses(b) - uses(a));
  return samples.map((sample) => JSON.stringify({ writer: code, once: true, attributes: { device, ...answers }, ...sample }));
}

/** @param {string} key */
function save(key) {
  download(`${store.get(key).code}.jsonl`, linesOf(key));
  update(key, { isHandedIn: true });
}

/** @param {string | null} key */
function turnTo(key) {
  store.put("current", key);
  if (!key || !store.get(key)) return welcome();
  return store.get(key).done < plan.prompts.length ? write(key) : finish(key);
}

function welcome() {
  const suggested = Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => CODE_SIGNS[byte % CODE_SIGNS.length]).join("");
  const code = html("input", { value: suggested, required: "", maxlength: 40, pattern: "[\\p{L}\\p{N}][\\p{L}\\p{N}_\\-]*", title: "Letters, digits, - and _", autocomplete: "off" });
  const fields = plan.questions.map(({ choices }) => (choices.length > 0 ? html("select", {}, ["", ...choices].map((choice) => html("option", {}, choice))) : html("input", { autocomplete: "off" })));
  const form = html(
    "form",
    {},
    paragraphs(plan.instructions),
    html("label", {}, "Your code. Keep this one, unless you were given another.", code),
    plan.questions.map(({ text }, number) => html("label", {}, text, fields[number])),
    plan.consent && html("div", { class: "card" }, paragraphs(plan.consent), html("label", { class: "agree" }, html("input", { type: "checkbox", required: "" }), "I agree")),
    html("button", { class: "primary" }, "Start"),
  );
  const earlier = () => participants().find(([, own]) => own.code.toLowerCase() === code.value.toLowerCase());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [known] = earlier() ?? [];
    if (known) return void (confirm(`Someone has already written here as ${code.value}. Was that you? If not, cancel and take another code.`) && turnTo(known));
    const answers = Object.fromEntries(plan.questions.map(({ name }, number) => [name, fields[number].value.trim()]).filter(([, value]) => value));
    const key = `participant ${freshKey()}`;
    update(key, { code: code.value, answers, done: 0, draft: [], isHandedIn: false });
    turnTo(key);
  });
  stage.replaceChildren(form, forTheOrganiser() ?? "");
}

/** Several people may write on one device. Their ink is never shown. */
function forTheOrganiser() {
  const keys = participants().map(([key]) => key).filter((key) => samplesOf(key).length > 0);
  if (keys.length === 0) return null;
  const saveAll = () => {
    download(`${counted(keys.length, "participant").replace(" ", "-")}.jsonl`, keys.flatMap(linesOf));
    keys.forEach((key) => update(key, { isHandedIn: true }));
  };
  const deleteAll = () => {
    const waiting = keys.filter((key) => !store.get(key).isHandedIn).length;
    if (!confirm(`Delete the ink of ${counted(keys.length, "participant")} from this device?${waiting > 0 ? ` That of ${waiting} has not been downloaded.` : ""}`)) return;
    store.all("").forEach(([key]) => store.remove(key));
    welcome();
  };
  const summary = html("summary", { class: "soft" }, `For the organiser: this device holds the ink of ${counted(keys.length, "participant")}`);
  return html("details", {}, summary, html("p", { class: "controls" }, button("Download all of it", saveAll), button("Delete all of it", deleteAll)));
}

/** @param {string} key */
function write(key) {
  const pad = surface(() => update(key, { draft: pad.strokes() }));
  const [what, text, count, hint] = [html("p", { class: "soft" }), html("p", { id: "prompt" }), html("span", { class: "soft" }), html("span", { class: "soft", role: "status" })];
  const progress = html("progress", { max: plan.prompts.length });
  const back = button("Back", () => {
    const { done } = store.get(key);
    if (done > 0) moveTo(done - 1);
  });
  /** @param {number} number */
  const slot = (number) => `ink of ${key} ${String(number).padStart(5, "0")}`;

  /** @param {number} number */
  function moveTo(number) {
    update(key, { done: number, draft: [] });
    if (number < plan.prompts.length) show();
    else finish(key);
  }

  function show() {
    const { done, draft } = store.get(key);
    const prompt = plan.prompts[done];
    [what.textContent, text.textContent] = [prompt.isFree ? "On this page:" : `Write the ${nameOf(prompt.text)}:`, prompt.text];
    [progress.value, count.textContent, back.disabled] = [done, `${done + 1} of ${plan.prompts.length}`, done === 0];
    hint.textContent = store.get(slot(done)) ? "You have written this one. Write it again to replace it, or go on." : "";
    text.classList.toggle("long", prompt.text.length > 24);
    pad.rule(prompt.isFree || prompt.text.length > 70 ? 7 : prompt.text.length > 16 ? 2 : 1);
    pad.show(draft);
  }

  function next() {
    const { done, code } = store.get(key);
    const { text: label, kind, task, isFree } = plan.prompts[done];
    if (pad.strokes().length > 0) {
      store.put(slot(done), { id: `${code}-${done + 1}-${key.split("-").at(-1)}`, kind, task, label: isFree ? undefined : label, ...inkOf(pad.strokes()) });
      update(key, { isHandedIn: false });
    } else if (!store.get(slot(done))) {
      return void (hint.textContent = "Write on the lines first, or skip this one.");
    }
    moveTo(done + 1);
  }

  const section = html(
    "section",
    { tabindex: -1 },
    html("div", { class: "controls" }, progress, count),
    what,
    text,
    pad.element,
    html("div", { class: "controls" }, button("Next", next, "primary"), button("Undo stroke", pad.undo), button("Clear", pad.clear), back, button("Skip", () => moveTo(store.get(key).done + 1)), button("Stop here", () => finish(key))),
    html("p", {}, hint),
  );
  pad.element.addEventListener("pointerdown", () => section.focus({ preventScroll: true }));
  section.addEventListener("keydown", ({ key: pressed, target }) => pressed === "Enter" && target === section && next());
  stage.replaceChildren(section);
  show();
}

/** @param {string} key */
function finish(key) {
  const [{ code, done }, written] = [store.get(key), samplesOf(key).length];
  // Browsers share only a few types of file, and inkstyle reads ink by its content.
  const files = [new File(linesOf(key).map((line) => `${line}\n`), `${code}.txt`, { type: "text/plain" })];
  const share = () => void navigator.share({ files }).then(() => update(key, { isHandedIn: true }), () => {});
  const goOn = () => {
    update(key, { done: Math.min(done, plan.prompts.length - 1) });
    write(key);
  };
  stage.replaceChildren(
    html("h2", {}, "Thank you"),
    html("p", {}, `You wrote ${written} of ${counted(plan.prompts.length, "prompt")}, under the code ${code}. `, written > 0 && "Nothing has been sent: save the file, and hand it in as you were asked to."),
    html(
      "p",
      { class: "controls" },
      written > 0 && button("Download my file", () => save(key), "primary"),
      written > 0 && navigator.canShare?.({ files }) && button("Share my file", share),
      button("Back to writing", goOn),
      button("Next person", () => turnTo(null)),
    ),
  );
}

turnTo(store.get("current"));
