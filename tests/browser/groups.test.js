import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { downloaded, folder, inkstyle, press, visit } from "./harness.js";

inkstyle("demo", "--writers", "24", "--groups", "style", "--covariates", "age");
const address = `file://${folder}/out/report.html`;

test("a group's typical ink leads to a replay at the pace of the writing, and its figure saves as SVG", () =>
  visit(address, async (page) => {
    const figure = page.locator("#groups figure").last();
    assert.match(readFileSync(join(folder, await downloaded(figure, "Save as SVG", "ink.svg", page)), "utf8"), /^<svg.*style: cursive/s);
    await figure.locator("a").first().dispatchEvent("click");
    const picture = () => page.locator(".movement").evaluate((canvas) => canvas.toDataURL());
    const whole = await picture();
    await page.getByLabel("Time", { exact: true }).fill("20");
    assert.notEqual(await picture(), whole);
    await press(page, "▶ Play");
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await page.getByRole("button", { name: "▶ Play" }).waitFor();
    assert.equal(await picture(), whole);
  }));

test("a stroke of the alphabet leads to its letters' styles, and those back to their strokes", () =>
  visit(address, async (page) => {
    const [row, column] = /row(\d+)_column(\d+)/.exec(readFileSync(join(folder, "out/stroke-letters.csv"), "utf8")).slice(1);
    await page.locator(`#text a[href="#stroke=${row},${column}"]`).dispatchEvent("click");
    await page.locator("#panel section", { hasText: "The styles that it is part of" }).locator("a").first().click();
    await page.locator("#panel section", { hasText: "Its strokes" }).locator("a").first().click();
    await page.getByRole("heading", { name: /^Stroke in row/ }).waitFor();
  }));
