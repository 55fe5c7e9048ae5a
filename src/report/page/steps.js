// Steps through the game, one line of the record at a time.
/* global byId, make, embedded, unhidden, Shuttle, Lens */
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

class Stepper {
  /** @param {Story[]} stories @param {Evidence} evidence */
  constructor(stories, evidence) {
    this.story = stories[0];
    /** The side whose view is shown, unless it is everyone's or the umpire's. @type {string | null} */
    this.viewer = null;
    this.evidence = evidence;
    this.last = evidence.fitting;
    this.number = 1;
    const buttons = ["first", "back", "next", "last"].map((id) => byId(id, HTMLButtonElement));
    this.shuttle = new Shuttle(buttons, byId("slider", HTMLInputElement), (line) => this.turnTo(line));
    this.shuttle.span(1, this.last);
    this.turns = this.listTurns();
    const map = byId("map", HTMLImageElement);
    this.lens = new Lens(byId("frame", HTMLElement), map, (width) => this.resize(width), (x, y) => this.zoom(x, y));
    byId("zoom", HTMLButtonElement).addEventListener("click", () => {
      // The armies are about the middle, above the legend.
      const { left, top, width, height } = map.getBoundingClientRect();
      this.zoom(left + width / 2, top + height * 0.4);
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
    this.shuttle.slider.before(menu);
    return menu;
  }

  /** @param {number} wanted */
  resize(wanted) {
    const [frame, map] = [byId("frame", HTMLElement), byId("map", HTMLImageElement)];
    const isEnlarged = frame.classList.toggle("enlarged", wanted > frame.offsetWidth);
    map.style.width = isEnlarged ? `${Math.min(wanted, 2 * Math.max(map.naturalWidth, frame.offsetWidth))}px` : "";
    byId("zoom", HTMLButtonElement).setAttribute("aria-pressed", String(isEnlarged));
  }

  /** Enlarges the map about a point of the screen; or shrinks it again. @param {number} x @param {number} y */
  zoom(x, y) {
    const { frame } = this.lens;
    const large = Math.max(byId("map", HTMLImageElement).naturalWidth, 1.5 * frame.offsetWidth);
    this.lens.zoomTo(frame.classList.contains("enlarged") ? 0 : large, [x, y]);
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
    this.number = this.shuttle.set(number);
    this.turns.selectedIndex = [...this.turns.options].filter((it) => Number(it.value) <= this.number).length - 1;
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
