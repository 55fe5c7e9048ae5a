// Four buttons, a slider and the arrow keys, which move through a record's lines. The replay page and the board share them.
/* exported Shuttle */

const ARROWS = new Map([["ArrowLeft", -1], ["ArrowRight", 1]]);

class Shuttle {
  /** `buttons` go to the first line, back, on, and to the last. @param {HTMLElement[]} buttons @param {HTMLInputElement} slider @param {(line: number) => void} turnTo */
  constructor(buttons, slider, turnTo) {
    this.buttons = buttons;
    this.slider = slider;
    /** The slider itself keeps the line within the record. @param {number} by */
    const move = (by) => {
      slider.valueAsNumber += by;
      turnTo(slider.valueAsNumber);
    };
    slider.addEventListener("input", () => move(0));
    [-1e9, -1, 1, 1e9].forEach((by, index) => buttons[index].addEventListener("click", () => move(by)));
    document.addEventListener("keydown", (event) => {
      const by = ARROWS.get(event.key);
      const taken = event.target instanceof Element && event.target.matches("input, select, textarea, .enlarged, #window, dialog *");
      if (by && slider.isConnected && !taken && !event.altKey && !event.ctrlKey && !event.metaKey) move(by);
    });
  }

  /** @param {number} first @param {number} last */
  span(first, last) {
    Object.assign(this.slider, { min: first, max: last });
  }

  /** Gives the nearest line that there is. @param {number} line */
  set(line) {
    const { slider } = this;
    slider.valueAsNumber = line;
    // A disabled button would drop the keyboard's focus.
    this.buttons.forEach((it, index) => it.setAttribute("aria-disabled", String(slider.value === (index < 2 ? slider.min : slider.max))));
    return slider.valueAsNumber;
  }
}
