// Plays by touch for a test in another language. For each link on standard input it takes one turn, and prints what the board then says.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { launch } from "./club.js";
import { Player, stopAll } from "./table.js";

const browser = await launch();
try {
  for await (const link of createInterface({ input: process.stdin })) {
    const player = await Player.at(browser, link);
    await player.marchOnce();
    await player.endTurn();
    assert.deepEqual(player.mishaps, []);
    console.log(await player.prompt());
    await player.page.context().close();
  }
} finally {
  await browser.close().then(stopAll);
}
