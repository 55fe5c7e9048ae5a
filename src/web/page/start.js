// Opening a page only reads, since a mail scanner may be the one who opens it.

async function start() {
  addEventListener("hashchange", () => location.reload());
  if (!secret()) return showChecker();
  const page = await call("page");
  if (page.page === "games") return new Clubroom(page).enter("My games");
  if (page.page === "desk") return enterDesk("The desk");
  return new Board(page).open();
}

attempt(start);
