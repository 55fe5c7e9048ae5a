// Standings, members' records and tournaments. Every figure is the club's.

/** @typedef {{games: number, wins: number, draws: number, losses: number}} Score */

/** A table whose rows are named by the column `named`. @param {string[]} heads @param {(Node | string | number)[][]} rows @param {number} [own] the reader's row */
function ledger(heads, rows, named = 0, own = -1) {
  /** @param {Node | string | number} content @param {number} column @param {string} scope */
  const cell = (content, column, scope) => {
    const made = make(`${scope ? "th" : "td"}${column === named ? ".name" : ""}`, content instanceof Node ? content : String(content));
    return scope ? Object.assign(made, { scope }) : made;
  };
  const body = rows.map((row, index) => make(index === own ? "tr.own" : "tr", ...row.map((it, column) => cell(it, column, column === named ? "row" : ""))));
  return make("table.ledger", make("thead", make("tr", ...heads.map((it, column) => cell(it, column, "col")))), make("tbody", ...body));
}

const OUTCOMES = ["Won", "Drawn", "Lost"];
const outcomes = (/** @type {Score} */ it) => [it.wins, it.draws, it.losses];

/** 1.5 is "1½". @param {number} points */
function halves(points) {
  return `${points === 0.5 ? "" : Math.floor(points)}${points % 1 ? "½" : ""}`;
}

/** @param {string | null} reader */
async function standings(reader) {
  /** @type {{members: number, standings: (Score & {place: number, player: string, rating: number})[]}} */
  const { members, standings } = (await askClub("standings")).data;
  if (!members) return [make("p.empty", "Nobody is in the standings yet.")];
  const rows = standings.map((it) => [it.place, button("button.quiet", it.player, () => showCareer(it.player, reader)), it.rating, outcomes(it).join("–")]);
  const some = standings.length < members ? `These are the first of ${counted(members, "member")}. ` : "";
  const note = make("p.small", `${some}Ratings start at 1500. A game is rated if two members each ended three turns, and held their seats throughout.`);
  return [ledger(["No.", "Member", "Rating", "W–D–L"], rows, 1, standings.findIndex((it) => it.player === reader)), note];
}

/** @param {string} player nobody, for the reader's own @param {string | null} reader */
async function showCareer(player, reader) {
  const { headline, data } = await askClub(player ? `results of ${player}` : "results");
  /** @param {Record<string, Score>} bySide */
  const sides = (bySide) => Object.entries(bySide).map(([side, score]) => [capital(side), ...outcomes(score)]);
  /** @param {string} opponent */
  const meet = (opponent) => button("button.quiet", opponent, async () => {
    const met = await askClub(`results of ${data.standing.player} against ${opponent}`);
    showPaper("Head to head", make("p.lead", met.headline), ledger(["Side", ...OUTCOMES], sides(met.data.by_side)));
  });
  /** @type {(Score & {opponent: string})[]} */
  const rivals = data.head_to_head;
  const tables = data.played.games ? [make("h3", "By side"), ledger(["Side", ...OUTCOMES], sides(data.by_side))] : [];
  if (rivals.length) tables.push(make("h3", "Head to head"), ledger(["Against", ...OUTCOMES], rivals.map((it) => [meet(it.opponent), ...outcomes(it)]), 0, rivals.findIndex((it) => it.opponent === reader)));
  showPaper(data.standing.player, make("p.lead", headline), make("p", data.late_turns ? `Late in ${counted(data.late_turns, "turn")}.` : "Never late."), ...tables);
}

const PHASES = new Map([["open", "Open for entries"], ["playing", "Being played"], ["ended", "Over"]]);

/** @param {string | null} reader @param {boolean} moderates */
async function tournaments(reader, moderates) {
  /** @type {{name: string, title: string, state: string}[]} */
  const all = (await askClub("tournaments")).data.tournaments;
  const entries = all.map(({ name, title, state }) => {
    const words = [make("b", name), make("span", title), make("em", PHASES.get(state) ?? "")];
    return button(state === "open" ? "button.entry.urgent" : "button.entry", words, async () => showTournament(await askClub(`tournament show ${name}`), reader, moderates));
  });
  return entries.length ? entries : [make("p.empty", "The club has had no tournament yet.")];
}

/** @param {Reply} reply @param {string | null} reader @param {boolean} moderates */
function showTournament({ headline, data }, reader, moderates) {
  /** @type {{name: string, title: string, state: string, sides: string[], in_rounds: boolean, entered: boolean, standings: any[], games: any[]}} */
  const { name, title, state, sides, in_rounds, entered, standings, games } = data;
  /** @param {string} verb */
  const act = async (verb) => showTournament((await tellClub(`tournament ${verb} ${name}`)) ?? (await askClub(`tournament show ${name}`)), reader, moderates);
  /** @param {string} label @param {string} warning @param {string} verb */
  const sure = (label, warning, verb) => button("button", `${label}…`, () => showPaper(name, make("p", warning), form([], label, () => act(verb))));
  const [isOpen, isOn] = [state === "open", state === "open" || state === "playing"];
  const actions = [];
  if (isOpen && (moderates || !entered)) actions.push(form([], moderates ? "Start it" : "Sign up", () => act(moderates ? "start" : "enter")));
  if (isOn && moderates) actions.push(sure("Cancel it", "Its unfinished games are adjourned, for good.", "cancel"));
  if (isOn && !moderates && entered) actions.push(sure("Withdraw", isOpen ? "You may sign up again until it starts." : "You lose every game of it that is not finished.", "withdraw"));
  if (state === "ended") actions.push(button("button.chief", "Save the archive", () => saveArchive(name)));
  const player = (/** @type {any} */ it) => `${it.player}${it.withdrawn ? " (withdrawn)" : ""}`;
  const entries = [make("h3", `${counted(standings.length, "player")} so far`), ...standings.map((it) => make("p.item", it.player))];
  const pairings = games.map((it) => [...(in_rounds ? [it.round] : []), ...it.players, it.points?.map(halves).join("–") ?? (it.game ? "playing" : "to come")]);
  const table = [
    ledger(["No.", "Player", "Points", "Games", "Tie-break"], standings.map((it) => [it.place, player(it), halves(it.points), it.played, it.sonneborn_berger]), 1, standings.findIndex((it) => it.player === reader)),
    fold(`The ${counted(games.length, "game")}`, [make("div.pairings", ledger([...(in_rounds ? ["Round"] : []), ...sides.map(capital), "Result"], pairings, Number(in_rounds)))], games.length < 7),
  ];
  const rules = make("p.small", `${title}. Each pair plays both sides. A win is 1 point and a draw a half, and ties go by Sonneborn-Berger.`);
  showPaper(name, make("p.lead", headline), ...(isOpen ? entries : table), rules, make("div.chips", ...actions));
}

/** @param {string} name */
async function saveArchive(name) {
  const [download, packed] = (await askClub(`tournament archive ${name}`)).file ?? [];
  const bytes = Uint8Array.from(atob(packed), (it) => it.charCodeAt(0));
  Object.assign(document.createElement("a"), { download, href: URL.createObjectURL(new Blob([bytes], { type: "application/gzip" })) }).click();
}
