import assert from "node:assert/strict";
import { createCipheriv } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { downloaded, entries, hash, launch, pageOf, pinch, resealed, run, saved, signed, swapped, tabIn, witnessed } from "./club.js";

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
const open = await tabIn(browser);

/** @param {(lines: any[]) => unknown} forge */
function forged(forge) {
  const lines = entries(record);
  forge(lines);
  return resealed(lines);
}

test("a true record checks out, offline, and every throw is listed", async () => {
  const { page, mishaps } = await open(truePage);
  assert.match(await page.innerText("#verdict"), /dice check out[^]*10 lines, 6 throws and 145 dice[^]*risorgimento verify/);
  assert.ok((await page.innerText("#verdict")).includes(entries(record)[0].host_key));
  await page.click("#throw-count");
  const listed = await page.locator("#throws li").allInnerTexts();
  const throws = entries(record).flatMap((line) => line.throws ?? []);
  assert.equal(listed.length, throws.length);
  for (const [i, thrown] of throws.entries()) {
    for (const part of [thrown.for, thrown.link, thrown.values.join(" ")]) assert.ok(listed[i].includes(part), part);
    assert.equal(listed[i].includes("undone"), thrown.n === 4);
  }
  assert.match(await page.innerText("#luck"), /The Austrians threw 101 six-sided dice/);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 360);
  assert.deepEqual(mishaps, []);
});

test("rollbacks and moderators' acts stand above the replay, and lead to their lines", async () => {
  const { page } = await open(truePage);
  assert.match(await page.innerText("#acts"), /Rolled back to line 3[^]*undid line 4[^]*second try[^]*Paused[^]*holidays[^]*Resumed/);
  await page.click("#acts >> text=line 6");
  assert.match(await page.innerText("#step"), /Line 6 of 10[^]*Paused/);
});

test("the keyboard steps through the game, with its map and log", async () => {
  const { page } = await open(truePage);
  await page.press("#first", "Enter");
  const setUp = await page.getAttribute("#map", "src");
  for (const key of ["Left", "Right", "Right", "Right"]) await page.keyboard.press(`Arrow${key}`);
  assert.match(await page.innerText("#step"), /Line 4 of 10[^]*later undone[^]*Rally of the Italians/);
  assert.notEqual(await page.getAttribute("#map", "src"), setUp);
  await page.press("#slider", "ArrowLeft");
  assert.match(await page.innerText("#step"), /Line 3 of 10/);
});

test("markup in a title, a phrase, an order or a reason stays text", async () => {
  const { page, mishaps } = await open(truePage);
  await page.fill("#slider", "3");
  for (const place of ["h1", "#facts", "#acts", "#step pre", "#step p >> nth=1", "#step .throws"]) {
    assert.ok((await page.innerText(place)).includes(MARKUP), place);
  }
  await page.locator("#map").evaluate((map) => /** @type {HTMLImageElement} */ (map).decode());
  assert.equal(await page.locator("#loud, img:not(#map)").count(), 0);
  assert.deepEqual(mishaps, []);
});

test("the page's policy forbids the network and any other script", async () => {
  const { page } = await open(truePage.replace("</main>", "</main><script>document.title='ran'</script>"));
  assert.notEqual(await page.title(), "ran");
  assert.match((await page.getAttribute("meta[http-equiv]", "content")) ?? "", /^default-src 'none'; script-src 'sha256-/);
});

test("a seal is found however it is pasted, and a stranger's is not", async () => {
  const { page } = await open(truePage);
  const wrapped = `> Seal of game ${game}, line 4: ${seals[3].slice(0, 30)}\n> ${seals[3].slice(30).toUpperCase()}.`;
  /** @type {[string, RegExp][]} */
  const answers = [
    [wrapped, /seal of line 4/],
    [entries(record)[3].throws[0].link, /link of throw 4/],
    [`${seals[3]}\nCheers`, /^Found: this is the seal of line 4/],
    [seals[3].slice(0, 16), /seal of line 4/],
    [`${hash("another game")} ${seals[3]}`, /Not found[^]*seal of line 4/],
    [entries(record)[0].deck_commitment, /the deck commitment/],
    [entries(record)[0].host_key, /the host's key/],
    [`Seal of game ${game}, line 11: ${hash("later")}`, /Ask for a newer one/],
    [seals[3].slice(1), /mistyped. It is nearly the seal of line 4/],
    [seals[3].slice(0, 15), /64 characters/],
  ];
  for (const [pasted, answer] of answers) {
    await page.fill("#seal-text", pasted);
    assert.match(await page.innerText("#seal-answer"), answer);
  }
});

test("pasted text is parted into seals as the program parts it", async () => {
  const { page } = await open(truePage);
  /** @type {[string, string[]][]} */
  const cases = JSON.parse(readFileSync(new URL("../fixtures/pasted-seals.json", import.meta.url), "utf8"));
  const found = await page.evaluate((all) => all.map(([pasted]) => Reflect.get(window, "quotedIn")(pasted)), cases);
  assert.deepEqual(found.map((all) => all.map((/** @type {any} */ it) => it.digits)), cases.map(([, numbers]) => numbers));
});

test("a page that was made with a wrong seal has no green verdict", async () => {
  const { page } = await open(pageOf(record, ["--seal", hash("another game")]));
  assert.match(await page.innerText("#verdict.bad"), /does NOT have the seal/);
});

test("a question for the host heads the verdict", async () => {
  const { page } = await open(pageOf(forged((it) => it[0].sides.reverse())));
  assert.match(await page.innerText("#verdict.doubt"), /something to explain[^]*sides wrongly/);
});

test("the saved record has the very bytes that were exported", async () => {
  const { page } = await open(truePage);
  await page.click("#save");
  assert.equal(await downloaded(Buffer.byteLength(record)), record);
});

/** A signature's second half, which a lax check takes modulo the order of the curve. @param {string} hex */
function plusOrder(hex) {
  const reversed = (/** @type {string} */ digits) => Buffer.from(digits, "hex").reverse().toString("hex");
  return reversed((BigInt(`0x${reversed(hex)}`) + 2n ** 252n + 27742317777372353535851937790883648493n).toString(16));
}

/** @type {[string, string, RegExp][]} */
const FORGERIES = [
  ["a changed die", forged((it) => (it[2].throws[1].values[99] = (it[2].throws[1].values[99] % 6) + 1)), /line 3 is[^]*Throw 2 shows/],
  ["a changed link", forged((it) => (it[3].throws[0].link = hash("luckier"))), /line 4 is[^]*link of throw 4/],
  ["a changed phrase", forged((it) => (it[1].phrases[1] = "other")), /line 3 is[^]*but its link gives/],
  ["a changed line", record.replace("holidays", "cheating"), /line 6 is[^]*signature is not the host's/],
  ["a changed last line", record.replace(/"winner":"austrian"/, '"winner":"italian"'), /line 10 is[^]*signature is not/],
  ["a line with its signature taken off", record.replace(/,"sig":"\w+"}\n$/, "}"), /line 10 is[^]*does not end with/],
  ["a signature in a second form", record.replace(/\w{64}(?="}\n$)/, plusOrder), /line 10 is[^]*signature is not/],
  ["a key twice", `${signed(resealed(entries(record).slice(0, 1)).slice(0, -139) + ',"g\\u0061me":"x"}')}\n`, /line 1 is[^]*key twice/],
  ["a line taken out", record.replace(/.*holidays.*\n/, ""), /line 6 is[^]*does not follow/],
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
    const { page, mishaps } = await open(swapped(truePage, forgery));
    assert.match(await page.innerText("#verdict.bad"), verdict);
    assert.ok(await page.isHidden("#figures"));
    assert.deepEqual(mishaps, []);
  });
}

test("a line rewritten with its hashes redone loses the players' seal", async () => {
  const forgery = forged((it) => (it[5].why = "cheating"));
  const { page } = await open(pageOf(forgery));
  await page.fill("#seal-text", seals[8]);
  assert.match(await page.innerText("#seal-answer.bad"), /Not found/);
  const other = await open(swapped(truePage, forgery));
  assert.match(await other.page.innerText("#verdict.bad"), /altered/);
  assert.ok(await other.page.isHidden("#player"));
});

test("in an unsigned record the altered line is named, even the last, and those before it can be read", async () => {
  const unsigned = resealed(entries(record).slice(0, 8), { isSigned: false });
  const html = pageOf(unsigned);
  for (const [words, line] of [["second try", 4], ["Vicenza", 8]]) {
    const { page } = await open(swapped(html, unsigned.replace(String(words), "other words")));
    assert.match(await page.innerText("#verdict.bad"), new RegExp(`line ${line} was altered`));
    assert.match(await page.innerText("#step"), new RegExp(`Line ${Number(line) - 1} of`));
  }
  const { page } = await open(pageOf(unsigned.replace("holidays", "cheating")));
  assert.match(await page.innerText("#verdict.bad"), /line 6 or 7 is wrong/);
});

test("a witnessed game checks out, and no forgery of its asks or answers does", async () => {
  const record = await witnessed((url) => {
    const { game } = JSON.parse(run(["new", "tabletop-1848", "--witness", url, "--json"]));
    for (const orders of ["roll 20d6", "roll 20d6\ndone"]) run(["order", game, "--as", "austrian"], orders);
    return run(["export", game]);
  });
  const html = pageOf(record);
  const { page, mishaps } = await open(html);
  assert.match(await page.innerText("#verdict.good"), new RegExp(`witness's key is ${entries(record)[0].witness.key}`));
  assert.deepEqual(mishaps, []);
  /** @type {[(lines: any[]) => unknown, boolean, RegExp][]} */
  const forgeries = [
    [() => {}, false, /line 4 is[^]*witness has not signed/],
    [(it) => (it[3].witnessed.value = hash("luckier")), true, /line 4 is[^]*its link gives/],
    [(it) => (it[3].text = "roll 20d6 for another"), true, /line 4 is[^]*what was sealed/],
    [(it) => it[4].ask++, true, /line 5 is[^]*Ask 3 stands where ask 2/],
    [(it) => it.splice(3, 1), true, /line 4 is[^]*should be carried out here/],
  ];
  for (const [forge, ownWitness, verdict] of forgeries) {
    const lines = entries(record);
    forge(lines);
    const { page } = await open(swapped(html, resealed(lines, { ownWitness })));
    assert.match(await page.innerText("#verdict.bad"), verdict);
  }
});

test("on a phone the slider is wide, a turn can be picked, and Next shows the top of the next line", async () => {
  const { page } = await open(truePage);
  assert.ok(((await page.locator("#slider").boundingBox())?.width ?? 0) > 300);
  await page.selectOption("#turns", { label: "Turn 1: the Austrians" });
  assert.match(await page.innerText("#step"), /Line 3 of 10/);
  await page.locator("#step .throws li").last().scrollIntoViewIfNeeded();
  assert.ok(((await page.locator("#map").boundingBox())?.y ?? 0) < 0);
  await page.click("#next");
  assert.ok(Math.abs((await page.locator("#player").boundingBox())?.y ?? NaN) < 2);
  assert.equal(await page.inputValue("#turns"), "4");
});

test("a page made from a record that breaks the rules says so, and stops there", async () => {
  const { page } = await open(pageOf(forged((it) => (it[3].side = "austrian"))));
  assert.match(await page.innerText("#verdict.bad"), /line 4 is[^]*replayed the rules/);
  assert.match(await page.innerText("#step"), /Line 3 of 3/);
});

test("the links that a restore passed over are no gap", async () => {
  const [created, started, first, , , , , last] = entries(record);
  const restored = { type: "restored", n: 5, link: last.throws[0].link, at: last.at };
  const { page } = await open(pageOf(resealed([created, started, first, restored])));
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
  const { page } = await open(swapped(truePage, huge));
  assert.match(await page.innerText("#verdict"), /altered after it was made/);
});

for (const id of ["custoza-1848", "calatafimi"]) {
  test(`the map of ${id} is drawn`, async () => {
    const { game } = JSON.parse(run(["new", id, "--json"]));
    const { page, mishaps } = await open(pageOf(run(["export", game])));
    await page.locator("#map").evaluate((map) => /** @type {HTMLImageElement} */ (map).decode());
    assert.match((await page.getAttribute("#map", "alt")) ?? "", /^Map of/);
    await page.click("#zoom");
    const middle = await page.locator("#frame").evaluate((it) => (it.scrollLeft + it.clientWidth / 2) / it.scrollWidth);
    assert.ok(Math.abs(middle - 0.5) < 0.02, `${middle}`);
    assert.ok(((await page.locator("#frame").boundingBox())?.y ?? -1) > 0);
    if (process.env.ENGINE !== "firefox") {
      const width = async () => (await page.locator("#map").boundingBox())?.width ?? NaN;
      const before = await width();
      await pinch(page, "#frame", 0.6);
      assert.ok(Math.abs((await width()) / before - 0.6) < 0.05);
    }
    assert.deepEqual(mishaps, []);
  });
}

test("a double-blind game's page hides its orders until the end, and then has three views", async () => {
  const valley = fileURLToPath(new URL("../fixtures/misty-valley.toml", import.meta.url));
  const { game } = JSON.parse(run(["new", valley, "--fog", "--json"]));
  run(["order", game, "--as", "austrian"], "done");
  run(["order", game, "--as", "italian"], "march Rearguard to 0425 staff");
  const early = (await open(pageOf(run(["export", game])))).page;
  assert.match(await early.innerText("#verdict"), /dice check out[^]*stay hidden/);
  assert.doesNotMatch(await early.innerText("main"), /Rearguard|undefined/);

  run(["order", game, "--as", "italian"], "resign");
  const { page, mishaps } = await open(pageOf(run(["export", game])));
  for (let i = 0; i < 2; i++) await page.click("#back");
  const maps = new Set();
  for (const [view, isTold] of Object.entries({ Umpire: true, Austrians: false, Italians: true })) {
    await page.click(`#views >> text=${view}`);
    assert.equal((await page.innerText("#step")).includes("march Rearguard to 0425 staff"), isTold, view);
    maps.add(await page.getAttribute("#map", "src"));
  }
  assert.equal(maps.size, 3);
  assert.deepEqual(mishaps, []);
});
