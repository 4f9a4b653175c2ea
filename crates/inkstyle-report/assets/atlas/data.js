// What the page knows of its study.

/** @type {import("./types").Atlas} */
export const atlas = JSON.parse(document.getElementById("data")?.textContent ?? "");
