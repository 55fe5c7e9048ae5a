// Games played through the built program, and their pages in a real browser: Firefox if ENGINE says so, or else Chromium.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const built = fileURLToPath(new URL("../../target/debug/risorgimento", import.meta.url));
export const program = resolve(process.env.RISORGIMENTO ?? built);
const folder = mkdtempSync(join(tmpdir(), "replay-page-"));
const downloadsPath = mkdtempSync(join(folder, "downloads-"));
const places = ["--db", "sqlite:games.db", "--config", "settings.toml"];
writeFileSync(join(folder, "settings.toml"), "");
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;

/** @param {string} text @param {string} ending @returns {string} its path */
export function saved(text, ending) {
  const path = join(folder, `${++files}.${ending}`);
  writeFileSync(path, text);
  return path;
}

/** @param {string[]} args @param {string} [input] */
export function run(args, input) {
  return execFileSync(program, [...places, ...args], { cwd: folder, input, encoding: "utf8" });
}

/** The page that `verify` makes of a record, true or not. @param {string} record @param {string[]} options */
export function pageOf(record, options = []) {
  const page = saved("", "html");
  spawnSync(program, [...places, "verify", saved(record, "jsonl"), "--html", page, ...options], { cwd: folder });
  return readFileSync(page, "utf8");
}

/** Runs a witness on loopback for as long as `play` takes. @template T @param {(url: string) => T} play */
export async function witnessed(play) {
  const args = ["--db", "witness.db", "--config", "settings.toml", "witness", "--listen", "127.0.0.1:0", "--host", "anyone"];
  const witness = spawn(program, args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  try {
    const address = await new Promise((resolve, reject) => {
      witness.stderr.on("data", (log) => String(log).match(/127\.0\.0\.1:\d+/)?.forEach(resolve));
      witness.on("exit", reject);
    });
    return play(`http://${address}`);
  } finally {
    witness.kill();
  }
}

/** @param {string} text */
export const hash = (text) => createHash("sha256").update(text).digest("hex");

/** @param {string} record @returns {any[]} */
export const entries = (record) => record.trim().split("\n").map((line) => JSON.parse(line));

const forger = generateKeyPairSync("ed25519");
const forgersKey = forger.publicKey.export({ format: "der", type: "spki" }).subarray(-32).toString("hex");
/** @param {string} text */
const signature = (text) => sign(null, Buffer.from(`risorgimento/${text}`), forger.privateKey).toString("hex");

/** @param {string} text a JSON object */
export const signed = (text) => `${text.slice(0, -1)},"sig":"${signature(`1/line\n${text}`)}"}`;

/**
 * A record with every `prev` made right again, as a careful forger would, and signed anew or not at all.
 * @param {any[]} lines @param {{isSigned?: boolean, ownWitness?: boolean}} forgery
 */
export function resealed(lines, { isSigned = true, ownWitness = false } = {}) {
  /** @type {string | undefined} */
  let prev;
  const texts = structuredClone(lines).map((line) => {
    if (line.host_key) line.host_key = isSigned ? forgersKey : undefined;
    if (ownWitness && line.witness) line.witness.key = forgersKey;
    if (ownWitness && line.witnessed) line.witnessed.sig = signature(`2/witness\n${prev}\n${line.witnessed.value}`);
    const bare = JSON.stringify({ ...line, prev, sig: undefined });
    const text = isSigned ? signed(bare) : bare;
    prev = hash(text);
    return `${text}\n`;
  });
  return texts.join("");
}

/** A true page with another record put into it. @param {string} page @param {string} record */
export function swapped(page, record) {
  return page.replace(/(?<=<script id="record" type="text\/plain">)[^<]*/, Buffer.from(record).toString("base64"));
}

/** @param {string} name @param {string} variable */
function installed(name, variable) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((path) => join(path, name));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`install ${name}, or name the browser in ${variable}`);
  return path;
}

export function launch() {
  if (process.env.ENGINE === "firefox") {
    // This channel drives a stock Firefox, by WebDriver BiDi; Playwright 1.66 sends it a command that it lacks.
    const firefoxUserPrefs = { "network.dns.disabled": true, "browser.download.folderList": 2, "browser.download.dir": downloadsPath };
    return firefox.launch({ channel: "moz-firefox", executablePath: installed("firefox-esr", "FIREFOX"), firefoxUserPrefs, downloadsPath });
  }
  const executablePath = installed("chromium", "CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args, downloadsPath });
}

/**
 * One tab, at a phone's width and with no crypto.subtle. Gives a function that opens a page in it, from a file.
 * @param {import("playwright-core").Browser} browser
 */
export async function tabIn(browser) {
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, offline: true });
  page.setDefaultTimeout(20000);
  /** Errors, dialogs and requests: there should be none. @type {string[]} */
  const mishaps = [];
  let url = "";
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
  page.on("request", (sent) => /^(data|blob):/.test(sent.url()) || sent.url() === url || mishaps.push(sent.url()));
  await page.addInitScript(() => Reflect.deleteProperty(Crypto.prototype, "subtle"));
  return async (/** @type {string} */ html) => {
    mishaps.length = 0;
    url = pathToFileURL(saved(html, "html")).href;
    await page.goto(url);
    await page.locator("#step h3, #no-replay:not([hidden])").waitFor();
    return { page, mishaps };
  };
}

/** What the browser has saved, once that has this many bytes. Firefox does not tell its driver. @param {number} bytes */
export async function downloaded(bytes) {
  for (let tries = 0; tries < 200; tries++) {
    const whole = readdirSync(downloadsPath).map((name) => readFileSync(join(downloadsPath, name))).find((it) => it.length === bytes);
    if (whole) return whole.toString();
    await setTimeout(100);
  }
  throw new Error("nothing of that size was saved");
}

/** Two fingers about an element's middle, whose gap changes by this factor. @param {import("playwright-core").Page} page @param {string} selector @param {number} factor */
export async function pinch(page, selector, factor) {
  const [box, screen] = [await page.locator(selector).boundingBox(), await page.context().newCDPSession(page)];
  if (!box) throw new Error(`${selector} is not shown`);
  const fingers = (/** @type {number} */ gap) => [-gap, gap].map((by) => ({ x: box.x + (box.width + by) / 2, y: box.y + box.height / 2 }));
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(120) });
  for (const share of [0.5, 1]) await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(120 * factor ** share) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}
