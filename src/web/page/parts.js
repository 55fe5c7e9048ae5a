// What the server sends, and the small parts from which every page is made.

/** @typedef {{kind: string, text?: any}} Block */
/** @typedef {{touch: string, at?: string, with?: boolean, card?: string, hexes?: string[]}} Spot */
/** @typedef {{index: number, list: string, label: string, detail: string, spot: Spot | null, order?: string, on?: boolean, menu?: Menu | null}} Item */
/** @typedef {{prompt: string, items: Item[]}} Menu */
/** @typedef {{name: string, score: string, coat: string, facing: string, trim: string}} Colours */
/** @typedef {{colour: string | null, words: string}} Meaning */
/** @typedef {{ground: number, svg: string, title: string, when: string, measure: string, sides: Colours[], armies: string[], troops: Record<string, string[]>, zones: string[][], key: Meaning[]}} Spread */
/** @typedef {Spread | {picture: string, alt: string}} Drawing */
/** @typedef {{frame: number[], art: string, svg: string, corners: number[][], hexes: Record<string, {x: number, y: number, about: string}>, credit: string | null}} Ground */
/** @typedef {{path: string[], counter: string | null, from: string[], at: string | null, lost: number, falls: boolean, dice: string[]}} Cue */
/** @typedef {{turn: number, index: number, words: Block[], cue: Cue}} Beat */
/** @typedef {{seat: number, turn: number, text: string}} Said */
/**
 * @typedef {{stamp: string, game: string, rules: string, title: string, names: string[], players: (string | null)[], bank: string | null, seat: number | null, to_move: number | null,
 *   step: number, turn: number, started: boolean, joining: boolean, over: boolean, winner: number | null, paused: boolean, computer: boolean, hotseat: boolean,
 *   local: boolean, headline: string, due: string | null, task: string[], asked: string[], shared: boolean,
 *   talk: Said[], draw_offered: boolean, cards: Block[], map: Drawing,
 *   still: Spread | null, beats: Beat[], on_move: boolean, revision: number, draft: string[], forecast: Block[], menu: Menu | null}} Page
 */

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** The server's own drawing, in which it has escaped every name. @param {string} markup */
function drawing(markup) {
  const parsed = new DOMParser().parseFromString(`<g xmlns="${SVG}">${markup}</g>`, "image/svg+xml");
  return document.importNode(parsed.documentElement, true);
}

/** @param {string} name such as "button.chief" @param {(Node | string)[] | string} content @param {() => unknown} act */
function button(name, content, act) {
  const made = make(name, ...(typeof content === "string" ? [content] : content));
  made.setAttribute("type", "button");
  made.addEventListener("click", () => attempt(act));
  return made;
}

/** @param {HTMLElement} element @param {boolean} on */
function pressed(element, on) {
  element.setAttribute("aria-pressed", String(on));
  return element;
}

/** @param {string} summary @param {Node[]} content */
function fold(summary, content, open = false) {
  const details = make("details", make("summary", summary), ...content);
  details.toggleAttribute("open", open);
  return details;
}

/** @param {Block[]} blocks */
function prose(blocks) {
  const tags = new Map([["heading", "h3"], ["subheading", "h3.minor"], ["item", "p.item"], ["quote", "blockquote"], ["order", "p.order"], ["small", "p.small"]]);
  return blocks.filter((block) => block.text).map(({ kind, text }) => {
    if (kind !== "row") return make(tags.get(kind) ?? "p", text);
    return make("p.item", make("b", text.cells[0]), ` ${text.cells.slice(1).join(", ")}. ${text.note}`);
  });
}

/** @typedef {{name: string, label: string, options?: (string | string[])[], kind?: string, needed?: boolean, hint?: string}} Field */

/** `send` is given each field's value by name; a tick's is its name. An option may be a value and its words. @param {Field[]} fields @param {string} action @param {(values: Record<string, string>) => unknown} send */
function form(fields, action, send) {
  const whole = document.createElement("form");
  for (const { name, label, options, kind = "text", needed = false, hint = "" } of fields) {
    const input = document.createElement(options ? "select" : kind === "lines" ? "textarea" : "input");
    if (input instanceof HTMLSelectElement) input.append(...(options ?? []).map((it) => (Array.isArray(it) ? new Option(it[1], it[0]) : new Option(it))));
    else input.placeholder = hint;
    if (input instanceof HTMLInputElement) Object.assign(input, { type: kind, autocomplete: "off", value: kind === "checkbox" ? name : "" });
    Object.assign(input, { name, required: needed });
    whole.append(make(kind === "checkbox" ? "label.tick" : "label", make("span", label), input));
  }
  const submit = document.createElement("button");
  submit.className = "chief";
  submit.append(action);
  whole.append(submit);
  whole.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (whole.ariaBusy) return;
    whole.ariaBusy = "true";
    const filled = new FormData(whole);
    await attempt(() => send(Object.fromEntries(fields.map(({ name }) => [name, String(filled.get(name) ?? "").trim()]))));
    whole.ariaBusy = null;
  });
  return whole;
}

/** Lays a sheet of paper over the page. @param {string} title @param {...(Node | string)} content */
function showPaper(title, ...content) {
  const [paper, heading, fault] = [byId("paper", HTMLDialogElement), make("h2", title), make("p.fault")];
  heading.id = "paper-title";
  fault.role = "alert";
  const text = make("div.text", ...content);
  text.tabIndex = 0;
  paper.replaceChildren(make("div.top", heading, button("button", "Close", closePaper)), fault, text);
  paper.close();
  paper.showModal();
}

function closePaper() {
  byId("paper", HTMLDialogElement).close();
}

/** Says something until it is mended or the next tap. @param {string} words */
function notify(words) {
  const place = document.querySelector("#paper[open] .fault") ?? byId("notice", HTMLElement);
  for (const old of document.querySelectorAll("#notice, #paper .fault")) old.textContent = old === place ? words : "";
}

/** @param {string} time */
function spokenTime(time) {
  return new Date(time).toLocaleString("en-GB", { weekday: "long", day: "numeric", month: "long", hour: "2-digit", minute: "2-digit" });
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {string} words */
function capital(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
