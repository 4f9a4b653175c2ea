// A browser, a scratch folder and the command, for the tests of the pages.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";

export const INKSTYLE = resolve(process.env.INKSTYLE ?? "target/debug/inkstyle");
export const folder = mkdtempSync(join(tmpdir(), "inkstyle-"));
/** With FIREFOX set to its path, the tests drive a stock Firefox, which cannot be given a pen, or have its scripts turned off. */
export const onlyChromium = { skip: Boolean(process.env.FIREFOX) };
const browser = await (process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] }));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function inkstyle(...words) {
  return execFileSync(INKSTYLE, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export function jsonLines(path) {
  return readFileSync(resolve(folder, path), "utf8").trim().split("\n").map((line) => JSON.parse(line));
}

/** Runs `use` on a page, then fails if the page logged an error or asked for anything but itself or its server. */
export async function visit(address, use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];
  const own = address.startsWith("http") ? new URL(address).origin : address.split("#")[0];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => [own, "blob:", "data:"].some((start) => request.url().startsWith(start)) || faults.push(request.url()));
  try {
    await page.goto(address);
    await use(page, faults);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

/** Writes a synthetic sample on the surface with the mouse. */
export async function write(page, { strokes }, within = page) {
  await within.locator(".surface").scrollIntoViewIfNeeded();
  const box = await within.locator(".surface").boundingBox();
  const [left, top] = [0, 1].map((axis) => Math.min(...strokes.flat().map((point) => point[axis])));
  for (const stroke of strokes) {
    const points = stroke.filter((_, index) => index % 3 === 0 || index === stroke.length - 1);
    for (const [index, [x, y]] of points.entries()) {
      await page.mouse.move(box.x + 20 + (x - left) / 4, box.y + 20 + (y - top) / 4);
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
}

export async function downloaded(within, buttonName, name, page = within) {
  const button = within.getByRole("button", { name: buttonName });
  if (process.env.FIREFOX) {
    // A stock Firefox tells its driver of no download, so the file is taken as the page hands it over.
    await page.evaluate(() => {
      const create = URL.createObjectURL;
      window.handedOver = new Promise((resolve) => (URL.createObjectURL = (blob) => (resolve(blob), create(blob))));
    });
    await button.click();
    writeFileSync(join(folder, name), await page.evaluate(async () => (await window.handedOver).text()));
    return name;
  }
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  await download.saveAs(join(folder, name));
  return name;
}
