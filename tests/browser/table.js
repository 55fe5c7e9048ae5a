// The built program's board, and a player who touches it on a phone.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { program } from "./club.js";

export const END = "#actions button:has-text('end turn')";

const top = mkdtempSync(join(tmpdir(), "board-"));
/** @type {import("node:child_process").ChildProcess[]} */
const started = [];

export async function stopAll() {
  await Promise.all(started.map(stop));
  rmSync(top, { recursive: true });
}

/** @param {import("node:child_process").ChildProcess} child */
export async function stop(child) {
  if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL")) await once(child, "exit");
}

/** @template T @param {string} what @param {() => T | Promise<T>} found @returns {Promise<NonNullable<T>>} */
export async function eventually(what, found) {
  for (let tries = 0; tries < 600; tries++) {
    const it = await found();
    if (it) return it;
    await setTimeout(100);
  }
  throw new Error(`there is no ${what}`);
}

/** @returns {Promise<number>} */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** A host's folder, with its settings. */
export class Host {
  constructor(settings = "") {
    this.folder = mkdtempSync(join(top, "host-"));
    writeFileSync(join(this.folder, "settings.toml"), `database = "games.db"\n${settings}`, { mode: 0o600 });
  }

  /** @param {string} command @param {string[]} args */
  spawn(command, args) {
    const env = { PATH: process.env.PATH, HOME: this.folder };
    const child = spawn(command, args, { cwd: this.folder, env, stdio: ["pipe", "pipe", "ignore"] });
    started.push(child);
    return child;
  }

  /** @param {string[]} args */
  start(...args) {
    return this.spawn(program, ["--config", "settings.toml", ...args]);
  }

  /** @param {string[]} args */
  async run(args, input = "") {
    const child = this.start(...args);
    child.stdin.end(input);
    return Buffer.concat(await child.stdout.toArray()).toString();
  }

  /** The first line of `play --web`. @param {string[]} args */
  async play(...args) {
    const [printed] = await once(this.start("play", ...args, "--web", "--no-open").stdout, "data");
    return String(printed).split("\n")[0];
  }

  /** The files of the letters to this address, the newest first. @param {string} to */
  mailbox(to) {
    const outbox = join(this.folder, "outbox");
    const names = (existsSync(outbox) ? readdirSync(outbox) : []).filter((it) => it.includes(to) && it.endsWith(".eml"));
    return names.sort().reverse().map((name) => readFileSync(join(outbox, name)));
  }

  /** The text and HTML of the newest letter to this address that matches. @param {string} to @param {RegExp} words */
  letter(to, words) {
    const read = (/** @type {Buffer} */ file) => String(file).replace(/=\r\n/g, "").replace(/=3D/g, "=");
    return eventually(`letter to ${to} with ${words}`, () => this.mailbox(to).map(read).find((it) => words.test(it)));
  }

  /** The link in that letter. @param {string} to @param {RegExp} words */
  async link(to, words) {
    return (await this.letter(to, words)).match(/<a href="(http[^"]+)"[^>]*>Open /)?.[1].replaceAll("&#x2f;", "/") ?? "";
  }

  /** Answers a letter with its code. @param {string} from @param {string} letter @param {string} orders */
  reply(from, letter, orders) {
    const code = letter.match(/Your code is (\w{4}-\w{4})/)?.[1];
    const mail = `From: ${from}\nTo: referee@game.test\nMessage-ID: <${code}@game.test>\nSubject: Re: the game\n\nORDERS ${code}\n${orders}\nEND\n`;
    return this.run(["mail", "deliver"], mail);
  }
}

export class Player {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.taps = 0;
    /** Errors in the script, and whatever the content policy has stopped. @type {string[]} */
    this.mishaps = [];
    page.setDefaultTimeout(30000);
    page.on("pageerror", (error) => this.mishaps.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security") && this.mishaps.push(message.text()));
  }

  /** @param {import("playwright-core").Browser} browser @param {string} link @param {import("playwright-core").BrowserContextOptions} options */
  static async at(browser, link, options = {}) {
    const context = await browser.newContext({ viewport: { width: 390, height: 780 }, hasTouch: true, reducedMotion: "reduce", ...options });
    const player = new Player(await context.newPage());
    await player.open(link);
    return player;
  }

  /** @param {string} link */
  async open(link) {
    if (new URL(link).hostname !== "127.0.0.1") throw new Error(`${link} is not on this machine`);
    await this.page.goto("about:blank");
    await this.page.goto(link);
    await this.ready();
  }

  ready() {
    return this.page.locator("#table:not([hidden], [data-busy]) #prompt:not(:empty), #leaf:not([hidden]) .mark, #paper[open]").first().waitFor({ state: "attached" });
  }

  /** A touch where a finger would land, on whatever lies on top there. Panning is not counted. @param {string} selector */
  async tap(selector) {
    await this.ready();
    const [x, y] = await this.page.locator(selector).first().evaluate((element) => {
      element.scrollIntoView({ block: "center", inline: "center" });
      const box = element.getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
    });
    this.taps++;
    await this.page.touchscreen.tap(x, y);
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.ready();
  }

  /** @param {string} selector */
  async has(selector) {
    return (await this.page.locator(selector).count()) > 0;
  }

  /** Touches the lit hex of this kind that is nearest to a hex. @param {string} kind @param {string} goal */
  async tapToward(kind, goal) {
    const hex = await this.page.evaluate(([kind, goal]) => {
      const counters = document.querySelector(`#pieces [data-at="${goal}"]`)?.getBoundingClientRect() ?? document.getElementById("map")?.getBoundingClientRect();
      const [x, y] = counters ? [counters.x + counters.width / 2, counters.y + counters.height / 2] : [0, 0];
      const far = (/** @type {Element} */ it) => Math.hypot(it.getBoundingClientRect().x - x, it.getBoundingClientRect().y - y);
      return [...document.querySelectorAll(`#washes .${kind}`)].sort((a, b) => far(a) - far(b))[0].getAttribute("data-hex");
    }, [kind, goal]);
    await this.tap(`#washes [data-hex="${hex}"]`);
  }

  /** Marches the first force that can, if there is one. */
  async marchOnce() {
    if (!(await this.has("#washes .piece"))) return;
    await this.tap("#washes .piece");
    await this.tapToward((await this.has("#washes .move")) ? "move" : "forced", "3511");
  }

  async endTurn() {
    await this.tap((await this.has(END)) ? END : "#actions .chief");
    if (await this.has("#paper[open]")) await this.tap("#paper .chief");
  }

  prompt() {
    return this.page.innerText("#prompt");
  }

  draft() {
    return this.page.locator(".draft code").allInnerTexts();
  }

  /** What axe-core finds wrong, and any control under 44 pixels. */
  async barriers() {
    await this.page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    return this.page.evaluate(async () => {
      /** @type {import("axe-core").AxeResults} */
      const { violations } = await Reflect.get(window, "axe").run({ exclude: ["#map"] });
      const small = [...document.querySelectorAll("button, summary, select")].filter((it) => {
        const { width, height } = it.getBoundingClientRect();
        return it.checkVisibility() && Math.min(width, height) < 43.5;
      });
      const wide = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
      return [...violations.map((it) => `${it.id}: ${it.nodes[0].html}`), ...small.map((it) => `small: ${it.textContent}`), ...wide];
    });
  }
}
