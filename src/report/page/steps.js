// Steps through the game, one line of the record at a time.
/* global byId, make, embedded */
/* exported Stepper, readStory */

/** @typedef {{sheet: number, overlay: string, alt: string}} StepMap */
/** @typedef {{log: {kind: string, text?: string}[], map: StepMap | null}} Step */
/** @typedef {{sheets: Record<number, string>, steps: Step[]}} Story */

/** @returns {Promise<Story>} */
async function readStory() {
  const packed = new Blob([embedded("story")]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json();
}

const ARROWS = new Map([["ArrowLeft", -1], ["ArrowRight", 1]]);

class Stepper {
  /** @param {Story} story @param {Evidence} evidence */
  constructor(story, evidence) {
    this.story = story;
    this.evidence = evidence;
    this.last = story.steps.length;
    this.number = 1;
    this.slider = byId("slider", HTMLInputElement);
    this.slider.max = String(this.last);
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    const moves = { first: -Infinity, back: -1, next: 1, last: Infinity };
    for (const [id, by] of Object.entries(moves)) {
      byId(id, HTMLButtonElement).addEventListener("click", () => this.goTo(this.number + by));
    }
    const [zoom, frame] = [byId("zoom", HTMLButtonElement), byId("frame", HTMLElement)];
    zoom.addEventListener("click", () => {
      zoom.setAttribute("aria-pressed", String(frame.classList.toggle("enlarged")));
    });
    document.addEventListener("keydown", (event) => {
      const by = ARROWS.get(event.key);
      const taken = event.target instanceof Element && event.target.matches("input, textarea, .enlarged");
      if (by && !taken && !event.altKey && !event.ctrlKey && !event.metaKey) this.goTo(this.number + by);
    });
    byId("player", HTMLElement).hidden = false;
  }

  /** @param {number} number */
  goTo(number) {
    this.number = Math.max(1, Math.min(number, this.last));
    this.slider.valueAsNumber = this.number;
    const ends = { first: 1, back: 1, next: this.last, last: this.last };
    for (const [id, end] of Object.entries(ends)) {
      // A disabled button would drop the keyboard's focus.
      byId(id, HTMLButtonElement).setAttribute("aria-disabled", String(this.number === end));
    }
    this.drawMap();
    byId("step", HTMLElement).replaceChildren(...this.tell(this.evidence.lines[this.number - 1]));
  }

  drawMap() {
    let drawn = this.number;
    while (drawn > 1 && !this.story.steps[drawn - 1].map) drawn--;
    const map = this.story.steps[drawn - 1].map;
    if (!map) return;
    // As an image, an SVG can run no script and fetch nothing.
    const svg = this.story.sheets[map.sheet].replace(/<\/svg>$/, () => `${map.overlay}</svg>`);
    const image = byId("map", HTMLImageElement);
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    image.alt = map.alt;
    byId("map-note", HTMLElement).textContent = drawn === this.number ? "" : `This is the map of line ${drawn}.`;
  }

  /** @param {Line} line */
  tell(line) {
    const { evidence } = this;
    const { entry, number } = line;
    const told = [make("h3", `Line ${number} of ${this.last} `, make("span.small", evidence.when(entry)))];
    if (evidence.acts.includes(line)) return [...told, make("p.act", ...evidence.act(entry))];
    if (line.undone) told.push(make("p.act", make("strong", "These orders were later undone by a rollback.")));
    if (entry.type === "created") told.push(make("p", "The game is set up, and the host commits to its dice."));
    if (entry.type === "started") told.push(make("p", "Both sides have joined, and their phrases are mixed into the dice."));
    if (entry.type === "sealed") told.push(make("p", "The next step is sealed, and the witness is asked for its share of the dice."));
    if (entry.type === "orders" && entry.text) {
      told.push(make("p.small", `Orders of ${evidence.side(entry.side)}, by ${entry.via}:`), make("pre", String(entry.text)));
    }
    for (const { kind, text } of this.story.steps[number - 1].log) {
      told.push(make(kind.endsWith("heading") ? "h4" : "p", text ?? ""));
    }
    return [...told, make("ol.throws", ...line.throws.map((thrown) => evidence.throwItem(thrown, line)))];
  }
}
