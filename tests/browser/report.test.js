import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { downloaded, folder, inkstyle, jsonLines, onlyChromium, visit } from "./harness.js";

inkstyle("demo", "--writers", "40");
const report = (results = "out") => pathToFileURL(join(folder, results, "report.html")).href;
const section = (page, title) => page.locator("#panel section", { has: page.locator("h3", { hasText: title }) });
const heading = (page, text) => page.locator("#panel h2", { hasText: text }).waitFor();

test("a cluster and a cell show their writers, their ink and what marks them", () =>
  visit(report(), async (page) => {
    await page.locator("#findings .mark").first().click();
    await heading(page, "Cluster 1");
    assert.equal(await page.locator("#panel .resident").count(), 10);
    assert.equal(await page.locator("#map-characters circle.chosen").count(), 10);
    assert.equal(await page.locator("#panel .resident").first().locator(".pen").count(), 8);
    assert.ok((await section(page, "What marks it").locator(".tile").count()) > 0);

    const [, row] = readFileSync(join(folder, "out/writers.csv"), "utf8").split("\n").map((line) => line.split(","));
    await page.locator("#map-text a", { hasText: `Row ${row[7]}, column ${row[8]}:` }).press("Enter");
    await heading(page, `Row ${row[7]}, column ${row[8]}`);
    assert.ok((await page.locator("#panel .resident", { hasText: row[0] }).locator("svg").count()) > 0);
  }));

test("a prototype shows its plane, users, samples and relations, and replays", () =>
  visit(report(), async (page) => {
    await page.locator(".pairs .tile").first().click();
    await heading(page, "Style ");
    for (const title of ["Its plane", "Nearest samples", "Goes with", "Excludes"]) {
      assert.ok((await section(page, title).locator("svg").count()) > 0, title);
    }
    assert.equal(await page.locator("#map-characters circle.chosen").count(), Number((await section(page, "Used by").locator("h3").textContent()).match(/\d+/)));
    await page.getByRole("button", { name: "Replay" }).click();
    assert.ok((await page.evaluate(() => document.getAnimations().length)) > 0);
  }));

test("a writer is found by search, shows their hand, and has a link", async () => {
  let link;
  await visit(report(), async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("tic-007");
    await page.keyboard.press("Enter");
    await heading(page, /^synthetic-007/);
    assert.equal(await section(page, "Their alphabet").locator(".tile").count(), 62);
    assert.equal(await section(page, "Rarest habits").locator(".tile").count(), 10);
    assert.equal(await section(page, "Most used strokes").locator(".tile").count(), 30);
    assert.equal(await section(page, "On the map by characters").locator(".chips a").count(), 5);
    await page.getByRole("button", { name: "Show in the tree" }).click();
    assert.equal(await page.locator("#tree circle.chosen").count(), 2);
    link = page.url();
    await page.keyboard.press("Escape");
    await heading(page, "Explore");
    await page.locator("#search").fill("g");
    await page.keyboard.press("Enter");
    await heading(page, "Class “g”");
  });
  await visit(link, (page) => heading(page, "synthetic-007"));
  await visit(`${report()}#writer=9999`, (page) => heading(page, "Not in this report"));
  await visit(`${report()}#prototype=a%231&sample=gone`, (page) => heading(page, "Not in this report"));
});

test("the arrows go through the results, which hold styles and need no accents", () =>
  visit(report(), async (page) => {
    await page.locator("#search").fill("E#2");
    await page.keyboard.press("Enter");
    await heading(page, "Style E#2");
    await page.locator("#search").fill("SYNTHÉTIC-01");
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await heading(page, "synthetic-011");
  }));

test("an attribute's colours have the only key, stay in the address, print and can be saved", () =>
  visit(report(), async (page) => {
    const key = ["style: cursive", "style: mixed", "style: print"];
    await page.locator("#colour-by").selectOption({ label: "style" });
    await page.locator("#findings .mark").first().click();
    await page.locator("#colour-by").selectOption({ label: "sex" });
    await page.goBack();
    await page.reload();
    await heading(page, "Cluster 1");
    const saved = readFileSync(join(folder, await downloaded(page.locator("#tree"), "Save as SVG", "tree.svg", page)), "utf8");
    assert.ok(key.every((entry) => saved.includes(entry)) && !saved.includes("Cluster 1"));
    await page.emulateMedia({ media: "print" });
    assert.ok(await page.locator("#panel h2").isVisible());
    for (const figure of ["#map-characters", "#tree"]) {
      assert.deepEqual((await page.locator(`${figure} .legend span`).allTextContents()).sort(), key);
      assert.equal(await page.locator(`${figure} .cluster-key:visible`).count(), 0);
      const fills = await page.locator(`${figure} circle[data-writer]`).evaluateAll((dots) => dots.map((dot) => dot.style.fill));
      assert.equal(new Set(fills).size, 3);
    }
  }));

test("a class that is left without a prototype is named", () =>
  visit(`${report()}#choose=7`, async (page) => {
    while (await page.locator("#chooser [aria-pressed=true]").count()) await page.locator("#chooser [aria-pressed=true]").first().click();
    assert.match(await page.locator("#chooser [role=status]").textContent(), /None is kept for “7”/);
    inkstyle("analyze", "out/corpus.jsonl", "-o", "bare", "--prototypes", await downloaded(page, "Download the choice", "bare.txt"));
    assert.match(jsonLines("bare/prototypes.jsonl").map(({ label }) => label).join(""), /^[^7]+$/);
    assert.match(readFileSync(join(folder, "bare/report.html"), "utf8"), /No prototype was chosen for 1 class/);
  }));

test("prototypes can be chosen, downloaded and used", () =>
  visit(`${report()}#choose=7`, async (page) => {
    const [dropped, added] = await Promise.all(["true", "false"].map((state) => page.locator(`#chooser [aria-pressed=${state}]`).first().getAttribute("title")));
    for (const id of [dropped, added]) await page.getByTitle(id, { exact: true }).click();
    await page.reload();
    assert.match(await page.locator("#chooser table").first().textContent(), /Davies-Bouldin.*MinSwap.*Calinski-Harabasz/);
    inkstyle("analyze", "out/corpus.jsonl", "-o", "chosen", "--prototypes", await downloaded(page, "Download the choice", "choice.txt"));
    const [before, afterwards] = ["out", "chosen"].map((results) => jsonLines(`${results}/prototypes.jsonl`).map(({ id }) => id));
    assert.deepEqual(afterwards.sort(), [...before.filter((id) => id !== dropped), added].sort());
  }));

test("markup in names stays text", async () => {
  const markup = `</script><img src=x onerror="document.title='ran'"><!--&`;
  const samples = jsonLines("out/corpus.jsonl").slice(0, 1500);
  const disguised = (text) => text.replaceAll(/"(synthetic-001|a|cursive)"/g, JSON.stringify(markup));
  writeFileSync(join(folder, "markup.jsonl"), samples.map((sample) => disguised(JSON.stringify(sample))).join("\n"));
  inkstyle("analyze", "markup.jsonl", "-o", "markup");
  await visit(report("markup"), async (page) => {
    await page.locator("#colour-by").selectOption({ label: "style" });
    for (const link of [0, 1]) {
      await page.locator("#search").fill("onerror");
      await page.locator("#panel .chips a").nth(link).click();
      await heading(page, markup);
    }
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await page.title(), /Writing styles/);
  });
});

test("the figures show without JavaScript", onlyChromium, () =>
  visit(report(), async (page) => {
    assert.equal(await page.locator("figure .card:has(svg)").count(), 16);
    assert.ok(await page.locator("#map-characters svg").first().isVisible());
    assert.ok(!(await page.locator("#search").isVisible()));
  }, { javaScriptEnabled: false }));

test("a phone needs no sideways scrolling, and shows a writer in the tree above the panel", () =>
  visit(`${report()}#writer=synthetic-001`, async (page) => {
    await heading(page, "synthetic-001");
    await page.getByRole("button", { name: "Show in the tree" }).click();
    const [bar, dot, panel] = await Promise.all([".bar", "#tree circle.chosen", "#panel"].map((part) => page.locator(part).first().boundingBox()));
    assert.ok(bar.height < dot.y && dot.y < panel.y, JSON.stringify([bar, dot, panel]));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }, { viewport: { width: 360, height: 700 }, colorScheme: "dark" }));
