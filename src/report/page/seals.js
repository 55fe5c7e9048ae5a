// Seals as people paste them, and what each turns out to be. The program's `quoted.rs` does the same.
/* exported quotedIn, lookUp */

/** @typedef {{digits: string, game?: string, line?: number}} Quoted */
/** A word, and the text between it and the word before. @typedef {{text: string, gap: string, at: number}} Word */
/**
 * A slip is a "doubt", and a number that is in the record but is no seal has no mark. `line` is linked to after `words`.
 * @typedef {{mark: "good" | "bad" | "doubt" | "", words: string, line?: number, rest?: string}} Answer
 */

const WHOLE = 64;
const SHORTEST = 16;
const MOST_SLIPS = 3;
const MOST_QUOTED = 500;

/** A long word may have a letter O for a nought, and still be meant as digits. @param {Word} word */
function isDigits({ text }) {
  const strays = text.replace(/[0-9a-f]/g, "").length;
  return strays === 0 || (text.length >= SHORTEST && strays <= MOST_SLIPS);
}

/** @param {Word[]} words */
const joined = (words) => words.map((word) => word.text).join("");

/** The numbers in a run of words of digits. Words such as "a" and "face" may stand at either end. @param {Word[]} run */
function numbersIn(run) {
  const numbers = [];
  for (let start = 0; start < 2; ) {
    const end = run.slice(start, start + WHOLE).findIndex((_, i, words) => joined(words.slice(0, i + 1)).length === WHOLE);
    if (end < 0) {
      start++;
      continue;
    }
    numbers.push(run.slice(start, start + end + 1));
    [run, start] = [run.slice(start + end + 1), 0];
  }
  const [length, long] = [joined(run).length, run.filter((word) => word.text.length >= SHORTEST)];
  if (Math.abs(length - WHOLE) > MOST_SLIPS && long.length) return [...numbers, ...long.map((word) => [word])];
  return length >= SHORTEST ? [...numbers, run] : numbers;
}

/** Every one in a text, however it is labelled, wrapped, quoted or spaced. @param {string} pasted @returns {Quoted[]} */
function quotedIn(pasted) {
  const text = pasted.replace(/\p{Cf}/gu, "").toLowerCase();
  /** @type {Word[][]} */
  const runs = [];
  for (const found of text.matchAll(/([^0-9a-z]*)([0-9a-z]+)|[^0-9a-z]+$/g)) {
    if (!found[2]) break;
    const [word, run] = [{ gap: found[1], text: found[2], at: found.index + found[1].length }, runs[runs.length - 1]];
    const isPiece = (/** @type {Word} */ it) => isDigits(it) && it.text.length < WHOLE;
    if (run && isPiece(run[run.length - 1]) && isPiece(word) && /^[\s>=-]*$/.test(word.gap)) run.push(word);
    else runs.push([word]);
  }
  return runs.filter((run) => isDigits(run[0])).flatMap(numbersIn).slice(0, MOST_QUOTED).map((words) => {
    const before = text.slice(Math.max(0, words[0].at - WHOLE), words[0].at);
    const label = /game[\s>]+([0-9a-z]+),[\s>]+line[\s>]+([0-9]+)[^0-9a-z]*$/.exec(before);
    return { digits: joined(words), game: label?.[1], line: label ? Number(label[2]) : undefined };
  });
}

/** Whether a few changed, lost or added digits would make it the seal. @param {string} typed @param {string} seal */
function isNearly(typed, seal) {
  const isNear = typed.slice(0, 4) === seal.slice(0, 4) || typed.slice(12, 16) === seal.slice(12, 16) || typed.endsWith(seal.slice(-4));
  if (!isNear || typed.length > WHOLE + MOST_SLIPS) return false;
  const meant = typed.length + MOST_SLIPS >= WHOLE ? seal : seal.slice(0, typed.length);
  let slips = Array.from({ length: meant.length + 1 }, (_, i) => i);
  for (const digit of typed) {
    const next = [slips[0] + 1];
    for (let i = 0; i < meant.length; i++) next.push(Math.min(next[i] + 1, slips[i + 1] + 1, slips[i] + Number(digit !== meant[i])));
    slips = next;
  }
  return slips[meant.length] <= MOST_SLIPS;
}

/** @param {Quoted} quoted @param {Line[]} lines those that have passed @param {boolean} isWhole @returns {Answer} */
function lookUp({ digits, game, line }, lines, isWhole) {
  const is = (/** @type {unknown} */ number) => String(number).startsWith(digits);
  const sealed = lines.find((it) => is(it.seal));
  if (sealed) {
    const more = sealed.number < lines.length || !isWhole ? " It says nothing of the lines after." : "";
    return { mark: "good", words: "Found: this is the seal of ", line: sealed.number, rest: `, so the history up to there is the one that you were sent.${more}` };
  }
  const onlySeals = ". Only a seal vouches for the orders.";
  for (const { throws, number } of lines) {
    const thrown = throws.find((it) => is(it.link));
    if (thrown) return { mark: "", words: `Found: this is the link of throw ${thrown.n}, on `, line: number, rest: onlySeals };
  }
  const created = lines[0]?.entry ?? {};
  const [, name] = [
    [created.commitment, "dice commitment"],
    [created.deck_commitment, "deck commitment"],
    [created.host_key, "host's key"],
    [created.witness?.key, "witness's key"],
  ].find(([number]) => is(number)) ?? [];
  if (name) return { mark: "", words: `Found: this is the ${name}${onlySeals}` };

  const meant = lines.find((it) => isNearly(digits, it.seal));
  if (meant) return { mark: "doubt", words: "This looks mistyped. It is nearly the seal of ", line: meant.number, rest: ". Copy it again from the report." };
  if (game && game !== created.game) return { mark: "doubt", words: `Not found: it is labelled as a seal of another game, ${game}.` };
  if (line && line > lines.length) {
    return { mark: "doubt", words: `Not found: it is labelled as the seal of line ${line}, and only ${lines.length} lines ${isWhole ? "are on this page. Ask for a newer one" : "have passed"}.` };
  }
  if (line) return { mark: "bad", words: `Not found: line ${line} has another seal here. If your report is true, the history was rewritten.` };
  return { mark: "bad", words: "Not found. Either it is another game's, or your report is newer than this page, or the history was rewritten." };
}
