// inkstyle.html: from files to a report, with the pad and the page for collecting.

import { download } from "../../crates/inkstyle-report/assets/browser.js";
import { counted, drawn, html } from "../../crates/inkstyle-report/assets/dom.js";
import { writingPad } from "../../crates/inkstyle-report/assets/pad/pad.js";
import { Cancelled, startEngine } from "./engine.js";
import { chosen, dropped } from "./files.js";

/** @typedef {{ count: number, some: string[] }} Problems */
/** @typedef {{ characters: number, texts: number, writers: number, attributes: string[], warnings: string[], skipped: Problems, passedOver: Problems, samples: [string, string | null, string][] }} Found */

const MOST_MEGABYTES = 500;
/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** The files of ink, or none for the demo. @type {import("./files.js").Named[] | null} */
let inkFiles = null;
/** Whether the worker has read them with the options as they are now. */
let isRead = false;

/**
 * @param {string} stage
 * @param {number} share
 */
function showProgress(stage, share) {
  byId("stage").textContent = `${stage}…`;
  byId("share").setAttribute("value", String(share));
}

const engine = await startEngine(showProgress, () => {
  isRead = false;
  byId("done").hidden = true;
});

/** @type {import("../../crates/inkstyle-report/assets/pad/pad.js").Ask} */
const askPad = async (question, samples) => JSON.parse(await engine.call("ask", question, samples.map((sample) => JSON.stringify(sample)).join("\n")));
Object.assign(window, { askPad });

/**
 * Runs one job at a time, with its progress and its failure in view.
 * @param {() => Promise<unknown>} job
 */
async function busyWith(job) {
  [byId("fault").hidden, byId("busy").hidden, byId("study").disabled] = [true, false, true];
  showProgress("Starting", 0);
  try {
    await job();
  } catch (failure) {
    const text = failure instanceof Error ? failure.message : String(failure);
    [byId("fault").textContent, byId("fault").hidden] = [`That did not work: ${text}.`, failure instanceof Cancelled];
  } finally {
    [byId("busy").hidden, byId("study").disabled] = [true, false];
  }
}

function readingOptions() {
  const [text, number] = [(/** @type {string} */ id) => byId(id).value.trim() || null, (/** @type {string} */ id) => (byId(id).value ? Number(byId(id).value) : null)];
  return { kind: text("kind"), path_pattern: text("pattern"), y_axis: text("y-axis"), swap_axes: byId("swap").checked, rotate: number("rotate"), rate: number("rate"), resolution: number("resolution") };
}

async function read() {
  [isRead, byId("done").hidden] = [false, true];
  if (!inkFiles) return showFound(JSON.parse(await engine.call("demo")));
  const megabytes = inkFiles.reduce((sum, [, file]) => sum + file.size, 0) / 1e6;
  if (megabytes > MOST_MEGABYTES) throw new Error(`these files have ${Math.round(megabytes)} MB, and the limit in a browser is ${MOST_MEGABYTES} MB; the inkstyle command has no such limit`);
  const [table] = chosen(byId("table").files);
  const files = [...inkFiles.map(([path, file]) => [`ink/${path}`, file]), ...(table ? [[`writers/${table[0]}`, table[1]]] : [])];
  showFound(JSON.parse(await engine.call("read", files, JSON.stringify({ ...readingOptions(), writers_table: table && `writers/${table[0]}` }))));
}

/** @param {Found} found */
function showFound({ characters, texts, writers, attributes, warnings, skipped, passedOver, samples }) {
  isRead = true;
  /**
   * @param {Problems} problems
   * @param {string} title
   */
  const listed = ({ count, some }, title) => count > 0 && html("details", {}, html("summary", {}, `${title}: ${count}`), html("ul", {}, some.map((line) => html("li", {}, line))));
  const summary = samples.length > 0 ? `${inkFiles ? "Read" : "The demo is synthetic:"} ${counted(characters, "character")} and ${counted(texts, "text sample")} by ${counted(writers, "writer")}.` : "No ink was found in these files.";
  const tiles = samples.map(([figure, label, writer]) => html("div", { class: "tile" }, drawn(figure), html("bdi", {}, label ?? "no label"), html("bdi", { class: "soft" }, writer)));
  const notes = [...warnings.map((line) => html("p", { class: "caution" }, line)), listed(skipped, "Files or samples that could not be read"), listed(passedOver, "Files that do not look like ink")];
  byId("found").replaceChildren(html("p", {}, html("b", {}, summary)), html("div", {}, notes), html("div", { class: "tiles" }, tiles));
  byId("ready").hidden = samples.length === 0;
  if (byId("groups").dataset.attributes === String(attributes)) return;
  byId("groups").dataset.attributes = String(attributes);
  byId("groups").replaceChildren(html("option", { value: "" }, "nothing"), ...[...attributes, "session", "task"].map((name) => html("option", { value: name }, name)));
  byId("covariates").replaceChildren(...attributes.map((name) => html("label", {}, html("input", { type: "checkbox", value: name }), ` ${name}`)));
  byId("allowing").hidden = true;
}

function readAgain() {
  [byId("found").textContent, byId("ready").hidden, byId("reading").hidden] = ["", true, !inkFiles];
  return busyWith(read);
}

/** @param {import("./files.js").Named[]} files */
function take(files) {
  if (files.length === 0 || byId("study").disabled) return;
  inkFiles = files;
  readAgain();
}

async function run() {
  if (!isRead) await read();
  const groups = byId("groups").value;
  const covariates = [...byId("covariates").querySelectorAll("input")].filter(({ checked, value }) => checked && value !== groups).map(({ value }) => value);
  byId("done").hidden = true;
  const report = await engine.call("run", groups || undefined, covariates);
  byId("report").replaceChildren(html("iframe", { title: "The report", srcdoc: report }));
  byId("done").hidden = false;
  byId("done").scrollIntoView();
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  "choose-files": () => byId("files").click(),
  "choose-folder": () => byId("folder").click(),
  demo: () => {
    inkFiles = null;
    return readAgain();
  },
  run: () => busyWith(run),
  cancel: engine.cancel,
  results: () => busyWith(async () => download("results.zip", await engine.call("results"), "application/zip")),
  collect: () => busyWith(async () => download("write-here.html", [await engine.call("collecting_page", byId("plan").value, Number(byId("repeats").value), byId("shuffle").checked)], "text/html")),
};
for (const [id, act] of Object.entries(ACTIONS)) byId(id).addEventListener("click", act);
for (const id of ["files", "folder"]) {
  byId(id).addEventListener("change", () => {
    take(chosen(byId(id).files));
    byId(id).value = "";
  });
}
byId("reading").addEventListener("change", readAgain);
byId("groups").addEventListener("change", () => (byId("allowing").hidden = !byId("groups").value));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer) dropped(event.dataTransfer).then(take, (failure) => busyWith(() => Promise.reject(failure)));
});
byId("plan").value = await engine.call("usual_plan");
[byId("study").disabled, byId("busy").hidden] = [false, true];
byId("pad-place").replaceWith(await writingPad({ ask: askPad, title: "Try the recogniser" }));
