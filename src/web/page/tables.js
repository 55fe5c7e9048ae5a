// A form for each of the tabletop game's tables. Each only writes a line, which the referee then reads.

/** @type {Field} */
const PURPOSE = { name: "purpose", label: "What it is for", hint: "Public, and logged before the throw" };

/** @type {[string, Field[], (values: Record<string, string>) => string[]][]} */
const TABLES = [
  ["March", [
    { name: "mode", label: "Pace", options: ["normal", "forced", "rail"] },
    { name: "units", label: "Units in the force", kind: "number" },
    { name: "staff", label: "Spend a Staff marker", kind: "checkbox" },
  ], (it) => ["march", it.mode, it.units && `units ${it.units}`, it.staff]],
  ["Supply", [
    { name: "cf", label: "Combat factors", kind: "number" },
    { name: "place", label: "Where", options: ["in the open", "city", "fortress"] },
    { name: "besieged", label: "Besieged", kind: "checkbox" },
  ], (it) => ["supply", it.cf && `cf ${it.cf}`, it.place.replace("in the open", ""), it.besieged]],
  ["Rally", [{ name: "will", label: "National Will", options: ["normal", "high", "low"] }], (it) => ["rally will", it.will]],
  ["Another front", [], () => ["front"]],
  ["Percentage loss", [
    { name: "cf", label: "Combat factors", kind: "number", needed: true },
    { name: "share", label: "Loss", options: ["10%", "20%", "30%", "40%", "50%"] },
  ], (it) => ["loss", it.cf, it.share]],
  ["Change Will", [{ name: "by", label: "By how much", hint: "-5 or +3", needed: true }], (it) => ["will", it.by]],
  ["Any dice", [{ name: "dice", label: "Dice", hint: "2d6, or 1d6+2", needed: true }], (it) => ["roll", it.dice]],
];

/** @param {(line: string) => Promise<unknown>} add */
function tableButtons(add) {
  /** @param {string} title @param {Field[]} fields @param {(values: Record<string, string>) => string[]} write */
  const opener = (title, fields, write) => button("button.chip", title, () => {
    showPaper(title, form(fields, "Add to my orders", (values) => add(write(values).filter(Boolean).join(" ")).then(closePaper)));
  });
  const tables = TABLES.map(([title, fields, write]) => opener(title, [...fields, PURPOSE], (it) => [...write(it), it.purpose && `for ${it.purpose}`]));
  const note = opener("Note a move", [{ name: "text", label: "For the public record", needed: true }], (it) => ["note", it.text]);
  return make("div.chips", ...tables, note);
}
