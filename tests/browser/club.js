// Games played through the built program, and their pages in a real Chromium.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const built = fileURLToPath(new URL("../../target/debug/risorgimento", import.meta.url));
const program = resolve(process.env.RISORGIMENTO ?? built);
const folder = mkdtempSync(join(tmpdir(), "replay-page-"));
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

/** The page that `verify` makes of a record, true or not. @param {string} record */
export function pageOf(record) {
  const page = saved("", "html");
  spawnSync(program, [...places, "verify", saved(record, "jsonl"), "--html", page], { cwd: folder });
  return readFileSync(page, "utf8");
}

/** @param {string} text */
export const hash = (text) => createHash("sha256").update(text).digest("hex");

/** @param {string} record @returns {any[]} */
export const entries = (record) => record.trim().split("\n").map((line) => JSON.parse(line));

/** A record with every `prev` made right again, as a careful forger would. @param {any[]} lines */
export function resealed(lines) {
  /** @type {string | undefined} */
  let prev;
  const texts = lines.map((line) => {
    const text = JSON.stringify({ ...line, prev });
    prev = hash(text);
    return `${text}\n`;
  });
  return texts.join("");
}

/** A true page with another record put into it. @param {string} page @param {string} record */
export function swapped(page, record) {
  return page.replace(/(?<=<script id="record" type="text\/plain">)[^<]*/, Buffer.from(record).toString("base64"));
}

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((path) => join(path, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install chromium, or name a browser in CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args });
}

/**
 * Opens a page from a file, at a phone's width and with no crypto.subtle.
 * @param {import("playwright-core").Browser} browser @param {string} html
 */
export async function open(browser, html) {
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, offline: true });
  page.setDefaultTimeout(20000);
  /** Errors, dialogs and requests: there should be none. @type {string[]} */
  const mishaps = [];
  const url = pathToFileURL(saved(html, "html")).href;
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => mishaps.push(message.text()));
  page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
  page.on("request", (sent) => /^(data|blob):/.test(sent.url()) || sent.url() === url || mishaps.push(sent.url()));
  await page.addInitScript(() => Reflect.deleteProperty(Crypto.prototype, "subtle"));
  await page.goto(url);
  await page.locator("#step h3, #no-replay:not([hidden])").waitFor();
  return { page, mishaps };
}
