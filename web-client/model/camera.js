// Which part of the world the window shows, and how it glides to another.
import {
  around,
  clamp,
  contains,
  grow,
  inSquares,
  intersect,
  MAX_COORDINATE,
  WORLD,
} from './geometry.js';
import { hexagonAt, ROW_OFFSET, ROW_PITCH } from './hexagons.js';
import { Signal } from './signal.js';

export const MAX_SCALE = 64;
export const MIN_SCALE = 2 ** -33;
const GLIDE_MS = 180;
const ZOOM_STEP = 1.4;

/** A gap between controls that is narrower than this shows nothing worth seeing. */
const MIN_CLEARING_PIXELS = 60;

/** Keeps a rounding error from carrying an exact value over to the next whole number. */
const EPSILON = 1e-9;

/** A scale that is a power of two to four digits, as one might write it, counts as that power. */
const LEVEL_SLACK = 1e-3;

export class Camera {
  // The middle of the window, in cells. At 10^12 a double still resolves 1/8,000 of a cell.
  x = 0;
  y = 0;

  /** CSS pixels per cell. */
  scale = 16;

  // The window's size, in CSS pixels.
  width = 1;
  height = 1;

  /** Device pixels per CSS pixel. */
  ratio = 1;

  /** Whether rows are offset, which makes a rectangle of cells a parallelogram in the window. */
  hexagonal = false;

  /** If false, a move that asks to glide jumps instead. */
  glides = true;

  /** @type {() => Rect[]} finds the parts of the window that controls cover, in CSS pixels */
  findCovered = () => [];

  /** What the window shows changed. This comes at each step of a glide. */
  changed = new Signal();

  /** A move was asked for. This comes once for a whole glide. */
  goalChanged = new Signal();

  /** @type {{from: Pose, to: Pose, elapsedMs: number} | null} */
  #glide = null;

  /** @returns {Pose} where the camera will come to rest */
  get goal() {
    return this.#glide?.to ?? { x: this.x, y: this.y, scale: this.scale };
  }

  /** The finest level whose pixels are no smaller than the screen's. */
  get level() {
    return Math.max(0, Math.ceil(-Math.log2(this.scale) - LEVEL_SLACK));
  }

  /** How far left each row lies of the one above, in cells. */
  get rowOffset() {
    return this.hexagonal ? ROW_OFFSET : 0;
  }

  /** How far below it, in the width of a cell. */
  get rowPitch() {
    return this.hexagonal ? ROW_PITCH : 1;
  }

  /** @returns {Rect} the cells of the window's middle row and of as many rows as it shows */
  get view() {
    return this.#cellsAround(0, 0);
  }

  /** @returns {Rect} all the cells in the window, and with offset rows some beside it */
  get visible() {
    return this.hexagonal ? this.#cellsAround(ROW_OFFSET, 1) : this.view;
  }

  /** @type {(rowOffset: number, margin: number) => Rect} */
  #cellsAround(rowOffset, margin) {
    const h = this.height / this.scale / this.rowPitch;
    const w = this.width / this.scale + rowOffset * h;
    const exact = { x: this.x - w / 2, y: this.y - h / 2, w, h };
    return intersect(grow(inSquares(exact, 1), margin), WORLD) ?? WORLD;
  }

  /** @returns {Point} the middle of the window, in CSS pixels */
  get middle() {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** @returns {Rect[]} the parts of the window that no control covers, largest first */
  get clearings() {
    const whole = { x: 0, y: 0, w: this.width, h: this.height };
    let parts = [whole];
    for (const covered of this.findCovered()) {
      parts = parts
        .flatMap((part) => around(part, covered))
        .filter(({ w, h }) => Math.min(w, h) >= MIN_CLEARING_PIXELS);
    }
    return parts.length > 0 ? parts.sort((a, b) => b.w * b.h - a.w * a.h) : [whole];
  }

  /** @returns {Point} the cell at the middle of the window, unless a control covers it */
  get openCell() {
    const { middle, clearings } = this;
    const [{ x, y, w, h }] = clearings;
    const isOpen = clearings.some((part) => contains(part, middle.x, middle.y));
    return this.cellAt(isOpen ? middle : { x: x + w / 2, y: y + h / 2 });
  }

  /**
   * Whether some of these cells are in the window and under no control.
   * @param {Rect} rect
   */
  shows(rect) {
    const [x, y, w, h] = this.box(rect).map((pixels) => pixels / this.ratio);
    return this.clearings.some((part) => intersect(part, { x, y, w, h }));
  }

  /** @type {(width: number, height: number, ratio: number) => void} */
  resize(width, height, ratio) {
    this.width = width;
    this.height = height;
    this.ratio = ratio;
    this.changed.emit();
  }

  /** @param {boolean} hexagonal */
  setHexagonal(hexagonal) {
    if (hexagonal === this.hexagonal) return;
    this.hexagonal = hexagonal;
    this.changed.emit();
  }

  /** @type {(point: Point, pose?: Pose) => Point} */
  toWorld({ x, y }, pose = this) {
    return this.#beside(pose, x - this.width / 2, y - this.height / 2);
  }

  /**
   * The point of the world that is so many CSS pixels from the middle of a pose.
   * @type {(pose: Pose, dx: number, dy: number) => Point}
   */
  #beside({ x, y, scale }, dx, dy) {
    const rows = dy / scale / this.rowPitch;
    return { x: x + (dx / scale + this.rowOffset * rows), y: y + rows };
  }

  /**
   * Where a point of the world is, in device pixels.
   * @type {(x: number, y: number) => Point}
   */
  toDevice(x, y) {
    const rows = y - this.y;
    return {
      x: ((x - this.x - this.rowOffset * rows) * this.scale + this.width / 2) * this.ratio,
      y: (rows * this.rowPitch * this.scale + this.height / 2) * this.ratio,
    };
  }

  /**
   * The cell that is painted on the device pixel at a point of the window.
   * @type {(point: Point) => Point}
   */
  cellAt(point) {
    /** @param {number} at */
    const pixelMiddle = (at) => (Math.floor(at * this.ratio + 0.01) + 0.5) / this.ratio;
    const at = this.toWorld({ x: pixelMiddle(point.x), y: pixelMiddle(point.y) });
    return this.hexagonal ? hexagonAt(at) : { x: Math.floor(at.x), y: Math.floor(at.y) };
  }

  /**
   * The first device pixel of a column of cells, at some height.
   * @type {(x: number, y?: number) => number}
   */
  left(x, y = this.y) {
    return Math.ceil(this.toDevice(x, y).x - 0.5);
  }

  /**
   * The first device pixel of a row of cells.
   * @param {number} y
   */
  top(y) {
    return Math.ceil(this.toDevice(this.x, y).y - 0.5);
  }

  /**
   * The device pixels around a rectangle of cells, at least one each way.
   * @type {(rect: Rect) => [left: number, top: number, width: number, height: number]}
   */
  box({ x, y, w, h }) {
    const left = this.left(x, y + h - 0.5);
    const top = this.top(y);
    return [left, top, this.left(x + w, y + 0.5) - left || 1, this.top(y + h) - top || 1];
  }

  /** @type {(pose: Partial<Pose>, glide?: boolean) => void} */
  moveTo(pose, glide = false) {
    const { x, y, scale } = { ...this.goal, ...pose };
    const to = {
      x: clamp(x, -MAX_COORDINATE, MAX_COORDINATE),
      y: clamp(y, -MAX_COORDINATE, MAX_COORDINATE),
      scale: clamp(scale, MIN_SCALE, MAX_SCALE),
    };
    if (glide && this.glides) {
      this.#glide = { from: { x: this.x, y: this.y, scale: this.scale }, to, elapsedMs: 0 };
    } else {
      this.#glide = null;
      Object.assign(this, to);
    }
    this.goalChanged.emit();
    this.changed.emit();
  }

  /**
   * Pans by CSS pixels.
   * @type {(dx: number, dy: number, glide?: boolean) => void}
   */
  panBy(dx, dy, glide) {
    this.moveTo(this.#beside(this.goal, dx, dy), glide);
  }

  /**
   * Zooms so that what is at a point of the window stays there.
   * @type {(point: Point, scale: number, glide?: boolean) => void}
   */
  zoomAt(point, wanted, glide) {
    const scale = clamp(wanted, MIN_SCALE, MAX_SCALE);
    const anchor = this.toWorld(point, this.goal);
    const offset = this.toWorld(point, { x: 0, y: 0, scale });
    this.moveTo({ x: anchor.x - offset.x, y: anchor.y - offset.y, scale }, glide);
  }

  /**
   * Zooms one notch in (1) or out (-1).
   * @type {(point: Point, direction: number) => void}
   */
  zoomStep(point, direction) {
    const from = this.goal.scale;
    let wanted = from * ZOOM_STEP ** direction;
    // Snapping could undo a small step, so go on until it does not.
    while ((this.snapScale(wanted) - from) * direction <= 0) wanted *= 1.1 ** direction;
    this.zoomAt(point, this.snapScale(wanted), true);
  }

  /**
   * Rounds a scale down to one at which all cells are equally wide.
   * @param {number} scale
   */
  snapScale(scale) {
    if (scale >= 1) return Math.floor(scale * this.ratio + EPSILON) / this.ratio;
    return 2 ** Math.floor(Math.log2(scale) + EPSILON);
  }

  /**
   * The pose at which a rectangle takes that share of the window.
   * @type {(rect: Rect, share?: number) => Pose}
   */
  framing(rect, share = 1) {
    const { x, y, w, h } = rect;
    const size = this.#extent(rect);
    const scale = share * Math.min(this.width / size.w, this.height / size.h);
    return { x: x + w / 2, y: y + h / 2, scale };
  }

  /**
   * The pose that shows what another camera has as its `view`.
   * @type {(view: Rect) => Pose}
   */
  matching(view) {
    const scale = Math.min(this.width / view.w, this.height / view.h / this.rowPitch);
    return { ...this.framing(view), scale };
  }

  /** @type {(size: Size) => Size} the room that so many cells take, in the width of a cell */
  #extent({ w, h }) {
    return { w: w + this.rowOffset * (h - 1), h: h * this.rowPitch };
  }

  /**
   * The pose that shows a rectangle clear of the controls, as large and as central as it can be.
   * @param {Rect} rect
   * @param {number} share of the clearing that it may take
   * @param {(scale: number) => number} limit rounds a scale down to one that is wanted
   * @returns {Pose}
   */
  fitting(rect, share, limit) {
    const { w, h } = this.#extent(rect);
    const fits = this.clearings.map((part) => {
      const scale = limit(share * Math.min(part.w / w, part.h / h));
      /** @type {(start: number, room: number, cells: number, middle: number) => number} */
      const offset = (start, room, cells, middle) => {
        const reach = (cells * scale) / share / 2;
        return clamp(middle, start + reach, start + room - reach) - middle;
      };
      const dx = offset(part.x, part.w, w, this.width / 2);
      const dy = offset(part.y, part.h, h, this.height / 2);
      return { scale, dx, dy, distance: Math.hypot(dx, dy) };
    });
    const [{ scale, dx, dy }] = fits.sort((a, b) => b.scale - a.scale || a.distance - b.distance);
    return { ...this.#beside({ ...this.framing(rect), scale }, -dx, -dy), scale };
  }

  /**
   * Carries a glide forward.
   * @param {number} ms since the last call
   */
  advance(ms) {
    if (!this.#glide) return;
    this.#glide.elapsedMs += ms;
    const { from, to, elapsedMs } = this.#glide;
    const remaining = Math.max(0, 1 - elapsedMs / GLIDE_MS) ** 3;
    this.x = to.x + (from.x - to.x) * remaining;
    this.y = to.y + (from.y - to.y) * remaining;
    if (remaining > 0) {
      // Interpolating the visible width, rather than the scale, keeps a zoom's anchor still.
      this.scale = 1 / (remaining / from.scale + (1 - remaining) / to.scale);
    } else {
      this.scale = to.scale;
      this.#glide = null;
    }
    this.changed.emit();
  }
}
