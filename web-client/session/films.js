// What the server knows of rules: their spelling, and short films of them. The page has no engine.
import { UserError } from '../model/errors.js';
import { readRule } from '../model/rule-text.js';
import { findRule, soupFor } from '../model/rules.js';
import { toRle } from '../model/shapes.js';
import { fetchInTurn } from './fetch-in-turn.js';
import { explainRule } from './wording.js';

/** A film's torus fills a square of this many cells, with offset rows or without. */
export const FILM_SIDE = 32;
const HEXAGONAL_TORUS = ':T52,40';

/** On a side that is a power of two, a rule that copies its cells would cancel them all out. */
const SQUARE_TORUS = ':T34,34';
const FILM_GENERATIONS = 64;

/** @returns {() => number} the same random numbers each time, so that a film never changes */
function steadyRandom() {
  let state = 2026;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** @type {(rule: string) => Fields<'parse'>} */
export function filmRequest(rule) {
  const isHexagonal = readRule(rule).neighborhood === 'hexagonal';
  const grid = isHexagonal ? HEXAGONAL_TORUS : SQUARE_TORUS;
  const pattern = toRle(soupFor(rule, steadyRandom()), rule + grid);
  return { pattern, film: true, generations: FILM_GENERATIONS };
}

/**
 * The server's one spelling of a rule that was typed in any, or by name.
 * @type {(text: string, deps: Deps<'session'>) => Promise<string>}
 */
export async function lookUpRule(text, { session }) {
  try {
    return (await session.request('parse', { pattern: toRle([], text) })).rule;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(error.code, explainRule(error.message));
  }
}

/** Keeps the film of each named rule, and of the latest other one. */
export class Films {
  #session;

  /** @type {Map<string, PackedChunks[] | null>} by rule; null if the server has none to give */
  #films = new Map();

  /** @param {Deps<'session'>} deps */
  constructor({ session }) {
    this.#session = session;
  }

  /** @param {string} rule without a grid */
  get(rule) {
    return this.#films.get(rule);
  }

  /**
   * @param {Scope} scope
   * @param {() => string[]} wanted gives the rules in view, of which one at most has no name
   * @param {() => void} onFilm
   * @returns {() => Promise<void>} a function that fetches the wanted films that are missing
   */
  loader(scope, wanted, onFilm) {
    const films = this.#films;
    return fetchInTurn(scope, {
      next: () => wanted().find((rule) => !films.has(rule)),
      fetch: (rule) => this.#session.request('parse', filmRequest(rule)),
      keep(rule, ack) {
        const unnamed = [...films.keys()].find((kept) => !findRule(kept));
        if (unnamed && !findRule(rule)) films.delete(unnamed);
        films.set(rule, ack?.film ?? null);
        onFilm();
      },
    });
  }
}
