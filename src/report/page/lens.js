// A map in a frame that pans, pinches and zooms. The replay page and the board share it.
/* exported Lens */

class Lens {
  /**
   * `resize` makes the map so many pixels wide, or as near as its page allows.
   * @param {HTMLElement} frame @param {Element} map @param {(width: number) => void} resize @param {(x: number, y: number) => void} onTouch
   */
  constructor(frame, map, resize, onTouch) {
    this.frame = frame;
    this.map = map;
    this.resize = resize;
    /** How far the mouse has gone since its button went down. */
    this.dragged = 0;
    frame.addEventListener("click", (event) => event.target instanceof Node && map.contains(event.target) && this.dragged < 6 && onTouch(event.clientX, event.clientY));
    this.followMouse();
    this.followPinch();
  }

  followMouse() {
    const { frame } = this;
    frame.addEventListener("pointerdown", () => (this.dragged = 0));
    frame.addEventListener("dragstart", (event) => event.preventDefault());
    frame.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons !== 1) return;
      this.dragged += Math.hypot(event.movementX, event.movementY);
      frame.scrollBy(-event.movementX, -event.movementY);
    });
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), [event.clientX, event.clientY]);
    }, { passive: false });
  }

  /** One finger scrolls the frame as it would any page. */
  followPinch() {
    let gap = 0;
    /** @param {TouchEvent} event */
    const follow = (event) => {
      if (event.touches.length !== 2) return;
      const [a, b] = [event.touches[0], event.touches[1]];
      const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      if (event.cancelable) event.preventDefault();
      if (event.type === "touchmove" && gap) this.zoomBy(now / gap, [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2]);
      gap = now;
    };
    this.frame.addEventListener("touchstart", follow, { passive: false });
    this.frame.addEventListener("touchmove", follow, { passive: false });
  }

  /** @param {number} factor @param {number[]} [about] */
  zoomBy(factor, about) {
    this.zoomTo(this.map.getBoundingClientRect().width * factor, about);
  }

  /** @param {number} width @param {number[]} [about] a point of the screen that stays where it is; else the frame's middle */
  zoomTo(width, about) {
    const [view, before] = [this.frame.getBoundingClientRect(), this.map.getBoundingClientRect()];
    const [x, y] = about ?? [view.left + view.width / 2, view.top + view.height / 2];
    const [across, down] = [(x - before.left) / before.width, (y - before.top) / before.height];
    this.resize(width);
    const after = this.map.getBoundingClientRect();
    this.frame.scrollBy(after.left + across * after.width - x, after.top + down * after.height - y);
  }
}
