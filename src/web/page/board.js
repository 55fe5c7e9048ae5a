// One game's page: what it shows, and keeping that up with the referee.

const REQUESTS = new Map([["undo", "to take back their last orders"], ["pause", "for a pause"], ["watch", "to let a spectator watch"], ["share", "to let anyone with a link watch"]]);

class Board {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.chart = new Chart((hex) => this.alone(() => this.touch(hex)));
    this.theatre = new Theatre(this.chart);
    this.orders = new Orders(this);
    this.busy = false;
    /** The last beat that was played out. */
    this.seen = { turn: -1, index: -1 };
    /** The overlay that is on. */
    this.overlay = "";
    this.past = new Past(this);
    this.lastChange = Date.now();
    byId("more", HTMLElement).addEventListener("click", () => this.busy || showMore(this));
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.theatre.skip());
  }

  async open() {
    byId("leaf", HTMLElement).hidden = true;
    byId("table", HTMLElement).hidden = false;
    const { page } = this;
    // Whoever comes back sees the turn that they missed, unless they have begun to answer it.
    const missed = page.beats.filter((beat) => beat.turn < page.turn || page.to_move !== page.seat);
    const isNews = page.turn > 1 && !page.draft.length && !page.over && (page.on_move || page.seat === null);
    await this.alone(() => this.arrive(page, isNews ? missed : [], page.still, true));
    this.keepUp();
  }

  /** One thing at a time, so that a second tap does nothing. @param {() => unknown} act */
  async alone(act) {
    if (this.busy) return;
    const table = byId("table", HTMLElement);
    [this.busy, table.dataset.busy] = [true, ""];
    notify("");
    try {
      await act();
    } finally {
      this.busy = false;
      delete table.dataset.busy;
    }
  }

  /** @param {string} name @param {(Node | string)[] | string} content @param {() => unknown} act */
  control(name, content, act) {
    return button(name, content, () => this.alone(act));
  }

  /** Asks often just after a change, and seldom when nothing is happening. */
  async keepUp() {
    while (!byId("table", HTMLElement).hidden) {
      await pause(Math.min(400 + (Date.now() - this.lastChange) / 8, 4000));
      if (document.hidden || this.busy || this.past.line !== null) continue;
      await attempt(async () => {
        const before = this.page;
        if ((await this.isStale()) && this.page === before && this.past.line === null) await this.alone(() => this.refresh());
      });
    }
  }

  async isStale() {
    const { stamp, revision } = await call("stamp");
    return stamp !== this.page.stamp || revision !== this.page.revision;
  }

  async refresh() {
    await this.update(await call("page"));
  }

  /** @param {Page} page */
  async update(page) {
    const [{ turn, index }, before] = [this.seen, this.page];
    const isNew = (/** @type {Beat} */ beat) => beat.turn > turn || (beat.turn === turn && beat.index > index);
    const isSameField = before.still?.ground === page.still?.ground;
    if (page.hotseat && page.seat !== before.seat && !page.over) await this.changeSeats(page);
    if (page.step === before.step && page.seat === before.seat && String(page.draft) === String(before.draft) && page.on_move === before.on_move && !before.stamp) {
      this.page = { ...page, menu: before.menu };
      if (JSON.stringify([page.talk, page.asked]) !== JSON.stringify([before.talk, before.asked])) this.render();
      return;
    }
    await this.arrive(page, isSameField ? page.beats.filter(isNew) : [], before.still, false);
  }

  /** @param {Page} page @param {Beat[]} beats @param {Spread | null} stage @param {boolean} isAfter */
  async arrive(page, beats, stage, isAfter) {
    const told = beats.filter((beat) => beat.words.length);
    const hasAction = told.some(({ cue }) => cue.path.length || cue.at || cue.dice.length);
    this.page = page;
    this.orders.reset();
    this.overlay = "";
    if (hasAction && !isCalm()) {
      this.head(stage ?? page.map);
      byId("key", HTMLElement).hidden = true;
      this.chart.shadeZones([]);
      const body = byId("body", HTMLElement);
      this.fill("Dispatches", [], [button("button", "Skip", () => this.theatre.skip())]);
      await this.theatre.play(told, stage, isAfter, (beat) => {
        const entry = make("div.beat", ...prose(beat.words));
        body.append(entry);
        body.scrollTo({ top: entry.offsetTop - body.offsetTop, behavior: "smooth" });
      });
    }
    this.seen = page.beats.at(-1) ?? this.seen;
    this.lastChange = Date.now();
    await this.chart.show(page.map);
    this.render();
    if (page.on_move && !page.draft.length) this.chart.reveal(this.orders.lit().map(([hex]) => hex));
  }

  /** Hides the hand until the other player has the screen. @param {Page} page */
  async changeSeats(page) {
    byId("table", HTMLElement).classList.add("veiled");
    showPaper(`Over to the ${page.names[page.seat ?? 0]}`, make("p", "Pass the screen to the other player."), button("button.chief", "I am ready", closePaper));
    const paper = byId("paper", HTMLDialogElement);
    while (paper.open) await new Promise((resolve) => paper.addEventListener("close", resolve, { once: true }));
    byId("table", HTMLElement).classList.remove("veiled");
  }

  /** @param {string} hex */
  touch(hex) {
    return this.past.line === null ? this.orders.touch(hex) : undefined;
  }

  /** @param {string} hex */
  describe(hex) {
    const troops = "troops" in this.page.map ? (this.page.map.troops[hex] ?? []) : [];
    return make("p.about", ...troops.map((it) => make("b", `${capital(it)}. `)), `${hex}: ${this.chart.site(hex).about}.`);
  }

  /** A refusal may mean that another tab or the opponent has moved, so the page catches up. @param {string} name @param {object} details */
  async change(name, details) {
    try {
      return await call(name, { step: this.page.step, ...details });
    } catch (error) {
      if (error instanceof Refused && (await this.isStale())) await this.refresh();
      throw error;
    }
  }

  /** @param {string[]} lines */
  async redraft(lines) {
    const changed = await this.change("draft", { revision: this.page.revision, text: lines.join("\n") });
    await this.arrive({ ...this.page, ...changed }, [], null, false);
  }

  /** @param {boolean} endsTurn */
  confirm(endsTurn) {
    return this.give({ draft: { revision: this.page.revision, ends_turn: endsTurn } });
  }

  /** @param {string} text */
  send(text) {
    return this.alone(() => this.give({ text }));
  }

  /** @param {object} sending */
  async give(sending) {
    const answer = await this.change("give", { id: freshId(), sending });
    if (answer.successor) successors.keep(answer.successor);
    if (answer.returned) return showPaper("Nothing was sent", ...prose(answer.returned));
    closePaper();
    if (answer.page) await this.update(answer.page);
    if (answer.page && !("draft" in sending)) showPaper("Sent", make("p", answer.headline), ...prose(answer.answer));
    return this.refresh();
  }

  /** @param {Drawing} map */
  head(map) {
    const { page } = this;
    const spread = "sides" in map ? map : null;
    document.title = `${page.on_move ? "Your move: " : ""}${page.title}`;
    byId("title", HTMLElement).textContent = spread?.title ?? page.title;
    byId("when", HTMLElement).textContent = spread?.when ?? page.players.filter(Boolean).join(" and ");
    const plates = (spread?.sides ?? []).map(({ name, score, coat, facing, trim }, seat) => {
      const [plate, who] = [make("b", score), seat === page.seat ? "you" : page.players[seat]];
      Object.assign(plate.style, { background: coat, color: facing, borderColor: trim });
      plate.title = spread?.measure ?? "";
      return make(seat === page.to_move ? "p.moving" : "p", make("span", ...(who && seat !== page.seat ? [who, make("i", `, ${name}`)] : [name, who ? ` (${who})` : ""])), plate);
    });
    byId("scores", HTMLElement).replaceChildren(...plates);
    byId("table", HTMLElement).classList.toggle("mapless", !spread);
  }

  /** Keeps the keyboard's place, though the button that had it is gone. @param {string} prompt @param {Node[]} body @param {Node[]} actions */
  fill(prompt, body, actions) {
    const [sheet, heading, list] = [byId("sheet", HTMLElement), byId("prompt", HTMLElement), byId("body", HTMLElement)];
    const [focused, across] = [sheet.contains(document.activeElement) ? document.activeElement : null, list.querySelector(".hand")?.scrollLeft];
    if (heading.textContent !== prompt) heading.textContent = prompt;
    list.replaceChildren(...body);
    list.scrollTop = 0;
    list.querySelector(".hand")?.scrollTo(across ?? 0, 0);
    byId("actions", HTMLElement).replaceChildren(...actions);
    if (!focused || focused.isConnected) return;
    const same = [...sheet.querySelectorAll("button, input")].find((it) => it.tagName === focused.tagName && it.textContent === focused.textContent);
    (same instanceof HTMLElement ? same : heading).focus({ preventScroll: true });
  }

  /** What the opponent has asked or said, and waits to hear about. */
  requests() {
    const { page } = this;
    const enemy = `The ${page.names[1 - (page.seat ?? 0)]}`;
    const asked = page.asked.map((wish) => {
      const topic = wish === "share" ? "watch" : wish;
      const answers = [button("button", "Agree", () => this.send(`agree ${topic}`)), this.control("button", "Refuse", () => this.give({ refuse: topic }))];
      return make("div.request", make("p", `${enemy} ask ${REQUESTS.get(wish)}.`), ...answers);
    });
    const said = page.talk.at(-1);
    const isUnanswered = said && said.seat !== page.seat && said.turn >= page.turn - 1 && !this.orders.trail.length && !page.draft.length;
    if (isUnanswered) asked.push(make("div.heard", saying(page, said), button("button.quiet", "Reply", () => showTalk(this))));
    const accept = () => showPaper("Accept the draw?", make("p", "This ends the game."), button("button.chief", "Accept the draw", () => this.send("draw")));
    return page.draw_offered ? [...asked, make("div.request", make("p", `${enemy} offer a draw.`), button("button", "Accept…", accept))] : asked;
  }

  /** @returns {void} */
  render() {
    const { page, orders, chart } = this;
    this.head(page.map);
    this.showTools();
    chart.light(page.on_move ? orders.lit() : []);
    const due = page.due ? [make("p.small", `The move is due by ${spokenTime(page.due)}.`, page.bank ? ` You have ${page.bank} in the bank.` : "")] : [];
    const log = page.beats.flatMap(tell);
    const replay = this.control("button.quiet", "Play it out again", () => this.arrive(page, page.beats, page.still, true));
    const news = log.length > 1 ? [fold("What has happened", [...log, ...(isCalm() ? [] : [replay])], !page.on_move || isWide() || !page.still)] : [];
    if (page.on_move) {
      const task = page.turn <= 2 && !orders.trail.length ? page.task.map((it) => make("p.task", it)) : [];
      const hand = page.cards.length && !page.menu?.items.some((it) => it.spot?.card) ? [fold("Your cards", [orders.hand()])] : [];
      return this.fill(orders.prompt(), [...this.requests(), ...orders.body(), ...task, ...orders.draft(), ...due, ...hand, ...news], orders.actions());
    }
    const join = page.joining ? [form([{ name: "phrase", label: "A few words of your own, to mix into the dice" }], "Join", (it) => this.send(`join ${it.phrase}`))] : [];
    const hand = page.cards.length && !page.over ? [orders.hand()] : [];
    const back = page.started ? [button("button", "Step back through the game", () => this.busy || this.past.open())] : [];
    if (page.started && page.over && page.seat !== null && !page.local) back.push(this.control("button.chief", "Rematch", () => petition("Rematch", "rematch")));
    return this.fill(this.standing(), [...this.requests(), ...orders.about, make("p", page.headline), ...due, ...join, ...hand, ...news], back);
  }

  standing() {
    const { over, winner, seat, names, to_move, computer, paused, hotseat } = this.page;
    if (over && winner === null) return "The game is over";
    if (over) return winner === seat && !hotseat ? "Victory is yours" : `The ${names[winner ?? 0]} win`;
    if (paused || to_move === null) return paused ? "The game is paused" : "The game has not begun";
    return computer ? `The ${names[to_move]} are thinking…` : to_move === seat ? "Waiting for the dice" : `Waiting for the ${names[to_move]}`;
  }

  showTools() {
    const { page } = this;
    const all = { operational: [["zones", "Zones"], ["supply", "Supply"], ["threats", "Enemy reach"]], tactical: [["threats", "Enemy fire"]] }[page.rules] ?? [];
    const [tools, offered] = [byId("tools", HTMLElement), page.started && !page.over && this.past.line === null ? all : []];
    if (tools.childElementCount !== offered.length) {
      tools.replaceChildren(...offered.map(([name, label]) => this.control("button", label, () => this.toggle(name))));
    }
    tools.querySelectorAll("button").forEach((it, index) => pressed(it, this.overlay === offered[index][0]));
    if (!this.overlay) this.chart.shadeZones([]);
    byId("key", HTMLElement).hidden = !this.overlay;
  }

  /** @param {string} name */
  async toggle(name) {
    const { page, chart } = this;
    const overlay = this.overlay === name ? "" : name;
    /** @type {Spread} */
    const map = overlay && overlay !== "zones" ? await call("overlay", { overlay }) : page.map;
    await chart.show(map);
    chart.shadeZones(overlay === "zones" ? map.zones[page.seat ?? page.to_move ?? 0] : []);
    const key = overlay === "zones" ? [{ colour: "#c2251c", words: "In an enemy's zone" }] : map.key;
    byId("key", HTMLElement).replaceChildren(...key.map(({ colour, words }) => {
      const entry = make(colour ? "span.tinted" : "span", words);
      entry.style.setProperty("--tint", colour);
      return entry;
    }), key.length ? "" : "Nothing to show.");
    this.overlay = overlay;
    this.showTools();
  }
}
