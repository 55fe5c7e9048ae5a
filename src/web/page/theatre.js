// Plays events out on the map: counters slide, dice fall, and each is told in words.

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const EMBLEMS = new Map([
  ["sabres", "M-15-16Q-3-9 9 7l4-3 2 2-3 3 5 6-2 2-6-5-3 3-2-2 3-4Q-9-3-15-16M15-16Q3-9-9 7l-4-3-2 2 3 3-5 6 2 2 6-5 3 3 2-2-3-4Q9-3 15-16"],
  ["flag", "M-13-17h3v35h-3zM-9-15q7-4 12 0t13 0V2Q8 6 3 2t-12 0z"],
]);

/** @param {string} face */
function die(face) {
  const [pips, emblem] = [PIPS[Number(face) - 1], EMBLEMS.get(face)];
  /** @type {Element[]} */
  let marks = [shape("text", { y: 6, "text-anchor": "middle", "font-size": face.length > 3 ? 10 : 18 }, face)];
  if (pips) marks = pips.map((pip) => shape("circle", { cx: 12 * (pip % 3) - 12, cy: 12 * Math.floor(pip / 3) - 12, r: 4.5 }));
  else if (emblem) marks = [shape("path", { d: emblem })];
  else if (isNaN(Number(face))) marks = [shape("use", { href: `#${face}` })];
  return shape("svg", { class: `die ${face}`, viewBox: "-24 -24 48 48", role: "img", "aria-label": face }, ...marks);
}

/** A beat's words, after its dice. @param {Beat} beat */
function tell({ words, cue }) {
  return [...(cue.dice.length ? [make("div.dice", ...cue.dice.slice(0, 20).map(die))] : []), ...prose(words)];
}

class Theatre {
  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    /** The counters that stand in each hex at this moment of the play. @type {Map<string, SVGElement[]>} */
    this.stands = new Map();
    this.skip = () => {};
  }

  /**
   * `stage` is the position before the beats, or with `isAfter` the one that they led to.
   * @param {Beat[]} beats @param {Spread | null} stage @param {boolean} isAfter @param {(beat: Beat) => void} onBeat
   */
  async play(beats, stage, isAfter, onBeat) {
    const [{ chart }, tray] = [this, byId("tray", HTMLElement)];
    let skipped = false;
    const skipping = new Promise((resolve) => (this.skip = () => resolve((skipped = true))));
    if (stage) await this.set(stage, isAfter ? beats : []);
    for (const beat of beats) {
      if (skipped) break;
      const { cue } = beat;
      onBeat(beat);
      chart.effects.querySelectorAll(".passing").forEach((it) => it.remove());
      if (stage) chart.reveal([...cue.path, ...cue.from, ...(cue.at ? [cue.at] : [])]);
      if (cue.dice.length) tray.replaceChildren(...cue.dice.slice(0, 12).map(die));
      else if (!cue.lost && !cue.falls) tray.replaceChildren();
      const time = cue.from.length ? 1900 : cue.dice.length ? 1000 : cue.path.length || cue.at ? 700 : 450;
      if (stage) this.act(cue);
      await Promise.race([pause(time), skipping]);
    }
    tray.replaceChildren();
    chart.effects.replaceChildren();
  }

  /** Sets the counters out, and walks each back along the way that it is about to come. @param {Spread} stage @param {Beat[]} undone */
  async set(stage, undone) {
    await this.chart.show(stage);
    this.chart.light([]);
    this.stands = new Map();
    for (const group of this.chart.pieces.querySelectorAll("[data-at]")) {
      if (group instanceof SVGElement) this.add(group.dataset.at ?? "", [group]);
    }
    for (const { cue } of [...undone].reverse()) {
      if (cue.path.length > 1) this.walk([...cue.path].reverse(), cue.counter, stage, 0);
    }
    this.stage = stage;
  }

  /** @param {string} hex @param {SVGElement[]} groups */
  add(hex, groups) {
    this.stands.set(hex, [...(this.stands.get(hex) ?? []), ...groups]);
  }

  /** @param {string[]} path @param {string | null} counter @param {Spread | undefined} stage @param {number} duration */
  walk(path, counter, stage, duration) {
    const [start, end, { chart }] = [path[0], path[path.length - 1], this];
    let going = this.stands.get(start) ?? [];
    const isStack = (stage?.troops[start]?.length ?? 0) > 1;
    if (counter && (isStack || !going.length)) {
      // One force leaves a stack, which is drawn as a whole.
      const { x, y } = chart.site(start);
      going = [shape("g", { "data-at": start }, shape("g", { transform: `translate(${x} ${y})` }, drawing(counter)))];
      if (duration) chart.effects.append(...going);
      else going = [];
    } else {
      this.stands.delete(start);
    }
    this.add(end, going);
    for (const group of going) {
      const home = chart.site(group.dataset.at ?? "");
      const frames = path.map((hex) => ({ transform: `translate(${chart.site(hex).x - home.x}px, ${chart.site(hex).y - home.y}px)` }));
      group.animate(frames, { duration, fill: "forwards", easing: "ease-in-out" });
    }
  }

  /** @param {Cue} cue */
  act({ path, counter, from, at, lost, falls }) {
    const { chart } = this;
    if (path.length > 1) this.walk(path, counter, this.stage, 600);
    if (!at) return;
    const { x, y } = chart.site(at);
    const marks = [chart.outline(at, from.length || lost || falls ? "aim" : "chosen")];
    for (const gun of from.map((hex) => chart.site(hex))) {
      const [[x1, y1], [x2, y2]] = [0.25, 0.8].map((share) => [gun.x + (x - gun.x) * share, gun.y + (y - gun.y) * share]);
      marks.push(shape("line", { class: "shot", x1, y1, x2, y2, pathLength: 1 }), shape("circle", { class: "smoke", cx: x1, cy: y1, r: 26 }));
    }
    if (lost) marks.push(shape("text", { class: "loss", x, y: y - 22 }, `−${lost}`));
    if (falls) this.stands.get(at)?.forEach((it) => it.animate({ opacity: 0 }, { duration: 600, fill: "forwards" }));
    if (falls) this.stands.delete(at);
    chart.effects.append(shape("g", { class: "passing" }, ...marks));
  }
}
