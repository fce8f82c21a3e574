// A board on the page: it fits, zooms and scrolls, and turns input into actions on cells.

import { byId, setText } from "../shell/dom.js";
import { nameOf } from "../shell/wording.js";
import { Cells } from "./cells.js";
import { sameCell } from "./grid.js";
import { Painter, RULER } from "./painter.js";
import { watchPointer } from "./pointer.js";
import { isClue } from "./symbols.js";

// Pixels a unit. A board that would need less than the least to fit scrolls instead.
const FITTED = { least: matchMedia("(pointer: coarse)").matches ? 28 : 18, most: 54 };
const ZOOMED = { least: 6, most: 96, step: 1.25 };
const MARGIN = 6; // pixels beyond the last row and column, for rings
const STRIDES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export class BoardView {
  #parts;
  #painter;
  #cells;
  #scene = null;
  #unit = 0;
  #zoomed = null;
  #pointed = null;
  #keyboard = false; // whether the cursor is worth showing
  #frame = 0;

  /** `actions` has `primary(cell)`, `secondary(cell)`, `type(key, cell)` and perhaps `drag(from, to, first)`. */
  constructor(panel, actions) {
    panel.querySelector(".board").append(byId("board-template").content.cloneNode(true));
    const names = ["frame", "canvas", "scroller", "surface", "readout", "zoom-in", "zoom-out", "zoom-fit"];
    const parts = (this.#parts = Object.fromEntries(names.map((name) => [name, panel.querySelector(`.${name}`)])));
    parts.surface.style.margin = `${RULER}px ${MARGIN}px ${MARGIN}px ${RULER}px`;
    this.#painter = new Painter(parts.canvas);
    this.#cells = new Cells(parts.surface);
    this.#watchInput(actions);
    this.#watchCellNames(panel);
    this.#watchSpace();
  }

  show(scene) {
    const reshaped = !scene.grid.equals(this.#scene?.grid);
    this.#scene = scene;
    this.#cells.show(scene);
    if (reshaped) {
      this.#pointed = null;
      this.#zoom(null);
    }
    this.#repaint();
  }

  /** Scrolls the board, but not the page, to a cell that is out of view. */
  reveal(cell) {
    const { scroller } = this.#parts;
    const [x, y] = this.#scene.grid.centre(cell).map((length) => RULER + length * this.#unit);
    const shift = (at, size) => (at < RULER + this.#unit / 2 || at > size - this.#unit / 2 ? at - size / 2 : 0);
    scroller.scrollBy(
      shift(x - scroller.scrollLeft, scroller.clientWidth),
      shift(y - scroller.scrollTop, scroller.clientHeight),
    );
  }

  /** Brings the keyboard's cursor there too. */
  lead(cell) {
    if (this.#parts.surface.contains(document.activeElement)) this.#cells.focus(cell);
    else this.#cells.reach(cell);
    this.reveal(cell);
    this.#repaint();
  }

  #watchInput(actions) {
    const { surface } = this.#parts;
    const focusing = (act) => (cell) => {
      this.#cells.focus(cell);
      this.#keyboard = false;
      act(cell);
      this.#repaint();
    };
    watchPointer(surface, {
      locate: (event) => this.#locate(event),
      cellOf: (node) => this.#cells.cellOf(node),
      primary: focusing(actions.primary),
      secondary: focusing(actions.secondary),
      drag: actions.drag ?? (() => {}),
      hover: (cell) => this.#point(cell),
    });
    surface.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.#press(event.key, actions)) return;
      event.preventDefault();
      this.#keyboard = true;
      this.#pointed = null;
      this.#repaint();
    });
    surface.addEventListener("focusin", ({ target }) => {
      this.#keyboard = target.matches(":focus-visible");
      this.#repaint();
    });
    surface.addEventListener("focusout", () => this.#repaint());
  }

  /** Returns whether the key did anything. */
  #press(key, actions) {
    const { cursor } = this.#cells;
    if (key in STRIDES) {
      const { rows, cols } = this.#scene.grid;
      const [down, right] = STRIDES[key];
      this.lead({ row: clamp(cursor.row + down, 0, rows - 1), col: clamp(cursor.col + right, 0, cols - 1) });
      document.activeElement.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (key === "Enter" || key === " ") {
      actions.primary(cursor);
    } else {
      return actions.type(key, cursor);
    }
    return true;
  }

  #watchCellNames(panel) {
    const named = ({ target }) => {
      const { row, col } = target.closest(".cell-name")?.dataset ?? {};
      const cell = { row: Number(row), col: Number(col) };
      return this.#scene?.grid.has(cell) ? cell : null;
    };
    const aside = panel.querySelector("aside");
    aside.addEventListener("pointerover", (event) => this.#point(named(event)));
    aside.addEventListener("click", (event) => named(event) && this.reveal(named(event)));
  }

  #watchSpace() {
    const parts = this.#parts;
    parts["zoom-in"].addEventListener("click", () => this.#zoom(this.#unit * ZOOMED.step));
    parts["zoom-out"].addEventListener("click", () => this.#zoom(this.#unit / ZOOMED.step));
    parts["zoom-fit"].addEventListener("click", () => this.#zoom(Math.min(this.#wholeUnit(), FITTED.most)));
    parts.scroller.addEventListener("scroll", () => this.#repaint());
    new ResizeObserver(() => requestAnimationFrame(() => this.#zoom(this.#zoomed))).observe(parts.frame);
    addEventListener("resize", () => this.#zoom(this.#zoomed));
    addEventListener("themechange", () => {
      this.#painter.forgetColours();
      this.#repaint();
    });
  }

  /** The largest unit at which the whole board is in view. */
  #wholeUnit() {
    const { frame, scroller } = this.#parts;
    const { width, height } = this.#scene.grid;
    const tallest = parseFloat(getComputedStyle(scroller).maxHeight);
    return Math.floor(Math.min((frame.clientWidth - RULER - MARGIN) / width, (tallest - RULER - MARGIN) / height));
  }

  /** With null, the size follows the room. */
  #zoom(unit) {
    if (!this.#scene) return;
    const { scroller, surface } = this.#parts;
    const before = this.#unit;
    const middle = [scroller.scrollLeft + scroller.clientWidth / 2, scroller.scrollTop + scroller.clientHeight / 2];
    this.#zoomed = unit && clamp(Math.round(unit), ZOOMED.least, ZOOMED.most);
    this.#unit = this.#zoomed ?? clamp(this.#wholeUnit(), FITTED.least, FITTED.most);
    const { width, height } = this.#scene.grid;
    Object.assign(surface.style, { fontSize: `${this.#unit}px`, width: `${width}em`, height: `${height}em` });
    if (unit && this.#unit !== before) {
      const [x, y] = middle.map((length) => (length * this.#unit) / before);
      scroller.scrollTo(x - scroller.clientWidth / 2, y - scroller.clientHeight / 2);
    }
    this.#repaint();
  }

  #locate({ clientX, clientY }) {
    const seen = this.#parts.frame.getBoundingClientRect();
    if (clientX < seen.left + RULER || clientY < seen.top + RULER) return null;
    const { left, top } = this.#parts.surface.getBoundingClientRect();
    return this.#scene.grid.cellAt((clientX - left) / this.#unit, (clientY - top) / this.#unit);
  }

  #point(cell) {
    if (sameCell(cell, this.#pointed)) return;
    this.#pointed = cell;
    this.#repaint();
  }

  #repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#scene && this.#parts.canvas.clientWidth) this.#paint();
    });
  }

  #paint() {
    const { canvas, surface, readout } = this.#parts;
    const scene = this.#scene;
    const [seen, board] = [canvas.getBoundingClientRect(), surface.getBoundingClientRect()];
    const focused = surface.contains(document.activeElement) ? this.#cells.cursor : null;
    const cursor = this.#keyboard ? focused : null;
    const chosen = this.#pointed ?? cursor;
    // Everyone knows a square's neighbours. On other grids they are worth showing.
    const explained = chosen && scene.grid.topology !== "square" && isClue(scene.symbol(chosen));
    this.#painter.paint(
      scene,
      { unit: this.#unit, left: board.left - seen.left, top: board.top - seen.top },
      { pointed: this.#pointed, cursor, around: explained ? scene.grid.neighbours(chosen) : [] },
    );
    const read = chosen ?? focused;
    setText(readout, read ? `${nameOf(read)} ${scene.describe(read)}` : "");
  }
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
