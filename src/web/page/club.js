// A member's own page: their games, and the club. Each request is written as it would be in a letter.

/** @typedef {{headline: string, words: Block[], data: any, file?: string[]}} Reply */
/** @typedef {{id: string, title: string, sides: string[][], fog: boolean}} Offered */

/** Nothing, if the request was carried out and only its answer was lost. @param {string} text @returns {Promise<Reply | null>} */
function tellClub(text) {
  return call("club", { id: freshId(), text });
}

/** For what changes nothing, and so can be asked again. @param {string} text @returns {Promise<Reply>} */
async function askClub(text) {
  return (await tellClub(text)) ?? askClub(text);
}

/** Shows the club's answer to a request. @param {string} title @param {string} text @param {() => unknown} [redraw] */
async function petition(title, text, redraw) {
  const reply = await tellClub(text);
  await redraw?.();
  showPaper(title, make("p.lead", reply?.headline ?? "It was done already."), ...prose(reply?.words ?? []));
}

/** A form on a paper, which writes a request. @param {string} title @param {string} about @param {Field[]} fields @param {(values: Record<string, string>) => string} write @param {() => unknown} [redraw] */
function petitioner(title, about, fields, write, redraw) {
  return button("button", title, () => showPaper(title, make("p", about), form(fields, title, (values) => petition(title, write(values), redraw))));
}

/** @type {Field} */
const MESSAGE = { name: "text", label: "Your message", kind: "lines", needed: true };

function toModerator() {
  return petitioner("Write to a moderator", "Only the moderators read it, and your opponent does not.", [MESSAGE], (it) => `tell moderators ${it.text}`);
}

/** @param {Offered[]} scenarios @returns {Field} */
function scenarioField(scenarios) {
  return { name: "scenario", label: "Scenario", options: scenarios.map((it) => [it.id, it.title]) };
}

/** @type {Field} */
const PACE = { name: "pace", label: "Time for a turn", options: [["", "The club's usual"], "1 day", "2 days", "3 days", "7 days"] };
/** @type {Field} */
const FOG = { name: "fog", label: "Double-blind: each side sees only what it has scouted", kind: "checkbox" };

/** Keeps a form's sides and fog to those of the scenario that is chosen. @param {HTMLFormElement} whole @param {Offered[]} scenarios */
function followScenario(whole, scenarios) {
  const [chosen, side, fog] = ["scenario", "side", "fog"].map((name) => whole.elements.namedItem(name));
  if (!(chosen instanceof HTMLSelectElement && fog instanceof HTMLInputElement)) return whole;
  const follow = () => {
    const scenario = scenarios[chosen.selectedIndex];
    if (side instanceof HTMLSelectElement) side.replaceChildren(new Option("Either", "either"), ...scenario.sides.map(([id, name]) => new Option(name, id)));
    fog.disabled = !scenario.fog;
    fog.parentElement?.toggleAttribute("hidden", !scenario.fog);
  };
  chosen.addEventListener("change", follow);
  follow();
  return whole;
}

/** @param {string} game */
async function openGame(game) {
  location.hash = (await call("open", { game })).secret;
}

class Clubroom {
  /** @param {{name: string | null, by_mail: boolean}} page */
  constructor({ name, by_mail }) {
    this.name = name;
    this.byMail = by_mail;
    /** @type {Map<string, () => Promise<Node[]>>} */
    this.rooms = new Map([
      ["My games", () => this.games()],
      ["Offers", () => this.offers()],
      ["Standings", () => standings(this.name)],
      ["Tournaments", () => tournaments(this.name, false)],
      ["Me", () => this.me()],
    ]);
  }

  /** @param {string} room */
  async enter(room) {
    showRoom(room, [...this.rooms.keys()], (it) => this.enter(it), await (this.rooms.get(room)?.() ?? []));
  }

  async games() {
    /** @type {{games: (Listed & {side: string, against: string | null, awaited: boolean, due: string | null})[]}} */
    const { games } = await call("page");
    const entries = games.map((it) => {
      const standing = it.awaited ? (it.state === "inviting" ? "Waits for you to join" : "Your move") : { ended: "Over", paused: "Paused", inviting: "Not yet begun" }[it.state] ?? "Their move";
      const about = `As ${it.side}${it.against ? `, against ${it.against}` : ""}. ${it.turn ? `Turn ${it.turn} of game` : "Game"} ${it.game}.`;
      const words = [make("b", it.title), make("span", about), make("em", standing, it.due ? `, due by ${spokenTime(it.due)}` : "")];
      return button(it.awaited ? "button.entry.urgent" : "button.entry", words, () => openGame(it.game));
    });
    // The club may not be open to someone who is only invited.
    const holidays = await askClub("holiday").then((it) => it.data.holidays, () => []);
    return [...holidays.map(holidayNotice), ...(entries.length ? entries : [make("p.empty", "You have no games here. Look among the offers.")])];
  }

  async offers() {
    const { offers, seats } = (await askClub("offers")).data;
    /** @param {string} title @param {string} about @param {string} action @param {string} text */
    const take = (title, about, action, text) => showPaper(title, make("p", about), form([], action, async () => {
      const game = (await tellClub(text))?.data.game;
      return game ? openGame(game) : this.enter("My games");
    }));
    const titled = (/** @type {any} */ it) => `${it.title}${it.fog ? ", double-blind" : ""}`;
    const offered = offers.map((/** @type {any} */ it) => {
      const pace = `${it.per_turn ? `${capital(it.per_turn)} a turn` : "No deadline"}${it.bank ? `, with a bank of ${it.bank}` : ""}.`;
      const sides = it.open_side ? `You would have the ${it.own ? it.their_side : it.open_side}.` : "Sides are drawn by lot.";
      const words = [make("b", titled(it)), make("span", `${sides} ${pace}`), make("em", it.own ? "Your own offer" : `Offered by ${it.by}`)];
      const withdraw = () => showPaper(titled(it), form([], "Withdraw this offer", () => tellClub(`withdraw offer ${it.offer}`).then(() => this.enter("Offers"))));
      return button("button.entry", words, it.own ? withdraw : () => take(titled(it), `Against ${it.by}. ${sides} ${pace}`, "Take this offer", `take offer ${it.offer}`));
    });
    const abandoned = seats.map((/** @type {any} */ it) => {
      const about = `The ${it.side} have been abandoned in turn ${it.turn}${it.against ? `, against ${it.against}` : ""}. You would be on move at once.`;
      return button("button.entry", [make("b", titled(it)), make("span", about)], () => take(titled(it), about, "Take this seat", `take seat ${it.game}`));
    });
    return [
      ...(offered.length ? offered : [make("p.empty", "No game is on offer. Make the first.")]),
      ...(abandoned.length ? [make("h2", "Seats that need a player"), ...abandoned] : []),
      button("button.chief", "Offer a game", () => this.showOffer()),
    ];
  }

  async showOffer() {
    /** @type {Offered[]} */
    const scenarios = await call("scenarios");
    const bank = { name: "bank", label: "A bank for time that is not used", options: [["", "The club's usual"], "3 days", "7 days", "14 days"] };
    const whole = form([scenarioField(scenarios), { name: "side", label: "Your side", options: [] }, PACE, bank, FOG], "Offer it to anyone", async (it) => {
      await tellClub([`offer ${it.scenario} as ${it.side}`, it.fog, it.pace && `deadline ${it.pace}`, it.bank && `bank ${it.bank}`].filter(Boolean).join(", "));
      await this.enter("Offers");
    });
    showPaper("Offer a game", followScenario(whole, scenarios));
  }

  async me() {
    const { name, mail, discord, told_by } = (await askClub("profile")).data;
    const redraw = () => this.enter("Me");
    this.name = name;
    const rename = form([{ name: "name", label: name ? "Change your name" : "The name that other players will see", needed: true }], "Take this name", (it) => tellClub(`name ${it.name}`).then(redraw));
    const facts = [mail && `Your address is ${mail}. No other player is shown it.`, discord && "You have a Discord account here.", told_by && `You are told of your games ${told_by === "mail" ? "by mail" : "on Discord"}.`];
    const matters = [];
    if (mail && discord) {
      const where = { name: "where", label: "Tell me", options: ["by mail", "on Discord"] };
      matters.push(petitioner("Choose where to be told", "Your other account must confirm it.", [where], (it) => `tell me ${it.where}`));
    }
    if (this.byMail) {
      const address = { name: "address", label: "Your new address", kind: "email", needed: true };
      matters.push(petitioner("Move to a new address", "All your games move with you, once both addresses have confirmed it.", [address], (it) => `move to ${it.address}`));
      if (!discord) matters.push(petitioner("Link a Discord account", "You confirm it by mail, and then on Discord.", [], () => "link discord"));
      matters.push(button("button", "Be forgotten", async () => {
        const { headline, words } = await askClub("forget me");
        const losses = prose(words.filter((it) => it.kind === "item"));
        showPaper("Be forgotten", make("p.lead", headline), ...losses, form([], "Ask to be forgotten", () => petition("Be forgotten", "forget me for good")));
      }));
    }
    const guard = this.byMail ? "A change to your account is confirmed from your mailbox, so this link alone cannot make one." : "To link an address, move or be forgotten, use /club on Discord.";
    return [
      make("h2", name ?? "You have no name here yet"), ...facts.filter(Boolean).map((it) => make("p", it)), rename,
      make("div.grid", button("button", "My record", () => showCareer("", this.name)), toModerator(), ...matters), make("p.small", guard),
    ];
  }
}

/** @param {{from: string, until: string, written: {from: string | null}}} holiday */
function holidayNotice({ from, until, written }) {
  return make("p.request", `A club holiday stops every clock ${written.from ? `from ${spokenTime(from)} ` : ""}until ${spokenTime(until)}.`);
}
