// Putting a turn together. Every choice, hex and chance here is the server's; this only follows the player's finger.

/** A menu, with the choices that led to it and the hex that was touched for it. @typedef {{menu: Menu, path: number[], at?: string}} Stop */

const PACES = new Map([["move", "Move"], ["forced", "Forced march"], ["rail", "By rail"], ["target", "Target"]]);

class Orders {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    /** @type {Stop[]} */
    this.trail = [];
    /** The card that is lifted, and not yet played. @type {Item | null} */
    this.card = null;
    /** Where the draft's last line was chosen, so that it can be changed. @type {{stop: Stop, item: Item} | null} */
    this.last = null;
    /** What the sheet says of the hex that was last touched. @type {Node[]} */
    this.about = [];
    /** Each piece's reach as it was last sent, by the piece's label. @type {Map<string, Menu>} */
    this.reaches = new Map();
  }

  reset() {
    const { menu, draft } = this.board.page;
    if (!draft.length && menu?.items.some((it) => it.menu)) this.reaches.clear();
    for (const it of menu?.items ?? []) if (it.menu && it.spot?.touch === "piece") this.reaches.set(it.label, it.menu);
    [this.trail, this.card, this.last, this.about] = [[], null, null, []];
  }

  /** @returns {Stop | undefined} */
  get root() {
    const { menu } = this.board.page;
    return menu ? { menu, path: [] } : undefined;
  }

  get stop() {
    return this.trail.at(-1) ?? this.root;
  }

  /** @param {string} hex */
  async touch(hex) {
    const { root, stop, card, board } = this;
    /** @param {Stop | undefined} where */
    const here = (where) => where?.menu.items.filter((it) => it.spot?.at === hex) ?? [];
    this.about = [];
    if (card?.spot?.hexes?.includes(hex) && root) {
      await this.choose(root, card);
      if (here(this.root).some((it) => it.menu)) await this.touch(hex);
      return;
    }
    const fresh = here(root).sort((a, b) => Number(a.spot?.with) - Number(b.spot?.with));
    if (stop?.path.length && stop.at !== hex && here(stop).length) return this.choose(stop, here(stop)[0]);
    // Each touch of a stack takes up its next piece, and the last puts it down.
    const next = fresh[stop?.at === hex ? fresh.findIndex((it) => it.index === stop.path[0]) + 1 : 0];
    this.trail = [];
    if (root && next) return this.choose(root, next);
    const shots = (root?.menu.items ?? []).flatMap((piece) => {
      const from = piece.menu && { menu: piece.menu, path: [piece.index], at: piece.spot?.at };
      return from && here(from)[0]?.spot?.touch === "target" ? [{ piece, from, shot: here(from)[0] }] : [];
    });
    if (shots.length === 1) return this.choose(shots[0].from, shots[0].shot);
    const offers = shots.map(({ piece, from, shot }) => this.choice(from, shot, `Attack with ${piece.label}`));
    this.about = [board.describe(hex), ...offers];
    board.render();
  }

  /** @param {Stop} stop @param {Item} item */
  async choose(stop, item) {
    const { board } = this;
    if (item.order) return this.write(board.page.draft, stop, item);
    const path = this.pathTo(stop, item);
    const known = item.menu ?? (stop.path.length ? null : this.reaches.get(item.label));
    const asked = item.menu ?? call("menu", { lines: board.page.draft, path });
    const menu = known ?? (await asked);
    const isSwitch = item.on !== undefined;
    const at = isSwitch ? stop.at : item.spot?.at;
    const next = { menu, path, at };
    this.trail = [...this.trail.slice(0, stop.path.length ? (isSwitch ? -1 : undefined) : 0), next];
    if (known && !item.menu) attempt(async () => this.correct(next, await asked));
    this.about = [];
    board.render();
    board.chart.reveal(this.lit().filter(([, kind]) => kind !== "rail" && kind !== "forced").map(([hex]) => hex));
    const first = menu.items[0];
    if (first?.order && !first.spot && at) {
      this.about = prose(await call("forecast", { lines: [...board.page.draft, first.order] }));
      board.render();
    }
  }

  /** A reach is lit at once as it last was, though the draft may since have changed it. @param {Stop} stop @param {Menu} menu */
  correct(stop, menu) {
    const differs = JSON.stringify(menu) !== JSON.stringify(stop.menu);
    stop.menu = menu;
    if (differs && !this.board.busy && (this.stop === stop || this.last?.stop === stop)) this.board.render();
  }

  /** A switch that is pressed twice leaves the path as it was. @param {Stop} stop @param {Item} item */
  pathTo({ path }, item) {
    return item.on !== undefined && path.length > 1 && path.at(-1) === item.index && !item.spot ? path.slice(0, -1) : [...path, item.index];
  }

  /** @param {string[]} earlier @param {Stop} stop @param {Item} item */
  async write(earlier, stop, item) {
    await this.board.redraft([...earlier, item.order ?? ""]);
    this.last = { stop, item };
    this.board.render();
  }

  /** The last order again, with a switch thrown. @param {Stop} stop @param {Item} item @param {Item} lever */
  async rewrite(stop, item, lever) {
    const [lines, path] = [this.board.page.draft.slice(0, -1), this.pathTo(stop, lever)];
    /** @type {Menu} */
    const menu = await call("menu", { lines, path });
    const same = menu.items.find((it) => it.label === item.label);
    if (same) await this.write(lines, { ...stop, menu, path }, same);
  }

  /** @returns {[string, string][]} */
  lit() {
    const { stop, card } = this;
    if (card) return (card.spot?.hexes ?? []).map((hex) => [hex, "piece"]);
    const items = stop?.menu.items ?? [];
    const spots = [...items, ...items.flatMap((it) => it.menu?.items.filter((next) => next.spot?.touch === "target") ?? [])].map((it) => it.spot);
    /** @type {[string, string][]} */
    const lit = spots.flatMap((spot) => (spot?.at ? [/** @type {[string, string]} */ ([spot.at, spot.touch])] : []));
    // Of two ways to one hex, a touch takes the first.
    lit.reverse();
    const isAim = this.root?.menu.items[stop?.path[0] ?? -1]?.spot?.touch === "target";
    return stop?.at ? [...lit, [stop.at, isAim ? "target" : "chosen"]] : lit;
  }

  prompt() {
    const [{ stop, card }, { page }] = [this, this.board];
    if (card) return card.spot?.hexes?.length ? "Touch a lit piece to order it" : "Play this card?";
    if (!stop) return page.rules === "tabletop" ? "Which table do you throw on?" : "Your orders are ready";
    const isPieces = !stop.path.length && stop.menu.items.some((it) => it.spot?.touch === "piece");
    return isPieces && !page.draft.length ? "Touch a lit piece to order it" : stop.menu.prompt;
  }

  /** @param {Stop} stop @param {Item} item */
  choice(stop, item, label = item.label) {
    const made = this.board.control("button.choice", [make("b", label), make("span", item.detail)], () => this.choose(stop, item));
    return item.on === undefined ? made : pressed(made, item.on);
  }

  /** The hand, which can be played from only when the menu offers it. */
  hand() {
    const { board, root } = this;
    const cards = board.page.cards.map(({ text: { cells: [name, copies, quota], note } }) => {
      const item = root?.menu.items.find((it) => it.spot?.card === name);
      const sections = quota ? quota.split(" ").map((/** @type {string} */ it) => make(it === "0" ? "i" : "i.on", it === "0" ? "" : it)) : [make("i.star", "★")];
      const emblem = make("span.emblem", ...sections);
      emblem.ariaHidden = "true";
      const face = [make("b", capital(name), copies > 1 ? ` ×${copies}` : ""), emblem, make("span.effect", capital(note))];
      if (!item || !root) return make("div.card", ...face);
      const lift = () => {
        if (this.card === item) return this.choose(root, item);
        [this.card, this.about] = [item, []];
        board.render();
        return board.chart.reveal(item.spot?.hexes ?? []);
      };
      return pressed(board.control("button.card", face, lift), this.card === item);
    });
    const hand = make("div.hand", ...cards);
    if (!hand.querySelector("button")) Object.assign(hand, { tabIndex: 0, role: "group", ariaLabel: "Your cards" });
    return hand;
  }

  /** The newest order with its chances, and the other ways to give it. */
  newest() {
    const { last, board } = this;
    const { draft, forecast } = board.page;
    if (!draft.length || this.trail.length) return [];
    const told = prose(forecast);
    if (!last?.item.spot?.at) return told;
    const { stop } = last;
    const item = stop.menu.items.find((it) => it.label === last.item.label) ?? last.item;
    const others = stop.menu.items.filter((it) => it !== item && it.order && it.spot?.at === item.spot?.at);
    const ways = others.map((it) => board.control("button.chip", `Instead: ${it.label}`, () => this.write(draft.slice(0, -1), stop, it)));
    for (const lever of stop.menu.items.filter((it) => it.on !== undefined)) {
      ways.push(pressed(board.control("button.chip", `${lever.label}: ${lever.detail}`, () => this.rewrite(stop, item, lever)), Boolean(lever.on)));
    }
    return [make("p", make("b", item.label), item.detail && `: ${item.detail}`), make("div.chips", ...ways), fold("How it is reckoned", told, isWide())];
  }

  choices() {
    const { stop, board } = this;
    if (!stop) return board.page.rules === "tabletop" ? [tableButtons((line) => board.redraft([...board.page.draft, line]))] : [];
    if (stop.menu.items.some((it) => it.spot?.card)) return [this.hand()];
    const items = stop.menu.items.filter((it) => it.order !== "done");
    if (!stop.path.length && !items.some((it) => it.order)) {
      return [make("div.chips", ...items.map((it) => board.control(`button.chip.${it.spot?.touch ?? "plain"}`, it.label, () => this.choose(stop, it))))];
    }
    const [mapped, rest] = [items.filter((it) => it.spot), items.filter((it) => !it.spot)];
    const kinds = [...PACES].filter(([touch]) => mapped.some((it) => it.spot?.touch === touch));
    const key = make("p.legend", ...kinds.map(([touch, meaning]) => make(`span.${touch}`, meaning)));
    const listed = fold(`The ${counted(mapped.length, "lit hex", "lit hexes")}, with chances`, mapped.map((it) => this.choice(stop, it)), mapped.length < (isWide() ? 10 : 4));
    const [levers, plain] = [rest.filter((it) => it.on !== undefined), rest.filter((it) => it.on === undefined)].map((all) => all.map((it) => this.choice(stop, it)));
    const { root } = this;
    const mates = root?.menu.items.filter((it) => stop.at && !it.order && it.spot?.at === stop.at && it.index !== stop.path[0]) ?? [];
    const swaps = make("div.chips", ...mates.map((it) => board.control("button.chip.piece", `Instead: ${it.label}`, () => root && this.choose(root, it))));
    return [...(stop.at && mapped.length ? [board.describe(stop.at), key, swaps] : []), ...plain, ...levers, ...(mapped.length ? [listed] : [])];
  }

  draft() {
    const { board } = this;
    const { draft } = board.page;
    const rows = draft.map((line, index) => {
      const remove = board.control("button.remove", "×", () => board.redraft(draft.filter((_, other) => other !== index)));
      remove.ariaLabel = `Remove ${line}`;
      return make("li", make("code", line), remove);
    });
    const typed = button("button.quiet", "Type orders…", () => {
      const field = { name: "text", label: "One order on each line", kind: "lines" };
      const whole = form([field], "Put them in my draft", ({ text }) => board.redraft([text]).then(closePaper));
      whole.querySelectorAll("textarea").forEach((it) => (it.value = draft.map((line) => `${line}\n`).join("")));
      showPaper("Your orders", whole);
    });
    return [...(rows.length ? [make("h3", "Your draft"), make("ol.draft", ...rows)] : []), typed];
  }

  body() {
    const [first, second] = this.trail.length ? [this.choices(), this.about] : [this.about, this.newest()];
    return [...first, ...second, ...(this.trail.length ? [] : this.choices())];
  }

  actions() {
    const { board, root, card } = this;
    const { draft, rules } = board.page;
    if (this.trail.length) return [board.control("button", "Back", () => (this.trail.pop(), (this.about = []), board.render()))];
    if (card && root) return [board.control("button.chief", card.label, () => this.choose(root, card))];
    const mayEnd = rules === "tabletop" || Boolean(root?.menu.items.some((it) => it.order === "done"));
    const actions = draft.length ? [board.control("button", "Undo", () => board.redraft(draft.slice(0, -1)))] : [];
    if (draft.length) actions.push(board.control(mayEnd ? "button" : "button.chief", mayEnd ? "Confirm so far" : "Confirm", () => board.confirm(false)));
    if (mayEnd) actions.push(board.control(draft.length ? "button.chief" : "button", draft.length ? "Confirm and end turn" : "End turn", () => this.endTurn()));
    return actions;
  }

  /** A slip of the thumb must not throw a turn away. */
  endTurn() {
    const { board, root } = this;
    if (board.page.draft.length || !root?.menu.items.some((it) => it.spot)) return board.confirm(true);
    const sure = board.control("button.chief", "End my turn", () => (closePaper(), board.confirm(true)));
    return showPaper("End your turn?", make("p", "Some of your pieces can still act."), sure);
  }
}

function isWide() {
  return matchMedia("(min-width: 56rem)").matches;
}
