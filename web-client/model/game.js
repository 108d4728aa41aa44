// What the server has said of the game and of this player.
import { intersect, WORLD } from './geometry.js';
import { boundsOf, gridOf } from './grids.js';
import { LIFE_RULE, withoutGrid } from './rule-text.js';
import { Signal } from './signal.js';

/** @type {Role[]} lowest first */
export const ROLES = ['none', 'viewer', 'editor', 'operator', 'owner', 'admin'];

export const CLASSIC_RULE = `${LIFE_RULE}:P50,50`;

const MAX_SAMPLES = 240;

/**
 * @typedef {'connection' | 'you' | 'limits' | 'status' | 'directory' | 'suspension' | 'jumping'
 *   | 'accelerating' | 'clockOffsetMs'} Updatable
 */

/**
 * A pattern that names no grid is at home on any.
 * @type {(pattern: Pattern | null, game: Game) => boolean}
 */
export function isForOtherRule(pattern, game) {
  const rule = pattern?.rule;
  return Boolean(rule && rule !== (gridOf(rule) ? game.status?.rule : game.rule));
}

export class Game {
  /** @type {ConnectionState} */
  connection = 'connecting';

  /** @type {Player} */
  you = { id: 0, name: '', color: 0, role: 'none' };

  /** @type {Limits | null} null until the first `welcome` */
  limits = null;

  /** @type {Status | null} */
  status = null;

  /** @type {Overview | null} */
  overview = null;

  /** @type {{mayCreate: boolean, whyNot: string, hasBoards: boolean} | null} of the other boards */
  directory = null;

  /** Why the player's invite does not work yet, or ''. */
  suspension = '';

  /** Whether the generation keeps rising though the tick is stopped, as in a long jump. */
  jumping = false;

  /** Whether this page keeps raising the speed. */
  accelerating = false;

  /** How far the server's clock is ahead of this one. */
  clockOffsetMs = 0;

  generation = 0;
  population = 0;

  /** @type {number[]} the populations of the latest generations seen */
  samples = [];

  /** The connection, the player or the status changed. */
  changed = new Signal();

  /** The generation and the population were reported. */
  countsChanged = new Signal();

  overviewChanged = new Signal();

  /** @param {Role} role which the player's is at least */
  hasRole(role) {
    return ROLES.indexOf(this.you.role) >= ROLES.indexOf(role);
  }

  /**
   * Whether the player may do here what needs that right. In an archive, everyone only looks.
   * @param {Right} right
   */
  may(right) {
    if (this.archive && right !== 'none' && right !== 'viewer') return false;
    if (right === 'moderator') return Boolean(this.you.moderator) || this.hasRole('owner');
    return this.hasRole(right);
  }

  /** Who is in charge here, as far as a player need know. */
  get authority() {
    return this.status?.board ? 'owner' : 'admin';
  }

  get online() {
    return this.connection === 'online';
  }

  /** Whether the server would send frames now. */
  get viewable() {
    return this.online && this.may('viewer');
  }

  get maxMessageBytes() {
    return (
      this.limits?.[this.hasRole('admin') ? 'admin_message_bytes' : 'message_bytes'] ?? Infinity
    );
  }

  /** The rule without its grid. */
  get rule() {
    return this.status ? withoutGrid(this.status.rule) : LIFE_RULE;
  }

  get sandbox() {
    return Boolean(this.status?.sandbox);
  }

  get archive() {
    return this.status?.archive ?? null;
  }

  /** The time by the server's clock. */
  get nowMs() {
    return Date.now() + this.clockOffsetMs;
  }

  get states() {
    return this.status?.states ?? 2;
  }

  get hexagonal() {
    return this.status?.neighborhood === 'hexagonal';
  }

  /** @returns {Rect | null} the cells of a bounded grid */
  get grid() {
    return this.status?.grid ? boundsOf(this.status.grid) : null;
  }

  /** @returns {Rect} where cells can live: within the grid and the arena */
  get bounds() {
    const grid = this.grid ?? WORLD;
    return intersect(grid, this.status?.arena ?? WORLD) ?? grid;
  }

  /** @param {Partial<Pick<Game, Updatable>>} changes */
  update(changes) {
    const { status } = changes;
    if (status && status.epoch !== this.status?.epoch) this.samples = [];
    Object.assign(this, changes);
    if (status) this.setCounts(status);
    this.changed.emit();
  }

  /** @param {Counts} counts */
  setCounts({ generation, population }) {
    // An edit replaces its generation's sample.
    if (generation === this.generation) this.samples.pop();
    this.samples.push(population);
    if (this.samples.length > MAX_SAMPLES) this.samples.shift();
    this.generation = generation;
    this.population = population;
    this.countsChanged.emit();
  }

  /** @param {Overview} overview */
  setOverview(overview) {
    this.overview = overview;
    this.overviewChanged.emit();
  }
}
