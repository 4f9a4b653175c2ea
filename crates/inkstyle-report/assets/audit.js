// The curator's choices on the audit sheet. Each radio button's value is the line that it puts in the list.

import { download, recalled, remember } from "./browser.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("findings"));
const key = `audit ${form.dataset.digest}`;
const radios = [...form.querySelectorAll("input")];
/** @type {Map<string, string | null>} */
const choices = new Map(recalled(key) ?? []);

/** @param {HTMLInputElement} radio */
function wordsOf(radio) {
  return radio.labels?.[0].textContent ?? null;
}

function lines() {
  return radios.filter(({ checked }) => checked).map(({ value }) => value);
}

function showTally(warning = "") {
  const all = lines();
  const counting = all.filter((line) => !line.startsWith("#")).length;
  form.querySelector("output")?.replaceChildren(`${counting} of ${all.length} findings will be carried out.${warning}`);
}

for (const radio of radios) if (choices.has(radio.name) && choices.get(radio.name) === wordsOf(radio)) radio.checked = true;
showTally();
form.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  choices.set(target.name, wordsOf(target));
  showTally(remember(key, [...choices]));
});
form.querySelector("button")?.addEventListener("click", (event) => {
  event.preventDefault();
  download("findings.txt", [form.dataset.guide?.trim() ?? "", ...lines()]);
});
