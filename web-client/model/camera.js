// Which part of the world the window shows, and how it glides to another.
import { clamp, inSquares, intersect, MAX_COORDINATE, WORLD } from './geometry.js';
import { Signal } from './signal.js';

export const MAX_SCALE = 64;
export const MIN_SCALE = 2 ** -33;
const GLIDE_MS = 180;

export class Camera {
  // The middle of the window, in cells. At 10^12 a double still resolves 1/8,000 of a cell.
  x = 0;
  y = 0;

  /** CSS pixels per cell. */
  scale = 16;
  width = 1;
  height = 1;

  /** Device pixels per CSS pixel. */
  ratio = 1;
  glides = true;
  changed = new Signal();

  /** Comes when a move is asked for, but not at each step of a glide. */
  steered = new Signal();

  /** @type {{from: Pose, to: Pose, elapsedMs: number} | null} */
  #glide = null;

  /** @returns {Pose} where it will come to rest */
  get goal() {
    return this.#glide?.to ?? { x: this.x, y: this.y, scale: this.scale };
  }

  /** The finest level whose pixels are no smaller than the screen's. */
  get level() {
    return Math.max(0, Math.ceil(-Math.log2(this.scale) - 1e-9));
  }

  /** @returns {Rect} the cells in the window */
  get visible() {
    const seen = {
      ...this.toWorld({ x: 0, y: 0 }),
      w: this.width / this.scale,
      h: this.height / this.scale,
    };
    return intersect(inSquares(seen, 1), WORLD) ?? WORLD;
  }

  get middle() {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** @type {(width: number, height: number, ratio: number) => void} */
  resize(width, height, ratio) {
    Object.assign(this, { width, height, ratio });
    this.changed.emit();
  }

  /** @type {(point: Point, pose?: Pose) => Point} */
  toWorld({ x, y }, pose = this) {
    return {
      x: pose.x + (x - this.width / 2) / pose.scale,
      y: pose.y + (y - this.height / 2) / pose.scale,
    };
  }

  /** @type {(point: Point) => Point} the cell painted on the device pixel at this point */
  cellAt(point) {
    const middle = (/** @type {number} */ at) =>
      (Math.floor(at * this.ratio + 0.01) + 0.5) / this.ratio;
    const { x, y } = this.toWorld({ x: middle(point.x), y: middle(point.y) });
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** @type {(x: number) => number} the first device pixel of a column of cells */
  left(x) {
    return Math.ceil(((x - this.x) * this.scale + this.width / 2) * this.ratio - 0.5);
  }

  /** @type {(y: number) => number} */
  top(y) {
    return Math.ceil(((y - this.y) * this.scale + this.height / 2) * this.ratio - 0.5);
  }

  /** @type {(rect: Rect) => [number, number, number, number]} in device pixels, at least one each way */
  box({ x, y, w, h }) {
    const [left, top] = [this.left(x), this.top(y)];
    return [left, top, this.left(x + w) - left || 1, this.top(y + h) - top || 1];
  }

  /** @type {(pose: Partial<Pose>, glide?: boolean) => void} */
  moveTo(pose, glide = false) {
    const { x, y, scale } = { ...this.goal, ...pose };
    const to = {
      x: clamp(x, -MAX_COORDINATE, MAX_COORDINATE),
      y: clamp(y, -MAX_COORDINATE, MAX_COORDINATE),
      scale: clamp(scale, MIN_SCALE, MAX_SCALE),
    };
    this.#glide = null;
    if (glide && this.glides) this.#glide = { from: this.goal, to, elapsedMs: 0 };
    else Object.assign(this, to);
    this.steered.emit();
    this.changed.emit();
  }

  /** @type {(dx: number, dy: number, glide?: boolean) => void} by CSS pixels */
  panBy(dx, dy, glide) {
    const { x, y, scale } = this.goal;
    this.moveTo({ x: x + dx / scale, y: y + dy / scale }, glide);
  }

  /** @type {(point: Point, scale: number, glide?: boolean) => void} keeping what is at that point still */
  zoomAt(point, wanted, glide) {
    const scale = clamp(wanted, MIN_SCALE, MAX_SCALE);
    const anchor = this.toWorld(point, this.goal);
    const offset = this.toWorld(point, { x: 0, y: 0, scale });
    this.moveTo({ x: anchor.x - offset.x, y: anchor.y - offset.y, scale }, glide);
  }

  /** @type {(point: Point, direction: number) => void} a notch in (1) or out (-1), to a crisp scale */
  zoomStep(point, direction) {
    const from = this.goal.scale;
    let wanted = from * 1.4 ** direction;
    while ((this.crisp(wanted) - from) * direction <= 0) wanted *= 1.1 ** direction;
    this.zoomAt(point, this.crisp(wanted), true);
  }

  /** @type {(scale: number) => number} the next scale down at which all cells are equally wide */
  crisp(scale) {
    const pixels = scale * this.ratio + 1e-9;
    return scale >= 1 ? Math.floor(pixels) / this.ratio : 2 ** Math.floor(Math.log2(scale) + 1e-9);
  }

  /** @type {(rect: Rect, share?: number) => Pose} the pose at which it takes that share of the window */
  framing({ x, y, w, h }, share = 1) {
    return { x: x + w / 2, y: y + h / 2, scale: share * Math.min(this.width / w, this.height / h) };
  }

  /** @param {number} ms since the last call */
  advance(ms) {
    if (!this.#glide) return;
    const { from, to } = this.#glide;
    const left = Math.max(0, 1 - (this.#glide.elapsedMs += ms) / GLIDE_MS) ** 3;
    // Moving the width in step with the middle keeps a zoom's anchor still.
    this.x = to.x + (from.x - to.x) * left;
    this.y = to.y + (from.y - to.y) * left;
    this.scale = left ? 1 / (left / from.scale + (1 - left) / to.scale) : to.scale;
    if (!left) this.#glide = null;
    this.changed.emit();
  }
}
