// Asks the server what something is, or what objects it has, and marks them on the board.
import { coalesce } from '../model/coalesce.js';
import { UserError } from '../model/errors.js';
import { capitalize, formatSize } from '../model/format.js';
import { grow } from '../model/geometry.js';
import { withoutGrid } from '../model/rule-text.js';
import { shapeOf, toRle } from '../model/shapes.js';
import { Signal } from '../model/signal.js';

/** Analyses are charged as reading, so a selection is asked about only once it has rested. */
const REST_MS = 350;

/**
 * `onGhost` says that the answer's places are counted from the ghost's corner.
 * @typedef {{name: string, fields: AnalysisSubject, onGhost?: boolean}} Subject
 * @typedef {{identity: Ack<'identify'>} | {census: Ack<'census'>} | {problem: string}} Answer
 */

/** @type {Subject} */
export const WHOLE_BOARD = { name: 'The whole board', fields: {} };

/** @type {(cells: Cell[], rule: string) => PatternSource} */
function inPlace(cells, rule) {
  const { x, y, cells: shape } = shapeOf(cells);
  return { pattern: `#CXRLE Pos=${x},${y}\n${toRle(shape, rule)}` };
}

export class Inspector {
  /** Whether a press on the board names an object. */
  active = false;

  /** @type {'identify' | 'census'} */
  question = 'identify';

  /** Whether a census first runs the cells until they settle. */
  settle = false;

  /** @type {Subject | null} */
  subject = null;

  /** @type {Answer | null} null while it is on its way */
  answer = null;

  /** @type {Places | null} the part of the answer that is marked */
  chosen = null;

  changed = new Signal();

  #scope;
  #deps;

  /** Rises with each question, so that the answer to an earlier one is dropped. */
  #asked = 0;

  /**
   * @param {Scope} scope
   * @param {Deps<'session' | 'editor' | 'edits' | 'marks'>} deps
   */
  constructor(scope, deps) {
    this.#scope = scope;
    this.#deps = deps;
  }

  /**
   * Asks about what is in hand, now and whenever that changes.
   * @param {Scope} scope for as long as which it is active
   */
  open(scope) {
    const { session, editor, marks } = this.#deps;
    const held = () => editor.ghost?.cells ?? editor.selection;
    let lastHeld = held();
    let cancelTimer = () => {};
    scope.on(editor.changed, () => {
      if (held() === lastHeld) return;
      lastHeld = held();
      cancelTimer();
      if (!lastHeld) return;
      cancelTimer = scope.after(REST_MS, () => this.ask({ subject: this.#inHand() }));
    });
    scope.defer(() => {
      this.active = false;
      this.#asked++;
      marks.clear();
    });

    this.active = true;
    // A shared board is seldom one thing, and costs much to examine.
    const isWhole = session.game.sandbox || this.question === 'census';
    this.ask({ subject: this.#inHand() ?? (isWhole ? WHOLE_BOARD : null) });
  }

  /** @param {Partial<Pick<Inspector, 'question' | 'settle' | 'subject'>>} [changes] */
  ask(changes) {
    Object.assign(this, changes);
    const isOne = !this.subject || 'at' in this.subject.fields;
    if (this.question === 'census' && isOne) this.subject = this.#inHand() ?? WHOLE_BOARD;
    this.#asked++;
    this.answer = null;
    this.choose(null);
    return this.#fetch();
  }

  /** @param {Point} cell */
  askAbout({ x, y }) {
    /** @type {Subject} */
    const subject = { name: `At ${x}, ${y}`, fields: { at: [x, y] } };
    return this.ask({ question: 'identify', subject });
  }

  /** @param {Places | null} chosen */
  choose(chosen) {
    this.chosen = chosen;
    const areas = (chosen?.places ?? []).map(([x, y, w, h]) => grow({ x, y, w, h }, 1));
    this.#deps.marks.show(areas, { onGhost: this.subject?.onGhost });
    this.changed.emit();
  }

  /** @returns {Subject | null} */
  #inHand() {
    const { session, editor, edits } = this.#deps;
    const { ghost, area, drafting, draft, holding } = editor;
    const { rule } = session.game;
    if (ghost?.outline && ghost.source) return { name: ghost.name, fields: ghost.source };
    if (ghost) {
      const fields = inPlace(ghost.cells, withoutGrid(ghost.rule ?? rule));
      return { name: ghost.name, fields, onGhost: true };
    }
    if (area) {
      const unsent = drafting || holding === 'lifted' ? edits.peekSelection() : null;
      const fields = unsent ? inPlace(unsent.cells, rule) : area;
      return { name: `The selection, ${formatSize(area)}`, fields };
    }
    if (drafting && draft.size > 0) {
      return { name: 'Your draft', fields: inPlace(draft.cells, rule) };
    }
    return null;
  }

  #fetch = coalesce(async () => {
    const { subject } = this;
    const asked = this.#asked;
    if (!subject || !this.active || this.answer) return;
    const answer = await this.#request(subject);
    if (!answer || asked !== this.#asked) return;
    this.answer = answer;
    if ('at' in subject.fields && 'identity' in answer) {
      const { bounds, name, kind } = answer.identity;
      const label = capitalize(name ?? (kind === 'other' ? '' : kind));
      this.#deps.marks.show(bounds ? [grow(bounds, 1)] : [], { label });
    }
    this.changed.emit();
  });

  /** @type {(subject: Subject) => Promise<Answer | null>} null if it has been asked for again */
  async #request({ fields }) {
    const { session } = this.#deps;
    try {
      if (this.question === 'identify') {
        return { identity: await session.request('identify', fields) };
      }
      return { census: await session.request('census', { ...fields, settle: this.settle }) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.code !== 'rate_limited') return { problem: error.message };
      await this.#scope.wait(error.retryMs);
      this.#fetch();
      return null;
    }
  }
}
