// The manual's two photographs: a report on a phone, and the board. .ci/pictures runs this.
import { readFileSync } from "node:fs";
import { launch } from "./club.js";
import { eventually, Host, Player, stopAll } from "./table.js";

const browser = await launch();
try {
  const phone = await browser.newPage({ viewport: { width: 390, height: 780 }, deviceScaleFactor: 1.5, offline: true });
  await phone.setContent(readFileSync("target/manual/first-game-2.html", "utf8"));
  await phone.screenshot({ path: "docs/images/report.png" });

  const link = await new Host().play("calatafimi", "--as", "garibaldini");
  const player = await Player.at(browser, link, { viewport: { width: 1280, height: 760 } });
  await eventually("turn", async () => !/thinking|Waiting/.test(await player.prompt()));
  await player.tap("button.card");
  await player.page.screenshot({ path: "docs/images/board.png" });
} finally {
  await browser.close();
  await stopAll();
}
