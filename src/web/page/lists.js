// The pages that are not one game: my games, the moderator's desk, the checker, and an expired link.

/** @typedef {{game: string, title: string, state: string, turn: number, waiting_for: string[]}} Listed */

/** @param {string} title @param {...Node} content */
function showLeaf(title, ...content) {
  const leaf = byId("leaf", HTMLElement);
  closePaper();
  [byId("table", HTMLElement).hidden, leaf.hidden, document.title] = [true, false, title];
  leaf.replaceChildren(make("p.mark", "Risorgimento"), make("h1", title), ...content);
}

function showLapsed() {
  const why = make("p", "A link to a seat lasts until that seat's next turn begins, so it may be your move. Your newest report has a fresh one.");
  const renew = form([], "Send me a fresh link", async () => renew.replaceWith(make("p", sentBy((await call("renew")).by))));
  showLeaf("This link has expired", why, renew);
}

/** @param {{games: (Listed & {side: string, awaited: boolean, due: string | null})[]}} page */
function showGames({ games }) {
  const entries = games.map((it) => {
    const standing = it.awaited ? "Your move" : { ended: "Over", paused: "Paused", inviting: "Not yet begun" }[it.state] ?? "Their move";
    const words = [make("b", it.title), make("span", `As ${it.side}, turn ${it.turn}. Game ${it.game}.`), make("em", standing, it.due ? `, due by ${spokenTime(it.due)}` : "")];
    return button(it.awaited ? "button.entry.urgent" : "button.entry", words, async () => (location.hash = (await call("open", { game: it.game })).secret));
  });
  showLeaf("My games", ...(entries.length ? entries : [make("p", "You have no games here.")]));
}

const TROUBLES = new Map([["stuck", "Stuck"], ["witness", "Its witness does not answer"], ["bouncing", "Letters are bouncing"], ["late", "Late"], ["halted", "Paused until a moderator resumes it"]]);

/** @param {{name: string, count: number, games: (Listed & {troubles: string[], sides: string[]})[]}} page */
function showDesk({ name, count, games }) {
  const entries = games.map((it) => {
    const waiting = it.waiting_for.length ? `, waiting for ${it.waiting_for.join(" and ")}` : "";
    const words = [make("b", it.title), make("span", `Game ${it.game}, turn ${it.turn}${waiting}.`), make("em", it.troubles.map((trouble) => TROUBLES.get(trouble)).join(". "))];
    return button(it.troubles.length ? "button.entry.urgent" : "button.entry", words, () => showActs(it));
  });
  const shown = count > games.length ? ` The first ${games.length} are shown.` : "";
  const check = Object.assign(document.createElement("a"), { href: "#check", textContent: "Check a record" });
  showLeaf("The moderator's desk", make("p", `${name}: ${counted(count, "running game")}, any in trouble first.${shown} `, check), ...entries);
}

/** @param {Listed & {sides: string[]}} listed */
async function showActs({ game, title, sides }) {
  const { headline, words } = await call("review", { game });
  const side = { name: "side", label: "Side", options: sides };
  /** @type {[string, string, Field[]][]} */
  const acts = [
    ["extend", "Give more time", [{ name: "time", label: "How much", hint: "3 days", needed: true }]],
    ["terms", "Change the terms", [{ name: "time", label: "Any of deadline, bank, grace, away and on expiry", hint: "deadline 5 days, bank 7 days", needed: true }]],
    ["pause", "Pause", []],
    ["resume", "Resume", []],
    ["replace", "Replace a player", [side, { name: "player", label: "The new player", hint: "An address, discord:ID or computer", needed: true }]],
    ["rollback", "Roll back", [{ name: "line", label: "To just after this line; empty for before the last orders", kind: "number" }]],
    ["forfeit", "Forfeit, which ends the game", [side]],
    ["adjourn", "Adjourn, with no result", []],
  ];
  const reason = { name: "reason", label: "Why. It goes into the record and to both players", needed: true };
  const forms = acts.map(([verb, label, fields]) => fold(label, [form([...fields, reason], label, async (values) => {
    const done = await call("rule", { id: freshId(), act: { game, verb, ...values } });
    showDesk(await call("page"));
    showPaper("Done", make("p", done.headline ?? "It was done already."));
  })]));
  showPaper(title, make("p", headline), ...forms, ...prose(words));
}

function showChecker() {
  const files = Object.assign(document.createElement("input"), { type: "file", multiple: true, required: true });
  const verdict = make("div");
  verdict.role = "status";
  const whole = form([{ name: "seal", label: "A seal from a report, if you have one" }], "Check", async ({ seal }) => {
    const chosen = [...(files.files ?? [])];
    verdict.replaceChildren();
    if (chosen.reduce((sum, file) => sum + file.size, 0) > 12e6) return notify("Those come to over 12 MB. Check them with the program's verify command.");
    const contents = JSON.stringify({ files: chosen.map((file) => [file.name, file.size]), seal });
    // Read first, so that a file which cannot be is not taken for a dropped network.
    const bytes = await Promise.all(chosen.map((file) => file.arrayBuffer())).catch(() => null);
    if (!bytes) return notify("One of those cannot be read. Choose it again.");
    const { valid, headline, words } = await post("api/check", new Blob([`${contents}\n`, ...bytes]));
    notify("");
    return verdict.replaceChildren(make(valid ? "div.verdict.good" : "div.verdict.bad", make("h2", headline), ...prose(words)));
  });
  whole.prepend(make("label.drop", make("span", "Choose or drop one record, or both players'"), files));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    files.files = event.dataTransfer?.files ?? null;
  });
  const about = "This checks every die and signature in a game's record, and replays its rules. Give the file record-GAME.jsonl that comes with each report, a report saved as .eml, or a replay page.";
  const doubt = "If it is this host whom you doubt, this page proves nothing. Any other club's page will do, and so will the program's verify command on your own machine.";
  showLeaf("Check a record", make("p", about), make("p.request", doubt), whole, verdict, make("p.small", "To play, open the link in your newest report, or use /board on Discord."));
}
