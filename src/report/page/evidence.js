// What the checked record says: the verdict, the acts, the throws and the seals.
/* global byId, make, counted, quotedIn, lookUp */
/* exported Evidence */

/**
 * What the page's maker adds to the record.
 * @typedef {object} Notes
 * @property {Record<string, string>} names each side's name, by its id
 * @property {number} lines how many lines it replayed
 * @property {string} seal that of the last of them
 * @property {string} marks the first digits of the seal of each of them
 * @property {{side: string | null, bytes: number}[]} views whose view each packed story is
 * @property {Wrong | null} wrong why it stopped
 * @property {string | null} objection why the record failed a check beyond itself, such as of a seal
 * @property {Findings | null} findings
 */
/** @typedef {{line: number, is_free: boolean, sentences: string[]}} Undoing */
/** @typedef {{scenario: string, questions: string[], undoings: Undoing[]}} Findings */

const MARK_DIGITS = 8;
const PLAY = ["created", "started", "sealed", "orders", "ended"];

class Evidence {
  /** @param {Checked} checked @param {Notes} notes @param {(line: number) => void} goTo */
  constructor({ lines, wrong }, notes, goTo) {
    this.lines = lines;
    this.wrong = wrong;
    this.notes = notes;
    this.goTo = goTo;
    /** @type {string | undefined} */
    this.deckSecret = lines.find((line) => line.entry.type === "ended")?.entry.deck_secret;
    this.throws = lines.flatMap((line) => line.throws);
    const differing = lines.findIndex((line, i) => !notes.marks.startsWith(line.seal.slice(0, MARK_DIGITS), i * MARK_DIGITS));
    /** The maps and the log were made from so many of the lines that passed. */
    this.fitting = differing < 0 ? lines.length : differing;
    this.sound = !wrong && !notes.wrong && notes.lines === lines.length && lines[lines.length - 1].seal === notes.seal;
    this.findings = this.sound ? notes.findings : null;
    this.undoings = new Map(this.findings?.undoings.map((it) => [it.line, it]));
    this.acts = lines.filter((line) => !PLAY.includes(line.entry.type) && !this.undoings.get(line.number)?.is_free);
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

  /** The first thing wrong with the record, if anything is. @returns {[string, ...string[]] | undefined} a heading and its paragraphs */
  fault() {
    const { lines, wrong, notes, fitting } = this;
    const compare = "To see what was changed, save the record, and give it to “risorgimento verify” together with a report that a player holds.";
    const makers = notes.wrong && fitting === notes.lines && !(wrong && wrong.line <= notes.wrong.line) ? notes.wrong : null;
    // A line with no signature does not show that it was changed, but the page knows what it was.
    if (!makers && !this.sound && (!wrong || (wrong.unlinked && fitting < Math.min(lines.length, notes.lines)))) {
      const change = fitting === lines.length ? "is missing" : fitting === notes.lines ? "was added" : "was altered";
      return [
        `This record does NOT check out: line ${fitting + 1} ${change}`,
        `This page was altered after it was made. From line ${fitting + 1} on, its record is not the one that its maps and log were made from.`,
        compare,
      ];
    }
    const fault = makers ?? wrong;
    if (!fault) return undefined;
    const why = `${fault.why[0].toUpperCase()}${fault.why.slice(1).replace(/\.?$/, ".")}`;
    const first = fault.unlinked && notes.wrong?.line === fault.line ? fault.line - 1 : fault.line;
    return [
      `This record does NOT check out: line ${first < fault.line ? `${first} or ` : ""}${fault.line} is wrong`,
      makers ? `The program that made this page replayed the rules, and found: ${why}` : `Line ${fault.line}: ${why}`,
      `Nothing from line ${first} on can be relied on. ${compare}`,
    ];
  }

  /** @returns {[string, string, ...string[]]} a class, a heading and its paragraphs */
  verdict() {
    const { lines, notes, throws } = this;
    const fault = this.fault();
    if (fault) return ["bad", ...fault];
    const { host_key, witness, fog } = lines[0].entry;
    const dice = throws.reduce((sum, thrown) => sum + thrown.values.length, 0);
    const checked = [
      `Your browser has checked ${counted(lines.length, "line")}, ${counted(throws.length, "throw")} and ${counted(dice, "die", "dice")}. Each die ${witness ? "comes from the host's commitment and the witness's signed answer" : "is the one that the host committed to before anyone joined"}, and no throw is skipped or repeated.`,
      host_key ? `Every line is signed by the key ${host_key}. Compare it with the host's key in an invitation.` : "The record is unsigned. If the invitation showed a host's key, its signatures have been stripped.",
      witness ? `The witness's key is ${witness.key}. Check it with whoever runs ${witness.url}, since a host could run a witness of its own.` : "",
      fog && !this.deckSecret ? "The game is double-blind, and its orders stay hidden until it ends. Until then this page has only what both sides were told." : "",
      this.findings?.scenario ?? "",
      this.acts.length ? `Read the list below: it has ${counted(this.acts.length, "act")} from outside the rules.` : "Nothing was done to the game from outside its rules.",
      "Only a seal shows that this is the history that the players were sent. Replaying the rules is the job of “risorgimento verify”.",
    ].filter(Boolean);
    if (notes.objection) return ["bad", "This record failed its check when this page was made", notes.objection, ...checked];
    const questions = [...this.passedOver(), ...(this.findings?.questions ?? [])];
    if (questions.length) return ["doubt", "The dice check out, but the host has something to explain", ...questions, ...checked];
    return ["good", "The record and its dice check out", ...checked];
  }

  /** A sentence on each restore that left out dice which the witness had given. */
  passedOver() {
    let asks = 0;
    return this.lines.flatMap(({ entry, number }) => {
      const first = asks + 1;
      asks = ["sealed", "restored"].includes(entry.type) ? entry.ask ?? asks : asks;
      if (entry.type !== "restored" || asks < first) return [];
      return [`The restore on line ${number} passes over ${counted(asks - first + 1, "answer")} of the witness. The host may have seen those dice.`];
    });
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
      ["extend", entry.terms ? "The terms of time were changed" : "The deadline was extended"],
      ["replace", `The player of ${side} was replaced`],
      ["forfeit", `Declared lost for ${side}`],
      ["adjourn", "Adjourned"],
      ["order_for", `Orders for ${side} were given from the command line`],
      ["look_at", `The ${this.lines[0].entry.fog ? "secret map" : "hand"} of ${side} was looked at from the command line`],
    ]);
    return `${deeds.get(entry.act) ?? entry.act} by ${entry.by}.`;
  }

  /** @param {Line} line */
  act({ entry, number }) {
    const reason = entry.why ? [" Reason: ", make("q", make("bdi", String(entry.why)))] : [];
    const undone = this.undoings.get(number)?.sentences.map((it) => make("p.small", it)) ?? [];
    return [make("strong", this.deed(entry)), ...reason, ...undone];
  }

  /** @param {Throw} thrown @param {Line} line */
  throwItem(thrown, line) {
    const dice = thrown.values.map((value) => make("span.die", String(value)));
    const undone = line.undone ? [" ", make("span.tag", "undone")] : [];
    return make(
      "li",
      make("div", make("strong", `Throw ${thrown.n}`), " ", make("bdi", String(thrown.for ?? "")), ...undone),
      make("div", ...dice.flatMap((die) => [die, " "]), make("span.small", `${dice.length}d${thrown.sides}, `, this.lineLink(line.number))),
      make("code", thrown.link),
    );
  }

  /** @param {string} pasted @param {HTMLElement} place */
  answer(pasted, place) {
    const quoted = quotedIn(pasted);
    const answers = quoted.map((it) => lookUp(it, this.lines, !this.wrong));
    const marks = answers.map((it) => String(it.mark));
    place.className = ["bad", "doubt", "good"].find((mark) => marks.includes(mark)) ?? (answers.length ? "doubt" : "");
    const told = answers.map(({ words, line, rest }, i) => {
      const which = answers.length > 1 ? [make("code", `${quoted[i].digits.slice(0, 8)}…`), " "] : [];
      return make("span.answer", ...which, words, ...(line ? [this.lineLink(line), rest ?? ""] : []));
    });
    const hint = pasted.trim() && "A seal is 64 characters, each 0 to 9 or a to f. Its first 16 will do.";
    place.replaceChildren(...(told.length ? told : [hint]));
  }

  show() {
    const [mark, heading, ...paragraphs] = this.verdict();
    const verdict = byId("verdict", HTMLElement);
    verdict.className = mark;
    verdict.replaceChildren(make("h2", heading), ...paragraphs.map((text) => make("p", text)));
    byId("figures", HTMLElement).hidden = !this.sound;
    byId("no-luck", HTMLElement).hidden = this.sound;

    byId("acts", HTMLElement).hidden = this.acts.length === 0;
    for (const line of this.acts) {
      const where = make("div.small", this.lineLink(line.number), ` ${this.when(line.entry)}`);
      byId("act-list", HTMLElement).append(make("li", ...this.act(line), where));
    }

    const before = this.wrong ? ` before line ${this.wrong.line}` : "";
    byId("throw-count", HTMLElement).textContent = `${counted(this.throws.length, "throw")}${before}, with purpose, dice and link`;
    const list = byId("throws", HTMLElement);
    for (const line of this.lines) list.append(...line.throws.map((it) => this.throwItem(it, line)));

    const [pasted, answer] = [byId("seal-text", HTMLTextAreaElement), byId("seal-answer", HTMLElement)];
    pasted.addEventListener("input", () => this.answer(pasted.value, answer));
    this.showFacts();
  }

  showFacts() {
    const [created, last] = [this.lines[0]?.entry, this.lines[this.lines.length - 1]];
    if (!created) return;
    /** @type {string[]} */
    const phrases = this.lines.find((line) => line.entry.type === "started")?.entry.phrases ?? [];
    const facts = [
      ["Dice commitment", created.commitment],
      ["Deck commitment", created.deck_commitment],
      ["Host's key", created.host_key ?? "unsigned"],
      ...(created.witness ? [["Witness's key", created.witness.key]] : []),
      ...phrases.map((phrase, seat) => [`Phrase of ${this.side(created.sides?.[seat])}`, phrase || "(none)"]),
      [`Seal of line ${last.number}`, last.seal],
    ];
    const rows = facts.flatMap(([name, value]) => [make("dt", name), make("dd", make("code", String(value)))]);
    byId("facts", HTMLElement).append(...rows);
  }
}
