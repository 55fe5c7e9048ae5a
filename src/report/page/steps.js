// Steps through the game, one line of the record at a time.
/* global byId, make, embedded, unhidden */
/* exported Stepper, readStories */

/** @typedef {{sheet: number, overlay: string, alt: string}} StepMap */
/** @typedef {{log: {kind: string, text?: string}[], map: StepMap | null}} Step */
/** @typedef {{sheets: Record<number, string>, steps: Step[]}} Story */

/** A finished double-blind game has three. @param {Notes} notes @returns {Promise<Story[]>} */
function readStories({ views }) {
  const all = new Blob([embedded("story")]);
  let end = 0;
  return Promise.all(views.map(({ bytes }) => {
    const packed = all.slice(end, (end += bytes)).stream();
    return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json();
  }));
}

const ARROWS = new Map([["ArrowLeft", -1], ["ArrowRight", 1]]);

class Stepper {
  /** @param {Story[]} stories @param {Evidence} evidence */
  constructor(stories, evidence) {
    this.story = stories[0];
    /** The side whose view is shown, unless it is everyone's or the umpire's. @type {string | null} */
    this.viewer = null;
    this.evidence = evidence;
    this.last = evidence.fitting;
    this.number = 1;
    this.slider = byId("slider", HTMLInputElement);
    this.slider.max = String(this.last);
    this.turns = this.listTurns();
    this.slider.addEventListener("input", () => this.turnTo(this.slider.valueAsNumber));
    const moves = { first: -Infinity, back: -1, next: 1, last: Infinity };
    for (const [id, by] of Object.entries(moves)) {
      byId(id, HTMLButtonElement).addEventListener("click", () => this.turnTo(this.number + by));
    }
    // The armies are about the middle, above the legend.
    byId("zoom", HTMLButtonElement).addEventListener("click", () => this.zoom(0.5, 0.4));
    const map = byId("map", HTMLImageElement);
    map.addEventListener("click", (event) => this.zoom(event.offsetX / map.width, event.offsetY / map.height));
    document.addEventListener("keydown", (event) => {
      const by = ARROWS.get(event.key);
      const taken = event.target instanceof Element && event.target.matches("input, select, textarea, .enlarged");
      if (by && !taken && !event.altKey && !event.ctrlKey && !event.metaKey) this.turnTo(this.number + by);
    });
    if (stories.length > 1) this.offerViews(stories);
    byId("player", HTMLElement).hidden = false;
  }

  /** @param {Story[]} stories */
  offerViews(stories) {
    const { views, names } = this.evidence.notes;
    const buttons = views.map(({ side }, i) => {
      const button = make("button", side ? names[side] : "Umpire");
      button.setAttribute("aria-pressed", String(i === 0));
      button.addEventListener("click", () => {
        [this.story, this.viewer] = [stories[i], side];
        for (const it of buttons) it.setAttribute("aria-pressed", String(it === button));
        this.goTo(this.number);
      });
      return button;
    });
    const group = make("div", ...buttons);
    group.id = "views";
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", "Whose view");
    byId("controls", HTMLElement).append(group);
  }

  /** A line's orders, as far as the viewer could read them. @param {Entry} entry */
  ordersOf({ text, hidden, nonce, side }) {
    const { deckSecret } = this.evidence;
    if (!hidden) return String(text ?? "");
    return deckSecret && (this.viewer ?? side) === side ? unhidden(hidden, deckSecret, nonce) : "(hidden)";
  }

  /** Made here, since a club's own copy of the page may be older than this menu. */
  listTurns() {
    const menu = document.createElement("select");
    menu.id = "turns";
    menu.setAttribute("aria-label", "Go to a turn");
    menu.add(new Option("The start", "1"));
    // The line that ends one turn begins the next, whose own orders come after it.
    for (const [i, { log }] of this.story.steps.slice(0, this.last - 1).entries()) {
      const begun = log.filter((block) => block.kind === "subheading").pop();
      if (begun && !this.evidence.lines[i].undone) menu.add(new Option(begun.text, String(i + 2)));
    }
    menu.addEventListener("change", () => this.turnTo(Number(menu.value)));
    this.slider.before(menu);
    return menu;
  }

  /** Enlarges the map about a point, given as shares of its width and height; or shrinks it again. @param {number} x @param {number} y */
  zoom(x, y) {
    const frame = byId("frame", HTMLElement);
    byId("zoom", HTMLButtonElement).setAttribute("aria-pressed", String(frame.classList.toggle("enlarged")));
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
    byId("player", HTMLElement).scrollIntoView();
  }

  /** Goes to a line and shows its beginning, however far down the last one the reader had got. @param {number} number */
  turnTo(number) {
    const player = byId("player", HTMLElement);
    const isPast = player.getBoundingClientRect().top < 0;
    this.goTo(number);
    byId("step", HTMLElement).scrollTop = 0;
    if (isPast) player.scrollIntoView();
  }

  /** @param {number} number */
  goTo(number) {
    this.number = Math.max(1, Math.min(number, this.last));
    this.slider.valueAsNumber = this.number;
    this.turns.selectedIndex = [...this.turns.options].filter((it) => Number(it.value) <= this.number).length - 1;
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
    if (evidence.acts.includes(line)) return [...told, make("div.act", ...evidence.act(line))];
    const freeUndo = evidence.undoings.get(number);
    if (freeUndo) return [...told, make("p", freeUndo.sentences.join(" "))];
    if (line.undone) told.push(make("p.act", make("strong", "These orders were later undone.")));
    if (entry.type === "created") told.push(make("p", "The game is set up, and the host commits to its dice."));
    if (entry.type === "started") told.push(make("p", "Both sides have joined, and their phrases are mixed into the dice."));
    if (entry.type === "sealed") told.push(make("p", "The next step is sealed, and the witness is asked for its share of the dice."));
    if (entry.type === "orders" && this.ordersOf(entry)) {
      told.push(make("p.small", `Orders of ${evidence.side(entry.side)}, by ${entry.via}:`), make("pre", this.ordersOf(entry)));
    }
    for (const { kind, text } of this.story.steps[number - 1].log) {
      told.push(make(kind.endsWith("heading") ? "h4" : "p", text ?? ""));
    }
    return [...told, make("ol.throws", ...line.throws.map((thrown) => evidence.throwItem(thrown, line)))];
  }
}
