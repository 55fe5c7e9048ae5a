import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { entries, launch, pinch } from "./club.js";
import { END, eventually, freePort, Host, Player, stop, stopAll } from "./table.js";

const browser = await launch();
after(() => browser.close().then(stopAll));

const OVER = /Victory|win$|is over/;

/** Waits until there is something to order, and says whether there is. @param {Player} player */
async function isOnMove(player) {
  const prompt = await eventually("turn", async () => {
    await player.ready();
    const prompt = await player.prompt();
    return /thinking|Waiting/.test(prompt) ? null : prompt;
  });
  return !OVER.test(prompt);
}

test("a whole battle of 1860 is played by touch, in ten taps a turn", async (t) => {
  const player = await Player.at(browser, await new Host().play("calatafimi", "--effort", "easy"));
  const turns = [];
  while (await isOnMove(player)) {
    player.taps = 0;
    if (!(await player.has("button.card"))) {
      // A retreat to choose, or what a card's dice have opened.
      if ((await player.prompt()).includes("retreat")) await player.tap("#washes .move");
      await player.endTurn();
      continue;
    }
    await player.tap("button.card");
    if (!(await player.has("#washes .piece"))) await player.tap("#actions .chief");
    // Two pieces move toward the middle of the field, and one attacks.
    for (let moves = 0; moves < 2 && (await player.has("#washes :is(.piece, .move)")); moves++) {
      if (await player.has("#washes .piece")) await player.tap("#washes .piece >> nth=-1");
      if (await player.has("#washes .move")) await player.tapToward("move", "");
      else break;
    }
    if (await player.has("#washes .target")) await player.tap("#washes .target");
    if (await player.has(".choice:has-text('Attack with')")) await player.tap(".choice:has-text('Attack with')");
    if (await player.has("#actions button:text-is('Back')")) await player.tap("#actions button");
    await player.endTurn();
    turns.push(player.taps);
  }
  t.diagnostic(`taps in each turn of Calatafimi: ${turns.join(" ")}`);
  assert.ok(turns.length > 1 && Math.max(...turns) <= 10);
  assert.deepEqual(player.mishaps, []);
});

test("a whole operational game is played by touch, in 25 taps a turn with every force marching", async (t) => {
  const player = await Player.at(browser, await new Host().play("custoza-1866", "--effort", "easy"));
  const turns = [];
  while (await isOnMove(player)) {
    player.taps = 0;
    while (await player.has("#washes .piece")) {
      const orders = (await player.draft()).length;
      await player.marchOnce();
      assert.equal((await player.draft()).length, orders + 1);
    }
    if (await player.has("#washes .target")) {
      await player.tap("#washes .target");
      assert.match(await player.page.innerText("#body"), /to clear the hex|cannot succeed/);
      await player.tap(".choice");
    }
    await player.endTurn();
    turns.push(player.taps);
  }
  t.diagnostic(`taps in each turn of Custoza: ${turns.join(" ")}`);
  assert.ok(turns[0] >= 11 && Math.max(...turns) <= 25);
  await player.tap("#actions button");
  await player.tap("#actions button:text-is('Earlier')");
  const earlier = await player.prompt();
  await player.page.keyboard.press("ArrowLeft");
  await player.ready();
  assert.equal(parseInt(earlier.replace(/^\D+/, "")) - 1, parseInt((await player.prompt()).replace(/^\D+/, "")));
  assert.deepEqual(await player.barriers(), []);
  assert.deepEqual(player.mishaps, []);
});

test("a turn is taken by keyboard alone and played out, and a checker finds no barrier, at 320 pixels in the dark", async () => {
  const options = /** @type {const} */ ({ viewport: { width: 320, height: 640 }, colorScheme: "dark", reducedMotion: "no-preference" });
  const player = await Player.at(browser, await new Host().play("custoza-1866"), options);
  const { page } = player;
  /** @param {RegExp} words */
  const press = async (words) => {
    for (let tabs = 0; !words.test(await page.evaluate(() => document.activeElement?.closest("button, summary")?.textContent ?? "")); tabs++) {
      assert.ok(tabs < 60, `${words} cannot be reached`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  for (const words of [/March V Corps/, /lit hexes/, /^Custoza/, /^Staff/]) await press(words).then(() => player.ready());
  assert.deepEqual(await player.draft(), ["march V to Custoza staff"]);
  assert.deepEqual(await player.barriers(), []);
  await press(/Confirm so far/);
  await page.locator("#tray .die").waitFor();
  await page.keyboard.press("Escape");
  await player.ready();
  await press(/^More/);
  assert.deepEqual(await player.barriers(), []);
  assert.deepEqual(player.mishaps, []);
});

test("two people share a screen, and neither sees the other's hand", async () => {
  const player = await Player.at(browser, await new Host().play("calatafimi", "--hotseat"));
  assert.deepEqual(await player.barriers(), []);
  await player.tap("button.card");
  await player.tap("#actions .chief");
  await player.tap((await player.has(END)) ? END : "#actions .chief");
  if (!(await player.has("#paper[open]"))) await player.endTurn();
  await player.page.getByText("Over to the Garibaldini").waitFor();
  assert.ok(await player.page.isHidden("#sheet"));
  await player.tap("#paper .chief");
  await player.page.getByText("Garibaldini (you)").waitFor();
});

test("a campaign is played between the board and mail, with talk, a pinch and a spectator", async () => {
  const [port, anna, bruno] = [await freePort(), "anna@game.test", "bruno@game.test"];
  const host = new Host(`mail = { address = "referee@game.test", folder = "outbox" }
    web = { listen = "127.0.0.1:${port}", url = "http://127.0.0.1:${port}" }`);
  const valley = readFileSync(new URL("../fixtures/crowded-valley.toml", import.meta.url), "utf8");
  writeFileSync(join(host.folder, "game.toml"), valley.replace("turns = 8", "turns = 3"));
  const { game } = JSON.parse(await host.run(["new", "game.toml", `--player=austrian=${anna}`, `--player=italian=${bruno}`, "--json"]));
  host.start("serve");
  for (const who of [anna, bruno]) await host.reply(who, await host.letter(who, /invited/), "join viva Verdi");
  const lines = async () => entries(await host.run(["export", game]));
  const player = await Player.at(browser, await host.link(anna, /Open the board/));
  const { page } = player;

  const width = async () => (await page.locator("#map").boundingBox())?.width ?? NaN;
  const before = await width();
  await pinch(page, "#window", 1.5);
  assert.ok(Math.abs((await width()) / before - 1.5) < 0.05);
  await pinch(page, "#window", 1 / 1.5);
  assert.ok(Math.abs((await width()) / before - 1) < 0.05 && !(await player.has("#washes .chosen")));

  for (const control of ["#more", "#paper button:has-text('share this game')", "#paper .chief"]) await player.tap(control);
  await player.tap("#paper:has-text('Sent') .top button");
  await host.reply(bruno, await host.letter(bruno, /anyone with a link/), "agree watch\nsay <b id=loud>In bocca al lupo");
  await page.getByText("<b id=loud>In bocca al lupo").waitFor();
  for (const control of ["#more", "#paper button:has-text('spectators')"]) await player.tap(control);
  const spectator = await Player.at(browser, await page.inputValue("#paper input"));
  assert.deepEqual([...(await player.barriers()), ...(await spectator.barriers())], []);
  await player.tap("#paper .top button");

  while ((await lines()).at(-1).type !== "ended" && (await isOnMove(player))) {
    await player.marchOnce();
    await player.endTurn();
    const played = await lines();
    if (played.at(-1).type !== "ended") await host.reply(bruno, await host.letter(bruno, new RegExp(`, line ${played.length}:`)), "done");
  }
  const orders = (await lines()).filter((line) => line.type === "orders");
  assert.ok(orders.length >= 5 && orders.every((line) => line.via === "mail" && (line.door === "web") === (line.side === "austrian")));
  assert.match(orders[0].text, /^march/);
  await spectator.page.locator("#prompt", { hasText: OVER }).waitFor();

  await page.locator("#prompt", { hasText: OVER }).waitFor();
  for (const control of ["#more", "#paper button:has-text('spectators')", "#paper button:text-is('Withdraw it')"]) await player.tap(control);
  await spectator.page.getByText("no longer share").waitFor();
  assert.deepEqual([...player.mishaps, ...spectator.mishaps], []);
});

test("a game between the board and mail, behind Caddy, outlasts every mishap", async () => {
  const [inner, outer, [anna, bruno, clerk]] = [await freePort(), await freePort(), ["anna", "bruno", "clerk"].map((it) => `${it}@game.test`)];
  const url = `http://127.0.0.1:${outer}`;
  const host = new Host(`mail = { address = "referee@game.test", folder = "outbox" }
    web = { listen = "127.0.0.1:${inner}", url = "${url}" }
    moderators = [{ name = "The clerk", mail = "${clerk}" }]`);
  const recipe = readFileSync(new URL("../../docs/Caddyfile", import.meta.url), "utf8");
  const here = recipe.replace("board.example.org", url).replace("8186", String(inner));
  writeFileSync(join(host.folder, "Caddyfile"), `{\nadmin off\ndefault_bind 127.0.0.1\n}\n${here}`);
  host.spawn(process.env.CADDY ?? "caddy", ["run"]);
  assert.match(await host.run(["doctor"]), /FAILED +board/);
  const bot = host.start("serve");
  await eventually("board", () => fetch(url).then((it) => it.ok, () => false));
  assert.match(await host.run(["doctor"]), /ok +board/);

  const markup = "<img src=x onerror=alert(1)><b id=loud>";
  writeFileSync(join(host.folder, "game.toml"), `title = '${markup}'\nrules = "tabletop"\nyear = 1848`);
  const { game } = JSON.parse(await host.run(["new", "game.toml", `--player=austrian=${anna}`, `--player=italian=${bruno}`, "--json"]));
  for (const who of [anna, bruno]) await host.reply(who, await host.letter(who, /invited/), `join ${markup}`);
  const orders = async () => entries(await host.run(["export", game])).filter((line) => line.type === "orders");
  const first = await host.link(anna, /Open the board/);
  const player = await Player.at(browser, first);
  const { page } = player;
  /** @param {string} purpose */
  const rally = async (purpose) => {
    await player.tap(".chip:text-is('Rally')");
    await page.fill("[name=purpose]", purpose);
    await player.tap("#paper .chief");
    await page.locator("#paper[open]").waitFor({ state: "detached" });
  };

  // A reload, Back and a second tab all find the draft.
  await rally(markup);
  const draft = [`rally will normal for ${markup}`];
  await page.reload().then(() => player.ready());
  assert.deepEqual(await player.draft(), draft);
  await page.goto(`${url}/#check`);
  await page.getByText("proves nothing").waitFor();
  await page.goBack();
  await page.locator(".draft").waitFor();
  const tab = await Player.at(browser, first);
  assert.deepEqual(await tab.draft(), draft);

  // A double tap in each of two tabs gives the orders once.
  const twice = (/** @type {Player} */ it) => it.page.evaluate(() => {
    const confirm = [...document.querySelectorAll("button")].find((button) => button.textContent === "Confirm so far");
    for (let taps = 0; taps < 2; taps++) confirm?.click();
  });
  await Promise.all([twice(player), twice(tab)]);
  await Promise.all([player.ready(), tab.ready()]);
  assert.deepEqual((await orders()).map((line) => [line.text, line.via, line.door]), [[draft[0], "mail", "web"]]);
  await tab.page.close();
  assert.ok((await page.innerText("#body")).includes(markup) && (await page.innerText("#title")) === markup);
  assert.equal(await page.locator("#loud, img[src=x]").count(), 0);

  // The answer to the orders is lost, the network drops, and the bot is restarted.
  await rally("a second time");
  await page.route("**/api/call", async (route) => {
    if (route.request().postDataJSON().call !== "give") return route.continue();
    await route.fetch();
    await page.context().setOffline(true);
    return route.abort();
  });
  await page.tap(END);
  await page.getByText("Nothing is lost").waitFor();
  await stop(bot);
  await page.unrouteAll({ behavior: "wait" });
  host.start("serve");
  await page.context().setOffline(false);
  await page.getByText("Waiting for the").waitFor();
  assert.equal((await orders()).length, 2);

  // The opponent's move appears by itself, and the end of it ends the link.
  await host.reply(bruno, await host.letter(bruno, /a second time/), "note Guard to Goito");
  await page.getByText("Guard to Goito").waitFor();
  await host.reply(bruno, await host.letter(bruno, /Guard to Goito/), "done");
  await player.open(first);
  await page.getByText("This link has expired").waitFor();
  assert.deepEqual(await player.barriers(), []);
  await player.tap("#leaf .chief");
  await player.open(await host.link(anna, /link that you asked for/));

  // A page that has given orders goes on into the next turn.
  await rally("a third time");
  await player.tap(END);
  await host.reply(bruno, await host.letter(bruno, /a third time/), "draw\ndone");
  await page.getByText("offer a draw.").first().waitFor();

  await player.tap("#more");
  await player.tap("#paper button:has-text('my games')");
  await player.open(await host.link(anna, /Open my games/));
  assert.deepEqual(await player.barriers(), []);
  await page.tap(".entry.urgent");

  await host.run(["mail", "deliver"], `From: ${clerk}\nTo: referee@game.test\nMessage-ID: <1@game.test>\n\nORDERS\nstatus\nEND\n`);
  const desk = await Player.at(browser, await host.link(clerk, /Open the moderator/));
  await desk.page.tap(".entry");
  await desk.page.tap("summary:text-is('Give more time')");
  await desk.page.fill("[open] > form [name=time]", "2 days");
  await desk.page.fill("[open] > form [name=reason]", "Illness");
  assert.deepEqual(await desk.barriers(), []);
  await desk.page.tap("[open] > form .chief");
  await page.getByText("Accept…").waitFor();
  await host.letter(anna, /Illness/);

  await page.reload();
  await page.tap(".request button");
  await page.tap("#paper .chief");
  await page.getByText("The game is over").first().waitFor();
  await desk.open(url);
  await desk.page.setInputFiles("[type=file]", [
    { name: "record.jsonl", mimeType: "text/plain", buffer: Buffer.from(await host.run(["export", game])) },
    { name: "report.eml", mimeType: "message/rfc822", buffer: host.mailbox(bruno)[0] },
  ]);
  await desk.page.tap("#leaf .chief");
  await desk.page.locator(".verdict.good").waitFor();
  assert.deepEqual([...(await desk.barriers()), ...desk.mishaps, ...player.mishaps], []);
});

test("two members find a game, a rematch and a tournament by touch, and a moderator keeps the club", async () => {
  const [port, [anna, bruno, clerk]] = [await freePort(), ["anna", "bruno", "clerk"].map((it) => `${it}@game.test`)];
  const host = new Host(`mail = { address = "referee@game.test", folder = "outbox" }
    web = { listen = "127.0.0.1:${port}", url = "http://127.0.0.1:${port}" }
    moderators = [{ name = "The clerk", mail = "${clerk}" }]`);
  const markup = "<b id=loud>Spring";
  await host.run(["new", "tabletop-1848", `--player=austrian=${anna}`, `--player=italian=${bruno}`]);
  host.start("serve");
  for (const who of [anna, bruno]) await host.reply(who, await host.letter(who, /invited/), "join viva Verdi");
  await host.reply(anna, await host.letter(anna, /Open the board/), "my games\nresign");
  await host.reply(bruno, await host.letter(bruno, /resign/), "my games");
  await host.run(["mail", "deliver"], `From: ${clerk}\nTo: referee@game.test\nMessage-ID: <1@game.test>\n\nORDERS\nstatus\nEND\n`);
  const [first, second, desk] = await Promise.all([anna, bruno, clerk].map(async (who) => Player.at(browser, await host.link(who, /Open my games|Open the moderator/))));
  /** Taps each of these, fills in the fields, and waits for the words. @param {Player} player @param {(string | string[])[]} steps @param {string} words */
  const follow = async (player, steps, words) => {
    for (const step of steps) {
      if (Array.isArray(step)) await player.page.locator(`[name=${step[0]}]:visible`).last().fill(step[1]);
      else await player.page.locator("button:visible", { hasText: new RegExp(`(^|[a-z0-9.])${step}($|[A-Z])`) }).last().tap();
    }
    await player.page.getByText(words).locator("visible=true").first().waitFor();
    assert.deepEqual([words, await player.barriers(), await player.has("#loud")], [words, [], false]);
    if (await player.has("#paper[open]")) await player.page.tap("#paper .top button");
  };

  await follow(first, ["Me", ["name", "Anna Rossi"], "Take this name"], "Change your name");
  await follow(second, ["Me", ["name", "Bruno"], "Take this name"], "Change your name");
  await follow(first, ["Offers", "Offer a game"], "Your side");
  await follow(first, ["Offer a game", "Offer it to anyone"], "Your own offer");
  await follow(second, ["Offers", "Offered by Anna Rossi", "Take this offer", ["phrase", "avanti"], "Join"], "You have joined");
  assert.ok((await second.page.innerText("#scores")).includes("Anna Rossi") && !(await second.has("[name=phrase]")));
  await follow(first, ["My games"], "Waits for you to join");
  await follow(first, ["Standings"], "Ratings start");
  await follow(first, ["Bruno"], "Head to head");
  await follow(first, ["Me", "Write to a moderator", ["text", markup], "Write to a moderator"], "passed on to the moderators");
  await follow(first, ["Move to a new address", ["address", "anna@new.test"], "Move to a new address"], "Nothing has changed yet");

  await follow(desk, ["The desk"], markup);
  await follow(desk, ["The club", "Call a holiday", ["until", new Date(Date.now() + 5 * 864e5).toISOString().slice(0, 10)], "Call a holiday"], "A club holiday stops");
  await follow(desk, [["text", "Dues are due"], "Send it to every member"], "Your words go to");
  await follow(desk, ["Tournaments", "Announce a tournament", ["name", "Spring Cup"], ["players", "Bruno"], "Open it for entries"], "Open for entries");
  await follow(first, ["Tournaments", "Spring Cup", "Sign up"], "2 players so far");
  await follow(desk, ["Spring Cup", "Start it"], "Tie-break");
  await follow(first, ["My games", "Over", "Rematch"], "The rematch is offered");
  await host.letter(bruno, /Dues are due/);
  assert.deepEqual([first, second, desk].flatMap((it) => it.mishaps), []);
});
