// What the checked record says: the verdict, the acts, the throws and the seals.
/* global byId, make, counted */
/* exported Evidence */

/**
 * What the page's maker adds to the record.
 * @typedef {object} Notes
 * @property {Record<string, string>} names each side's name, by its id
 * @property {number} lines how many lines it replayed
 * @property {string} seal that of the last of them
 * @property {Wrong | null} wrong why it stopped
 */

const PLAY = ["created", "started", "sealed", "orders", "ended"];

class Evidence {
  /** @param {Checked} checked @param {Notes} notes @param {(line: number) => void} goTo */
  constructor({ lines, wrong }, notes, goTo) {
    this.lines = lines;
    this.wrong = wrong;
    this.notes = notes;
    this.goTo = goTo;
    this.throws = lines.flatMap((line) => line.throws);
    this.acts = lines.filter((line) => !PLAY.includes(line.entry.type));
    /** The maps, log and luck were made from the lines that passed. */
    this.storyFits = lines[notes.lines - 1]?.seal === notes.seal;
    this.sound = !wrong && !notes.wrong && this.storyFits && notes.lines === lines.length;
  }

  /** @param {string} side */
  side(side) {
    return `the ${this.notes.names[side] ?? side}`;
  }

  /** @param {number} number */
  lineLink(number) {
    const link = make("a", `line ${number}`);
    link.setAttribute("href", "#replay");
    link.addEventListener("click", () => this.goTo(number));
    return link;
  }

  /** @param {Entry} entry */
  when({ at }) {
    const time = new Date(at);
    if (Number.isNaN(time.getTime())) return "";
    return `${time.toISOString().slice(0, 16).replace("T", " ")} UTC`;
  }

  /** @returns {[string, ...string[]]} a heading and its paragraphs */
  verdict() {
    const { lines, wrong, notes, throws } = this;
    const fault = wrong && (!notes.wrong || wrong.line <= notes.wrong.line) ? wrong : notes.wrong;
    if (fault) {
      const why = `${fault.why[0].toUpperCase()}${fault.why.slice(1).replace(/\.?$/, ".")}`;
      return [
        `This record does NOT check out: line ${fault.line} is wrong`,
        fault === wrong ? why : `The program that made this page replayed the rules, and found: ${why}`,
        "Nothing from that line on can be relied on. Compare it with the record attached to a report that a player holds.",
      ];
    }
    if (!this.sound) {
      return [
        "This page was altered after it was made",
        "Its record passes the check of hashes and dice, but is not the one that its maps and log were made from. Save the record, and give it to “risorgimento verify” with a seal.",
      ];
    }
    const dice = throws.reduce((sum, thrown) => sum + thrown.values.length, 0);
    const acts = counted(this.acts.length, "act");
    return [
      "The record and its dice check out",
      `Your browser has checked ${counted(lines.length, "line")}, ${counted(throws.length, "throw")} and ${counted(dice, "die", "dice")}. Each die is the one that the host committed to before anyone joined, and no throw is skipped or repeated.`,
      this.acts.length ? `Read the list below: it has ${acts} from outside the rules.` : "There was no rollback, restore or moderator's act.",
      "Only a seal shows that this is the history that the players were sent. Replaying the rules is the job of “risorgimento verify”.",
    ];
  }

  /** @param {Entry} entry */
  deed(entry) {
    if (entry.type === "rollback") {
      const sides = [entry.agreed ?? []].flat().map((side) => this.side(side)).join(" and ");
      return `Rolled back to line ${entry.to} by ${entry.by}, ${sides ? `agreed to by ${sides}` : "with no side's agreement"}. No dice were given back.`;
    }
    if (entry.type === "restored") {
      return `Restored from a backup. The links up to number ${entry.n} were passed over.`;
    }
    if (entry.type !== "moderation") return `A line of a kind that this page does not know: ${entry.type}.`;
    const side = this.side(entry.side);
    const deeds = new Map([
      ["pause", "Paused"],
      ["resume", "Resumed"],
      ["extend", "The deadline was extended"],
      ["replace", `The player of ${side} was replaced`],
      ["forfeit", `Declared lost for ${side}`],
      ["adjourn", "Adjourned"],
      ["order_for", `Orders for ${side} were given from the command line`],
      ["look_at", `The hand of ${side} was looked at from the command line`],
    ]);
    return `${deeds.get(entry.act) ?? entry.act} by ${entry.by}.`;
  }

  /** @param {Entry} entry */
  act(entry) {
    const reason = entry.why ? [" Reason: ", make("q", make("bdi", String(entry.why)))] : [];
    return [make("strong", this.deed(entry)), ...reason];
  }

  /** @param {Throw} thrown @param {Line} line */
  throwItem(thrown, line) {
    const dice = thrown.values.map((value) => make("span.die", String(value)));
    const undone = line.undone ? [" ", make("span.tag", "undone")] : [];
    return make(
      "li",
      make("div", make("strong", `Throw ${thrown.n}`), " ", make("bdi", String(thrown.for)), ...undone),
      make("div", ...dice.flatMap((die) => [die, " "]), make("span.small", `${dice.length}d${thrown.sides}, `, this.lineLink(line.number))),
      make("code", thrown.link),
    );
  }

  /** @param {string} pasted @returns {[string, ...(Node | string)[]]} a class and an answer */
  lookUp(pasted) {
    // Mail wraps and quotes a long hash.
    const hashes = pasted.toLowerCase().replace(/[\s>\p{Cf}]/gu, "").match(/[0-9a-f]{64}(?![0-9a-f])/gu);
    if (!hashes) return ["", pasted.trim() && "A seal is 64 characters, each 0 to 9 or a to f."];
    const hash = hashes[hashes.length - 1];
    const sealed = this.lines.find((line) => line.seal === hash);
    if (sealed) {
      const rest = sealed.number < this.lines.length || this.wrong ? " It says nothing of the lines after." : "";
      return ["good", "Found: this is the seal of ", this.lineLink(sealed.number), `, so the history up to there is the one that you were sent.${rest}`];
    }
    for (const line of this.lines) {
      const thrown = line.throws.find((thrown) => thrown.link === hash);
      if (thrown) return ["good", `Found: this is the link of throw ${thrown.n}, on `, this.lineLink(line.number), ". Only a seal vouches for the orders."];
    }
    if (hash === this.lines[0]?.entry.commitment) {
      return ["good", "Found: this is the dice commitment. Only a seal vouches for the orders."];
    }
    return ["bad", "Not found. Either it is another game's, or your report is newer than this page, or the history was rewritten."];
  }

  show() {
    const [heading, ...paragraphs] = this.verdict();
    const verdict = byId("verdict", HTMLElement);
    verdict.className = this.sound ? "good" : "bad";
    verdict.replaceChildren(make("h2", heading), ...paragraphs.map((text) => make("p", text)));
    byId("figures", HTMLElement).hidden = !this.sound;
    byId("no-luck", HTMLElement).hidden = this.sound;

    byId("acts", HTMLElement).hidden = this.acts.length === 0;
    for (const { entry, number } of this.acts) {
      const where = make("div.small", this.lineLink(number), ` ${this.when(entry)}`);
      byId("act-list", HTMLElement).append(make("li", ...this.act(entry), where));
    }

    const before = this.wrong ? ` before line ${this.wrong.line}` : "";
    byId("throw-count", HTMLElement).textContent = `${counted(this.throws.length, "throw")}${before}, with purpose, dice and link`;
    const list = byId("throws", HTMLElement);
    for (const line of this.lines) list.append(...line.throws.map((it) => this.throwItem(it, line)));

    const [pasted, answer] = [byId("seal-text", HTMLTextAreaElement), byId("seal-answer", HTMLElement)];
    pasted.addEventListener("input", () => {
      const [kind, ...words] = this.lookUp(pasted.value);
      answer.className = kind;
      answer.replaceChildren(...words);
    });
    this.showFacts();
  }

  showFacts() {
    const [created, last] = [this.lines[0]?.entry, this.lines[this.lines.length - 1]];
    if (!created) return;
    /** @type {string[]} */
    const phrases = this.lines.find((line) => line.entry.type === "started")?.entry.phrases ?? [];
    const facts = [
      ["Dice commitment", created.commitment],
      ...phrases.map((phrase, seat) => [`Phrase of ${this.side(created.sides?.[seat])}`, phrase || "(none)"]),
      [`Seal of line ${last.number}`, last.seal],
    ];
    const rows = facts.flatMap(([name, value]) => [make("dt", name), make("dd", make("code", String(value)))]);
    byId("facts", HTMLElement).append(...rows);
  }
}
