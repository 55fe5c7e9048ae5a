// What lies behind "More": things to read, and all that is said to the referee and not to the troops.

/** @param {Board} board */
function showMore(board) {
  const { page } = board;
  /** @param {string} title @param {string} part */
  const reading = (title, part) => button("button", title, async () => {
    const credit = part === "briefing" && board.chart.ground?.credit;
    showPaper(title, ...prose((await call("papers"))[part]), make("p.small", credit || ""));
  });
  /** @param {string} title @param {string} about @param {Field[]} fields @param {(values: Record<string, string>) => string} write */
  const errand = (title, about, fields, write) => button("button", title, () => {
    showPaper(title, make("p", about), form(fields, title, (values) => board.send(write(values))));
  });
  const read = [reading("Briefing", "briefing"), reading("Forces", "forces"), reading("The whole log", "log"), reading("How orders are written", "orders"), reading("The seal", "seal")];
  if (page.started) read.unshift(button("button", "Step back through the game", () => (closePaper(), board.past.open())));
  const sections = [make("h3", "Read"), make("div.grid", ...read)];
  if (page.seat === null) return showPaper(page.title, ...sections);

  const errands = [];
  if (!page.over) {
    if (page.rules === "tactical") {
      const fields = [{ name: "retreat", label: "Retreats", options: ["cover", "near", "far", "ask"] }, { name: "flags", label: "Flags", options: ["hold", "yield"] }];
      errands.push(errand("Standing orders", "How your pieces answer flags while you are not here.", fields, (it) => `standing retreat ${it.retreat}\nstanding flags ${it.flags}`));
    }
    errands.push(errand("Take back my last orders", "If they threw a die or drew a card, your opponent must agree.", [], () => "undo"));
    errands.push(errand("Offer a draw", "The offer stands until your opponent has finished a turn.", [], () => "draw"));
    errands.push(errand("Resign", "This ends the game, for good.", [], () => "resign"));
  }
  if (!page.local) {
    errands.unshift(button("button", "Talk to my opponent", () => showTalk(board)));
    if (!page.over) {
      errands.push(errand("Go away", "Your clock stops meanwhile.", [{ name: "day", label: "Your last day away", hint: "14 August", needed: true }], (it) => `away until ${it.day}`));
      errands.push(page.paused ? errand("Resume", "Either player may end an agreed pause.", [], () => "resume") : errand("Ask for a pause", "Your opponent must agree.", [], () => "pause"));
      const spectator = [{ name: "address", label: "The spectator's address", kind: "email", needed: true }];
      errands.push(errand("Invite a spectator", "Once your opponent agrees, they get the public reports, each with a link to watch by.", spectator, (it) => `watch ${it.address}`));
      const about = "Once your opponent agrees, anyone with the link sees the map and the log, and no hand or talk. Either of you can withdraw it.";
      if (!page.shared) errands.push(errand("Ask to share this game", about, [], () => "watch link"));
    }
    if (page.shared) errands.push(button("button", "The spectators' link", () => showSharing(board)));
    errands.push(toModerator());
    errands.push(button("button", "Send me the link to my games and the club", async () => showPaper("My games", make("p", sentBy((await call("send_games")).by)))));
    errands.push(errand("Turn links off", 'This link ends, and you get no more until you send "links on" by mail or on Discord.', [], () => "links off"));
  }
  return showPaper(page.title, ...sections, ...(errands.length ? [make("h3", "Ask the referee"), make("div.grid", ...errands)] : []));
}

/** @param {Page} page @param {Said} said */
function saying(page, { seat, text }) {
  return make(seat === page.seat ? "p.said.own" : "p.said", make("b", seat === page.seat ? "You" : `The ${page.names[seat]}`), make("q", text));
}

/** @param {Board} board */
function showTalk(board) {
  const { page } = board;
  const field = { name: "text", label: "Your words. They go to your opponent, and not into the record", needed: true };
  showPaper("Talk", ...page.talk.map((it) => saying(page, it)), form([field], "Say it", (it) => board.send(`say ${it.text}`)));
}

/** @param {Board} board */
async function showSharing(board) {
  const { url } = await call("share");
  const link = Object.assign(document.createElement("input"), { value: url, readOnly: true, ariaLabel: "The link" });
  const copy = button("button.chief", "Copy the link", async () => {
    link.select();
    copy.textContent = await navigator.clipboard.writeText(url).then(() => "Copied", () => "Copy it from the box");
  });
  const withdraw = button("button", "Withdraw it", () => board.send("watch link off"));
  showPaper("The spectators' link", make("p", "Pass it to anyone. It shows the map and the log, and no hand or talk. Either player can withdraw it."), link, make("div.chips", copy, withdraw));
}
