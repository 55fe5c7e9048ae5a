// Checks a record's signatures, its line hashes, its chain of links and every die. It knows no game's rules.
/* global hashOf, diceOf, PublicKey */
/* exported checkRecord */

/** @typedef {{n: number, link: string, sides: number, values: number[], for?: string}} Throw */
/** A line as it was parsed: nothing in it is trusted. @typedef {Record<string, any>} Entry */
/**
 * A line that has passed.
 * @typedef {object} Line
 * @property {number} number
 * @property {string} seal
 * @property {Entry} entry
 * @property {Throw[]} throws
 * @property {boolean} undone
 */
/** `unlinked` says that the change may be in the line before. @typedef {{line: number, why: string, unlinked?: boolean}} Wrong */
/** The lines before the first wrong one. @typedef {{lines: Line[], wrong: Wrong | null}} Checked */

const LONGEST_CHAIN = 1000000;
const MOST_DICE = 100;

const UNLINKED = "It does not follow the line before it: that line was changed, or one was added or taken out.";

class Forgery extends Error {}

/** @param {unknown} truth @param {string} why @returns {asserts truth} */
function demand(truth, why) {
  if (!truth) throw new Forgery(why);
}

/** @param {any} value @param {number} least @param {number} most */
const isWithin = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;

/** Readers differ on which of two values counts. @param {string} json which is known to parse */
function hasKeyTwice(json) {
  /** @type {Set<string>[]} */
  const open = [];
  // With its escapes gone, a string ends at the next quotation mark, at the same place.
  for (const token of json.replace(/\\./g, "__").matchAll(/("[^"]*")(\s*:)?|[{}]/g)) {
    if (token[0] === "{") open.push(new Set());
    else if (token[0] === "}") open.pop();
    else if (token[2]) {
      const [keys, key] = [open[open.length - 1], JSON.parse(json.slice(token.index, token.index + token[1].length))];
      if (keys.has(key)) return true;
      keys.add(key);
    }
  }
  return false;
}

/** The host, who signs every line, and any witness, who signs each answer. */
class Signers {
  /** @param {Entry} created */
  constructor({ host_key, witness }) {
    demand(host_key || !witness, "A game with a witness is signed.");
    this.host = host_key ? new PublicKey(host_key) : null;
    this.witness = witness ? new PublicKey(witness.key) : null;
  }

  /** @param {string} text @param {Entry} entry */
  check(text, { witnessed, prev }) {
    if (this.host) {
      const [, signature] = /^,"sig":"([0-9a-f]{128})"}$/.exec(text.slice(-138)) ?? [];
      demand(signature, "It does not end with the host's signature, as every line of this game must.");
      const signed = this.host.hasSigned(`risorgimento/1/line\n${text.slice(0, -138)}}`, signature);
      demand(signed, "Its signature is not the host's, so someone else has changed or added it.");
    }
    demand(!hasKeyTwice(text), "It has a key twice, so it cannot be read in just one way.");
    if (!witnessed) return;
    const answered = this.witness?.hasSigned(`risorgimento/2/witness\n${prev}\n${witnessed.value}`, witnessed.sig);
    demand(answered, "The witness has not signed that value for the line before it.");
  }
}

/** The host's chain of links, as far as the record has gone through it. */
class Chain {
  /** @param {Entry} created */
  constructor(created) {
    demand(created.type === "created", "A record starts with its “created” line.");
    demand(created.format === (created.witness || created.fog ? 2 : 1), "This page cannot check that format.");
    demand(isWithin(created.length, 0, LONGEST_CHAIN), "No chain has that many links.");
    this.created = created;
    this.link = String(created.commitment);
    this.spent = 0;
    this.salt = "";
    this.ended = false;
    this.asks = 0;
    /** The line before, if it is sealed. @type {Entry | null} */
    this.sealed = null;
    this.awaitsAnswer = false;
  }

  /** Any line but the first. @param {Entry} entry @param {number} number */
  follow(entry, number) {
    demand(!this.ended, "It comes after the end of the game.");
    demand(entry.type !== "created", "A game is created only once.");
    this.followAsks(entry);
    if (entry.type === "started") {
      demand(!this.salt, "A game is started only once.");
      demand(entry.phrases.length === 2, "A game starts with two phrases.");
      this.salt = hashOf(entry.phrases.map(hashOf).join("\n"));
    } else if (entry.type === "rollback") {
      demand(isWithin(entry.to, 2, number - 1), "It returns to a line that does not come before it.");
    } else if (entry.type === "restored") {
      demand(isWithin(entry.n, this.spent, this.created.length), "It gives back links already used.");
      this.advance(entry.n, entry.link, "The link that it passes over to");
    } else if (entry.type === "ended") {
      const committed = hashOf(entry.deck_secret) === this.created.deck_commitment;
      demand(committed, "The deck secret is not the one that the host committed to.");
      this.ended = true;
    }
  }

  /** Each answer of the witness is for the next ask, and is used for just what was sealed. @param {Entry} entry */
  followAsks(entry) {
    const { sealed, created } = this;
    this.sealed = entry.type === "sealed" ? entry : null;
    if (entry.witnessed) {
      demand(sealed, "It has a witness's answer, but the line before it is not sealed.");
      // The referee may add "done", and may end a message that the dice have cut short.
      const fixed = (/** @type {Entry} */ it) => JSON.stringify([it.phrases, it.side, it.via]);
      const [was, ran] = [sealed, entry].map((it) => String(it.text ?? "").split("\n"));
      const asSealed = ran.every((order) => order === "done" || was.includes(order));
      demand(fixed(sealed) === fixed(entry) && asSealed, "It does not carry out what was sealed on the line before it.");
      this.awaitsAnswer = false;
    } else if (this.awaitsAnswer) {
      // Which orders may come in between is for the rules to say. None can throw a die.
      demand(["orders", "ended"].includes(entry.type) || entry.act === "adjourn", `What was sealed in ask ${this.asks} should be carried out here.`);
    }
    if (entry.type === "sealed") {
      const isOwn = created.witness && entry.commitment === created.commitment && entry.host_key === created.host_key;
      demand(isOwn, "It asks a witness in the name of another game or another host.");
      demand(entry.ask === ++this.asks, `Ask ${entry.ask} stands where ask ${this.asks} should: the witness was asked for dice that this record does not show.`);
      this.awaitsAnswer = true;
    } else if (entry.type === "restored" && entry.ask !== undefined) {
      demand(isWithin(entry.ask, this.asks, LONGEST_CHAIN), `It cannot go on from ask ${entry.ask}.`);
      this.asks = entry.ask;
    }
  }

  /** @param {number} n @param {string} link @param {string} name */
  advance(n, link, name) {
    let earlier = link;
    for (let k = n; k > this.spent; k--) earlier = hashOf(earlier);
    demand(
      typeof link === "string" && earlier === this.link && n <= this.created.length,
      `${name} is not the next in the chain that the host committed to: it was changed, or a throw was hidden.`,
    );
    this.link = link;
    this.spent = n;
  }

  /** @param {Throw} thrown @param {string} [witnessed] */
  spend({ n, link, sides, values }, witnessed) {
    const due = this.spent + 1;
    demand(this.salt, "It has a throw from before the game started.");
    demand(n === due, `Throw ${n} stands where throw ${due} should: a throw was hidden or used twice.`);
    this.advance(n, link, `The link of throw ${n}`);
    demand(!witnessed === !this.created.witness, "Dice have a witness's answer in a witnessed game, and in no other.");
    const possible = isWithin(sides, 1, 2 ** 32 - 1) && values.length <= MOST_DICE;
    demand(possible, `There are no such dice as throw ${n} has.`);
    const given = diceOf(link, this.salt, values.length, sides, witnessed);
    demand(
      values.every((value, i) => value === given[i]),
      `Throw ${n} shows ${values.join(" ")}, but its link gives ${given.join(" ")}.`,
    );
  }
}

/** Marks the orders that no longer stand. A rollback may itself be rolled back. @param {Line[]} lines */
function markUndone(lines) {
  let standing = lines.length;
  for (const line of [...lines].reverse()) {
    line.undone = line.number > standing && line.entry.type === "orders";
    if (line.number <= standing && line.entry.type === "rollback") standing = line.entry.to;
  }
}

/** @param {string} record @returns {Checked} */
function checkRecord(record) {
  /** @type {Line[]} */
  const lines = [];
  let wrong = null;
  try {
    /** @type {Chain | undefined} */
    let chain;
    /** @type {Signers | undefined} */
    let signers;
    for (const text of record.split("\n").map((text) => text.trim()).filter(Boolean)) {
      const number = lines.length + 1;
      const entry = JSON.parse(text);
      signers ??= new Signers(entry);
      signers.check(text, entry);
      demand(entry.prev === lines[number - 2]?.seal, UNLINKED);
      chain?.follow(entry, number);
      chain ??= new Chain(entry);
      const throws = entry.throws ?? [];
      demand(Array.isArray(throws), "Its throws are not a list.");
      for (const thrown of throws) chain.spend(thrown, entry.witnessed?.value);
      lines.push({ number, seal: hashOf(text), entry, throws, undone: false });
    }
    demand(chain, "The record is empty.");
  } catch (error) {
    const why = error instanceof Forgery ? error.message : "It is not a line of a game record.";
    wrong = { line: lines.length + 1, why, unlinked: why === UNLINKED && !lines[0]?.entry.host_key };
  }
  markUndone(lines);
  return { lines, wrong };
}
