// Checks a record's line hashes, its chain of links and every die. It knows no game's rules.
/* global hashOf, diceOf */
/* exported checkRecord */

/** @typedef {{n: number, link: string, sides: number, values: number[], for: string}} Throw */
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
/** @typedef {{line: number, why: string}} Wrong */
/** The lines before the first wrong one. @typedef {{lines: Line[], wrong: Wrong | null}} Checked */

const LONGEST_CHAIN = 1000000;
const MOST_DICE = 100;

class Forgery extends Error {}

/** @param {unknown} truth @param {string} why @returns {asserts truth} */
function demand(truth, why) {
  if (!truth) throw new Forgery(why);
}

/** @param {any} value @param {number} least @param {number} most */
const isWithin = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;

/** The host's chain of links, as far as the record has gone through it. */
class Chain {
  /** @param {Entry} created */
  constructor(created) {
    demand(created.type === "created", "A record starts with its “created” line.");
    demand(created.format === (created.witness ? 2 : 1), "This page cannot check that format.");
    demand(isWithin(created.length, 0, LONGEST_CHAIN), "No chain has that many links.");
    this.created = created;
    this.link = String(created.commitment);
    this.spent = 0;
    this.salt = "";
    this.ended = false;
  }

  /** Any line but the first. @param {Entry} entry @param {number} number */
  follow(entry, number) {
    demand(!this.ended, "It comes after the end of the game.");
    demand(entry.type !== "created", "A game is created only once.");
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
    for (const text of record.split(/\r?\n/).filter((text) => text.trim())) {
      const number = lines.length + 1;
      const entry = JSON.parse(text);
      demand(
        entry.prev === lines[number - 2]?.seal,
        "It does not follow the line before it: that line was changed, or one was added or taken out.",
      );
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
    wrong = { line: lines.length + 1, why };
  }
  markUndone(lines);
  return { lines, wrong };
}
