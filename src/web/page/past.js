// Stepping back through the game.

class Past {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    /** The line of the record that is wanted, unless the board shows the present. @type {number | null} */
    this.line = null;
    const steps = [["«", "First line"], ["Earlier"], ["Later"], ["»", "Last line"]].map(([sign, ariaLabel = null]) => Object.assign(make("button", sign), { ariaLabel }));
    const slider = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "Line of the record" });
    this.shuttle = new Shuttle(steps, slider, (line) => attempt(() => this.turnTo(line)));
    this.controls = [make("div.shuttle", slider, ...steps), board.control("button.chief", "Back to now", () => this.close())];
  }

  open() {
    const { board } = this;
    this.shuttle.span(2, board.page.step);
    board.overlay = "";
    board.fill("Looking back", [], this.controls);
    return this.turnTo(board.page.step);
  }

  close() {
    this.line = null;
    return this.board.arrive(this.board.page, [], null, false);
  }

  /** A slider that is dragged asks for many lines, of which only the latest is fetched. @param {number} wanted */
  turnTo(wanted) {
    const { board } = this;
    this.line = this.shuttle.set(wanted);
    return board.alone(async () => {
      for (let shown = 0; this.line !== null && shown !== this.line; ) {
        const { map, log } = await call("past", { line: (shown = this.line) });
        await board.chart.show(map, shown);
        board.chart.light([]);
        board.head(map);
        board.showTools();
        byId("prompt", HTMLElement).textContent = `Looking back: line ${shown} of ${board.page.step}`;
        byId("body", HTMLElement).replaceChildren(...prose(log));
      }
    });
  }
}
