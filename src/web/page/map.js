// The map: the server's drawing in a window that pans and zooms, with the hexes that may be touched lit.

/** At this scale a hex is wider than a fingertip. */
const TOUCHABLE = 0.46;
const LARGEST = 1.6;
/** The height of the buttons that lie over the top of the window. */
const TOOLS = 56;

class Chart {
  /** @param {(hex: string) => unknown} onTouch */
  constructor(onTouch) {
    this.window = byId("window", HTMLElement);
    /** @type {Ground | null} */
    this.ground = null;
    this.number = -1;
    this.scale = 1;
    this.zones = shape("g", { id: "zones" });
    this.washes = shape("g", { id: "washes" });
    this.pieces = shape("g", { id: "pieces" });
    this.rings = shape("g", { id: "rings" });
    this.effects = shape("g", { id: "effects" });
    this.svg = shape("svg", { id: "map", "aria-hidden": "true" });
    this.lens = new Lens(this.window, this.svg, (width) => this.resize(width), (x, y) => {
      const hex = this.hexAt(x, y);
      if (hex) attempt(() => onTouch(hex));
    });
    byId("closer", HTMLElement).addEventListener("click", () => this.lens.zoomBy(1.3));
    byId("farther", HTMLElement).addEventListener("click", () => this.lens.zoomBy(1 / 1.3));
  }

  /** `line` is that of an earlier position. @param {Drawing} map @param {number} [line] */
  async show(map, line) {
    if ("picture" in map) {
      const image = new Image();
      Object.assign(image, { src: `data:image/svg+xml,${encodeURIComponent(map.picture)}`, alt: map.alt });
      return this.window.replaceChildren(image);
    }
    const isNew = map.ground !== this.number;
    if (isNew) this.lay(await call("ground", { line }), map.ground);
    this.pieces.replaceChildren(drawing(map.svg));
    if (isNew) this.frame(map.armies);
  }

  /** @param {Ground} ground @param {number} number */
  lay(ground, number) {
    [this.ground, this.number] = [ground, number];
    this.svg.setAttribute("viewBox", ground.frame.join(" "));
    const { zones, washes, pieces, rings, effects } = this;
    this.svg.replaceChildren(shape("defs", {}, drawing(ground.art)), drawing(ground.svg), zones, washes, rings, pieces, effects);
    this.window.replaceChildren(this.svg);
  }

  /** @param {string} hex */
  site(hex) {
    return this.ground?.hexes[hex] ?? { x: 0, y: 0, about: "" };
  }

  /** Where a hex's centre is on the screen. @param {string} hex */
  onScreen(hex) {
    const [{ x, y }, [left, top], box] = [this.site(hex), this.ground?.frame ?? [0, 0], this.svg.getBoundingClientRect()];
    return [box.left + (x - left) * this.scale, box.top + (y - top) * this.scale];
  }

  /** @param {number} x @param {number} y */
  hexAt(x, y) {
    const [[left, top], box] = [this.ground?.frame ?? [0, 0], this.svg.getBoundingClientRect()];
    const [across, down] = [left + (x - box.left) / this.scale, top + (y - box.top) / this.scale];
    const away = Object.entries(this.ground?.hexes ?? {}).map(([hex, it]) => ({ hex, far: Math.hypot(it.x - across, it.y - down) }));
    return away.filter((it) => it.far < 64).sort((a, b) => a.far - b.far)[0]?.hex;
  }

  /** @param {number} wanted */
  resize(wanted) {
    if (!this.ground) return;
    const [[, , width, height], view] = [this.ground.frame, this.window.getBoundingClientRect()];
    this.scale = Math.min(Math.max(wanted / width, Math.min(view.width / width, (view.height - TOOLS) / height)), LARGEST);
    Object.assign(this.svg.style, { width: `${Math.floor(width * this.scale)}px`, height: `${Math.floor(height * this.scale)}px` });
  }

  /** Closes in on these hexes, as far as leaves each large enough to touch. @param {string[]} hexes */
  frame(hexes) {
    const [[, , width, height], clientWidth, clientHeight] = [this.ground?.frame ?? [0, 0, 1, 1], this.window.clientWidth, this.window.clientHeight - TOOLS];
    const sites = hexes.map((hex) => this.site(hex));
    /** @param {number[]} all */
    const span = (all) => Math.max(...all) - Math.min(...all) + 420;
    const around = Math.min(clientWidth / span(sites.map((it) => it.x)), clientHeight / span(sites.map((it) => it.y)), 0.8);
    const whole = Math.min(clientWidth / width, clientHeight / height);
    this.resize(width * (whole > 0.55 ? whole : Math.max(around, TOUCHABLE, Math.min(Math.max(clientWidth / width, clientHeight / height), 0.7))));
    this.reveal(hexes, true);
  }

  /** Moves the map only if one of these hexes is out of sight. @param {string[]} hexes */
  reveal(hexes, atOnce = false) {
    if (!hexes.length) return;
    const [view, points, margin] = [this.window.getBoundingClientRect(), hexes.map((hex) => this.onScreen(hex)), 50 * this.scale];
    const [left, top] = [[view.left, view.right], [view.top + TOOLS, view.bottom]].map(([near, far], axis) => {
      const all = points.map((it) => it[axis]).sort((a, b) => a - b);
      const [first, last] = [all[0], all[all.length - 1]];
      if (!atOnce && first > near + margin && last < far - margin) return 0;
      const fits = last - first < far - near - 2 * margin;
      return (fits ? (first + last) / 2 : all[all.length >> 1]) - (near + far) / 2;
    });
    this.window.scrollBy({ left, top, behavior: atOnce || isCalm() ? "instant" : "smooth" });
  }

  /** @param {string} hex @param {string} kind */
  outline(hex, kind) {
    const { x, y } = this.site(hex);
    const points = (this.ground?.corners ?? []).map(([across, down]) => `${x + across * 0.93},${y + down * 0.93}`).join(" ");
    return shape("polygon", { points, class: kind, "data-hex": hex });
  }

  /** Each hex with the kind of touch that it invites. @param {[string, string][]} lit */
  light(lit) {
    const once = [...new Map(lit)];
    this.washes.replaceChildren(...once.map(([hex, kind]) => this.outline(hex, kind)));
    const ringed = once.filter(([, kind]) => kind === "target" || kind === "piece");
    this.rings.replaceChildren(...ringed.map(([hex, kind]) => this.outline(hex, kind === "target" ? "aim" : "glow")));
  }

  /** @param {string[]} hexes */
  shadeZones(hexes) {
    this.zones.replaceChildren(...hexes.map((hex) => this.outline(hex, "zone")));
  }
}

function isCalm() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
