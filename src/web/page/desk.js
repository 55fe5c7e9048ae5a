// The moderator's desk.

const TROUBLES = new Map([["stuck", "Stuck"], ["witness", "Its witness does not answer"], ["bouncing", "Letters are bouncing"], ["late", "Late"], ["halted", "Paused until a moderator resumes it"]]);
const DESK = new Map([["The desk", runningGames], ["The club", clubMatters], ["Tournaments", deskTournaments]]);

/** @param {string} room */
async function enterDesk(room) {
  showRoom(room, [...DESK.keys()], enterDesk, await (DESK.get(room)?.() ?? []));
}

async function runningGames() {
  /** @type {{name: string, count: number, games: (Listed & {troubles: string[], sides: string[]})[]}} */
  const { name, count, games } = await call("page");
  /** @type {{late: {game: string, player: string, late_by: string, late_seconds: number, expired: boolean}[], messages: {player: string, game: string | null, text: string, ago: string}[]}} */
  const { late, messages } = (await askClub("late")).data;
  const lateIn = new Map(late.map((it) => [it.game, it]));
  const rank = (/** @type {typeof games[0]} */ it) => (it.troubles.some((trouble) => trouble !== "late") ? 1e12 : 0) + (lateIn.get(it.game)?.late_seconds ?? 0);
  const entries = games.sort((a, b) => rank(b) - rank(a)).map((it) => {
    const [waiting, who] = [it.waiting_for.length ? `, waiting for ${it.waiting_for.join(" and ")}` : "", lateIn.get(it.game)];
    const troubles = it.troubles.filter((trouble) => !who || trouble !== "late").map((trouble) => TROUBLES.get(trouble));
    if (who) troubles.push(`${who.player} is late by ${who.late_by}${who.expired ? ", and out of grace" : ""}`);
    const words = [make("b", it.title), make("span", `Game ${it.game}, ${it.turn ? `turn ${it.turn}` : "not yet begun"}${waiting}.`), make("em", troubles.join(". "))];
    return button(troubles.length ? "button.entry.urgent" : "button.entry", words, () => showActs(it));
  });
  const written = messages.map((it) => make("p.said", make("b", `${it.player}${it.game ? `, of game ${it.game}` : ""}, ${it.ago} ago`), make("q", it.text)));
  const shown = count > games.length ? ` The first ${games.length} are shown.` : "";
  const check = Object.assign(document.createElement("a"), { href: "#check", textContent: "Check a record" });
  const post = written.length ? [fold(`${counted(written.length, "message")} to the moderators`, written, written.length < 4)] : [];
  return [make("p", `${capital(name)}: ${counted(count, "running game")}, any in trouble first.${shown} `, check), ...post, ...entries];
}

async function clubMatters() {
  const [{ holidays }, redraw] = [(await askClub("holiday")).data, () => enterDesk("The club")];
  const days = [{ name: "from", label: "Its first day; empty for now", kind: "date" }, { name: "until", label: "Its last day", kind: "date", needed: true }];
  const matters = [
    petitioner("Call a holiday", "It stops every clock, and every player is told.", days, (it) => `holiday ${it.from && `from ${it.from} `}until ${it.until}`, redraw),
    ...(holidays.length ? [petitioner("Call it off", "Every player is told.", [], () => "holiday off", redraw)] : []),
  ];
  const announce = form([MESSAGE], "Send it to every member", (it) => petition("Sent", `announce ${it.text}`, redraw));
  return [make("h2", "Holidays"), ...(holidays.length ? holidays.map(holidayNotice) : [make("p", "None is called.")]), make("div.grid", ...matters), make("h2", "Write to the club"), announce];
}

async function deskTournaments() {
  return [...(await tournaments(null, true)), button("button.chief", "Announce a tournament", showNewTournament)];
}

async function showNewTournament() {
  /** @type {Offered[]} */
  const scenarios = await call("scenarios");
  const name = { name: "name", label: "Its name", needed: true };
  const players = { name: "players", label: "Players whom you name, parted by commas. Others may sign up" };
  const rounds = { name: "rounds", label: "In rounds, and not all games at once", kind: "checkbox" };
  const whole = form([name, scenarioField(scenarios), PACE, players, rounds, FOG], "Open it for entries", async (it) => {
    const clauses = [`scenario ${it.scenario}`, "open", it.fog, it.rounds, it.pace && `deadline ${it.pace}`, it.players && `players ${it.players}`];
    await tellClub(`tournament new ${it.name}\n${clauses.filter(Boolean).join("\n")}`);
    await enterDesk("Tournaments");
  });
  showPaper("A new tournament", followScenario(whole, scenarios));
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
    await enterDesk("The desk");
    showPaper("Done", make("p", done.headline ?? "It was done already."));
  })]));
  const write = fold("Write to both players", [form([MESSAGE], "Send it", (it) => petition("Sent", `tell game ${game} ${it.text}`))]);
  showPaper(title, make("p", headline), write, ...forms, ...prose(words));
}
