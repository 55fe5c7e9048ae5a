// The check comes first, and needs nothing that an old browser lacks; the maps may.
/* global byId, embedded, checkRecord, Evidence, Stepper, readStories */

/** @param {Uint8Array<ArrayBuffer>} record @param {string} game */
function offerToSave(record, game) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([record], { type: "application/jsonl" }));
  link.download = `record-${game}.jsonl`;
  const button = byId("save", HTMLButtonElement);
  button.addEventListener("click", () => link.click());
  button.disabled = false;
}

/** @param {string} why */
function withholdReplay(why) {
  const notice = byId("no-replay", HTMLElement);
  notice.textContent = why;
  notice.hidden = false;
}

async function main() {
  /** @type {Stepper | undefined} */
  let stepper;
  const [record, utf8] = [embedded("record"), new TextDecoder()];
  const checked = checkRecord(utf8.decode(record));
  const notes = JSON.parse(utf8.decode(embedded("notes")));
  const evidence = new Evidence(checked, notes, (line) => stepper?.goTo(line));
  evidence.show();
  offerToSave(record, checked.lines[0]?.entry.game ?? "unknown");
  if (!evidence.fitting) {
    withholdReplay("The maps and the log were not made from this record, so they are not shown.");
    return;
  }
  try {
    stepper = new Stepper(await readStories(notes), evidence);
    stepper.goTo(stepper.last);
  } catch {
    withholdReplay("This browser cannot unpack the maps and the log; one from 2023 or later can. The check above is complete.");
  }
}

main();
