// What the pages that are not one game have in common; the checker; and an expired link.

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

/** One of a page's rooms, under a button for each. @param {string} room @param {string[]} rooms @param {(room: string) => unknown} enter @param {Node[]} content */
function showRoom(room, rooms, enter, content) {
  const hadFocus = document.activeElement !== document.body;
  const doors = rooms.map((it) => pressed(button("button", it, () => (notify(""), enter(it))), it === room));
  showLeaf(room, make("nav", ...doors), ...content);
  if (hadFocus) doors[rooms.indexOf(room)].focus();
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
  const about = "This checks every die and signature in a game's record, and replays its rules. Give the file record-GAME.jsonl that comes with each report, a report saved as .eml, a replay page, or a tournament's archive.";
  const doubt = "If it is this host whom you doubt, this page proves nothing. Any other club's page will do, and so will the program's verify command on your own machine.";
  showLeaf("Check a record", make("p", about), make("p.request", doubt), whole, verdict, make("p.small", "To play, open the link in your newest report, or use /board on Discord."));
}
