import assert from "node:assert/strict";
import { createCipheriv } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { entries, hash, launch, open, pageOf, resealed, run, saved, swapped } from "./club.js";

const MARKUP = `</script></title><img src=x onerror=alert(1)><b id=loud>$& {{ 7*7 }} "é" 🎲`;

const scenario = saved(`title = '${MARKUP}'\nrules = "tabletop"\nyear = 1848`, "toml");
const { game } = JSON.parse(run(["new", scenario, "--phrase", MARKUP, "--phrase", "Grüß Gott", "--json"]));
/** @param {string} side @param {string} orders */
const order = (side, orders) => run(["order", game, "--as", side], orders);
order("austrian", `march forced units 8 for ${MARKUP}\nroll 100d6\nroll 40d1000000\ndone`);
order("italian", "rally for a second try");
run(["moderate", game, "rollback", "--reason", MARKUP]);
run(["moderate", game, "pause", "--reason", "holidays"]);
run(["moderate", game, "resume", "--reason", "back again"]);
order("italian", "supply cf 7 for Vicenza\nroll 2d6");
order("italian", "resign");
const record = run(["export", game]);
const truePage = pageOf(record);
const seals = record.trim().split("\n").map(hash);

const browser = await launch();
after(() => browser.close());
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

/** @param {(lines: any[]) => unknown} forge */
function forged(forge) {
  const lines = entries(record);
  forge(lines);
  return resealed(lines);
}

test("a true record checks out, offline, and every throw is listed", async () => {
  const { page, mishaps } = await open(browser, truePage);
  assert.match(await page.innerText("#verdict"), /dice check out[^]*10 lines, 6 throws and 145 dice[^]*risorgimento verify/);
  await page.click("#throw-count");
  const listed = await page.locator("#throws li").allInnerTexts();
  const throws = entries(record).flatMap((line) => line.throws ?? []);
  assert.equal(listed.length, throws.length);
  for (const [i, thrown] of throws.entries()) {
    for (const part of [thrown.for, thrown.link, thrown.values.join(" ")]) assert.ok(listed[i].includes(part), part);
    assert.equal(listed[i].includes("undone"), thrown.n === 4);
  }
  assert.match(await page.innerText("#luck"), /The Austrians threw 101 six-sided dice/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.deepEqual(mishaps, []);
});

test("rollbacks and moderators' acts stand above the replay, and lead to their lines", async () => {
  const { page } = await open(browser, truePage);
  assert.match(await page.innerText("#acts"), /Rolled back to line 3[^]*Paused[^]*holidays[^]*Resumed/);
  await page.click("#acts >> text=line 6");
  assert.match(await page.innerText("#step"), /Line 6 of 10[^]*Paused/);
});

test("the keyboard steps through the game, with its map and log", async () => {
  const { page } = await open(browser, truePage);
  await page.press("#first", "Enter");
  const setUp = await page.getAttribute("#map", "src");
  for (const key of ["Left", "Right", "Right", "Right"]) await page.keyboard.press(`Arrow${key}`);
  assert.match(await page.innerText("#step"), /Line 4 of 10[^]*later undone[^]*Rally of the Italians/);
  assert.notEqual(await page.getAttribute("#map", "src"), setUp);
  await page.press("#slider", "ArrowLeft");
  assert.match(await page.innerText("#step"), /Line 3 of 10/);
});

test("markup in a title, a phrase, an order or a reason stays text", async () => {
  const { page, mishaps } = await open(browser, truePage);
  await page.fill("#slider", "3");
  for (const place of ["h1", "#facts", "#acts", "#step pre", "#step p >> nth=1", "#step .throws"]) {
    assert.ok((await page.innerText(place)).includes(MARKUP), place);
  }
  await page.locator("#map").evaluate((map) => /** @type {HTMLImageElement} */ (map).decode());
  assert.equal(await page.locator("#loud, img:not(#map)").count(), 0);
  assert.deepEqual(mishaps, []);
});

test("the page's policy forbids the network and any other script", async () => {
  const { page } = await open(browser, truePage.replace("</main>", "</main><script>document.title='ran'</script>"));
  assert.notEqual(await page.title(), "ran");
  assert.match((await page.getAttribute("meta[http-equiv]", "content")) ?? "", /^default-src 'none'; script-src 'sha256-/);
});

test("a seal is found however it is pasted, and a stranger's is not", async () => {
  const { page } = await open(browser, truePage);
  const wrapped = `> Seal of game ${game}, line 4: ${seals[3].slice(0, 30)}\n> ${seals[3].slice(30).toUpperCase()}.`;
  /** @type {[string, RegExp][]} */
  const answers = [
    [wrapped, /seal of line 4/],
    [entries(record)[3].throws[0].link, /link of throw 4/],
    [hash("another game"), /Not found/],
    [seals[3].slice(1), /64 characters/],
  ];
  for (const [pasted, answer] of answers) {
    await page.fill("#seal-text", pasted);
    assert.match(await page.innerText("#seal-answer"), answer);
  }
});

test("the saved record has the very bytes that were exported", async () => {
  const { page } = await open(browser, truePage);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(readFileSync(await download.path(), "utf8"), record);
});

/** @type {[string, string, RegExp][]} */
const FORGERIES = [
  ["a changed die", forged((it) => (it[2].throws[1].values[99] = (it[2].throws[1].values[99] % 6) + 1)), /line 3 is[^]*Throw 2 shows/],
  ["a changed link", forged((it) => (it[3].throws[0].link = hash("luckier"))), /line 4 is[^]*link of throw 4/],
  ["a changed phrase", forged((it) => (it[1].phrases[1] = "other")), /line 3 is[^]*but its link gives/],
  ["a changed line", record.replace("holidays", "cheating"), /line 7 is[^]*does not follow/],
  ["a hidden throw", forged((it) => it.splice(3, 2)), /line 6 is[^]*Throw 5 stands where throw 4/],
  ["a hidden throw, renumbered", forged((it) => it[7].throws.shift() && it[7].throws[0].n--), /line 8 is[^]*link of throw 5/],
  ["a link used twice", forged((it) => (it[7].throws[0] = it[3].throws[0])), /line 8 is[^]*used twice/],
  ["a false restore", forged((it) => (it[5] = { type: "restored", n: 900, link: hash("no") })), /line 6 is[^]*passes over/],
  ["a false deck secret", forged((it) => (it[9].deck_secret = hash("no"))), /line 10 is[^]*deck secret/],
  ["a line after the end", forged((it) => it.push(it[5])), /line 11 is[^]*after the end/],
  ["a line cut short", record.slice(0, -20), /line 10 is[^]*not a line/],
];
for (const [name, forgery, verdict] of FORGERIES) {
  test(`the browser alone finds ${name}`, async () => {
    const { page, mishaps } = await open(browser, swapped(truePage, forgery));
    assert.match(await page.innerText("#verdict.bad"), verdict);
    assert.ok(await page.isHidden("#figures"));
    assert.deepEqual(mishaps, []);
  });
}

test("a line rewritten with its hashes redone loses the players' seal", async () => {
  const forgery = forged((it) => (it[5].why = "cheating"));
  const { page } = await open(browser, pageOf(forgery));
  await page.fill("#seal-text", seals[8]);
  assert.match(await page.innerText("#seal-answer.bad"), /Not found/);
  const other = await open(browser, swapped(truePage, forgery));
  assert.match(await other.page.innerText("#verdict.bad"), /altered/);
  assert.ok(await other.page.isHidden("#player"));
});

test("a page made from a record that breaks the rules says so, and stops there", async () => {
  const { page } = await open(browser, pageOf(forged((it) => (it[3].side = "austrian"))));
  assert.match(await page.innerText("#verdict.bad"), /line 4 is[^]*replayed the rules/);
  assert.match(await page.innerText("#step"), /Line 3 of 3/);
});

test("the links that a restore passed over are no gap", async () => {
  const [created, started, first, , , , , last] = entries(record);
  const restored = { type: "restored", n: 5, link: last.throws[0].link, at: last.at };
  const { page } = await open(browser, pageOf(resealed([created, started, first, restored])));
  assert.match(await page.innerText("#verdict.good"), /4 lines/);
  assert.match(await page.innerText("#acts"), /Restored from a backup/);
});

test("words that would favour low values are skipped", async () => {
  const [created, started, first] = entries(record);
  const [thrown] = first.throws;
  const key = hash(`risorgimento/1/dice\n${thrown.link}\n${hash(started.phrases.map(hash).join("\n"))}`);
  const stream = createCipheriv("chacha20", Buffer.from(key, "hex"), Buffer.alloc(16)).update(Buffer.alloc(400));
  // A die this large skips every other word.
  const sides = 2 ** 31 + 1;
  const words = Array.from({ length: 100 }, (_, i) => stream.readUInt32LE(4 * i));
  const values = words.filter((word) => word < sides).map((word) => word + 1);
  const huge = resealed([created, started, { ...first, throws: [{ ...thrown, sides, values }] }]);
  const { page } = await open(browser, swapped(truePage, huge));
  assert.match(await page.innerText("#verdict"), /passes the check of hashes and dice/);
});

for (const id of ["custoza-1848", "calatafimi"]) {
  test(`the map of ${id} is drawn`, async () => {
    const { game } = JSON.parse(run(["new", id, "--json"]));
    const { page, mishaps } = await open(browser, pageOf(run(["export", game])));
    await page.locator("#map").evaluate((map) => /** @type {HTMLImageElement} */ (map).decode());
    assert.match((await page.getAttribute("#map", "alt")) ?? "", /^Map of/);
    assert.deepEqual(mishaps, []);
  });
}
