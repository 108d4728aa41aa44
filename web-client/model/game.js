// What the server has said of the game and of this player.
import { WORLD } from './geometry.js';
import { Signal } from './signal.js';

/** @type {Role[]} */
export const ROLES = ['none', 'viewer', 'editor', 'operator', 'admin'];

/** The intervals that the speed control offers, slowest first. */
export const INTERVALS_MS = [2000, 1000, 500, 250, 100, 50, 25, 10, 0];

const MAX_SAMPLES = 240;

export class Game {
  /** @type {Link} */
  link = 'connecting';

  /** @type {Player} */
  you = { id: 0, name: '', color: 0, role: 'none' };

  /** @type {Record<string, number>} */
  limits = {};

  /** @type {Status | null} */
  status = null;

  /** @type {Overview | null} */
  overview = null;
  generation = 0;
  population = 0;

  /** @type {number[]} the populations of the latest generations seen */
  samples = [];

  /** The link, the player or the status changed. */
  changed = new Signal();
  counted = new Signal();
  surveyed = new Signal();

  /** @param {Role} role */
  may(role) {
    return ROLES.indexOf(this.you.role) >= ROLES.indexOf(role);
  }

  /** The rule without its grid. */
  get rule() {
    return this.status?.rule.split(':')[0] ?? 'B3/S23';
  }

  /** @returns {Rect | null} the cells of a bounded grid */
  get grid() {
    if (!this.status?.grid) return null;
    const { w, h } = this.status.grid;
    const start = (/** @type {number} */ side) => (side ? -Math.floor(side / 2) : WORLD.x);
    return { x: start(w), y: start(h), w: w || WORLD.w, h: h || WORLD.h };
  }

  /** @param {Partial<Pick<Game, 'link' | 'you' | 'limits' | 'status'>>} news */
  update(news) {
    if (news.status && news.status.epoch !== this.status?.epoch) this.samples = [];
    Object.assign(this, news);
    if (news.status) this.count(news.status);
    this.changed.emit();
  }

  /** @param {Message} news a status or a frame */
  count({ generation, population }) {
    if (generation === this.generation) this.samples.pop();
    if (this.samples.push(population) > MAX_SAMPLES) this.samples.shift();
    Object.assign(this, { generation, population });
    this.counted.emit();
  }
}
