// Chooses a rule and a grid: from a list of names, by tick boxes, or as text. All are kept in step.
import { hasCode } from '../model/errors.js';
import { formatCount } from '../model/format.js';
import { gridOf } from '../model/grids.js';
import { isMap, readRule, withoutGrid } from '../model/rule-text.js';
import { findRule, RULE_FAMILIES, ruleNamed } from '../model/rules.js';
import { lookUpRule } from '../session/films.js';
import { field, h, setText } from './dom.js';
import { GridFields } from './grid-fields.js';
import { RuleFields } from './rule-fields.js';
import { RulePreviews } from './rule-previews.js';

/** Typed text is looked up after a pause of this long. */
const TYPING_MS = 350;

/** @param {string} rule which has no name */
function aboutUnnamed(rule) {
  if (isMap(rule)) return 'A table of every neighbourhood, which only the text can change.';
  const { birth, survival, states } = readRule(rule);
  if (birth.has(0) && states > 2) return 'A rule with dying cells cannot be born with 0.';
  if (birth.has(0)) return 'Empty space would come alive, so live and dead swap to keep it dark.';
  if ([...birth.values(), ...survival.values()].some(Boolean)) {
    return 'A box with a dash holds only for the arrangements that the text names.';
  }
  return states > 2 ? `A cell that dies fades for ${formatCount(states - 2, 'generation')}.` : '';
}

export class RulePicker {
  text = field('Rule', { spellcheck: false, autocapitalize: 'off', placeholder: 'Rule or name' });

  #session;
  #grid = new GridFields(() => (this.text.value = withoutGrid(this.text.value)));
  #fields = new RuleFields((rule) => this.#choose(rule));
  #name = h('b');
  #about = h('small', { role: 'status' });
  #preview;

  /** @type {Map<string, HTMLElement>} by rule */
  #entries = new Map();

  /**
   * It begins with the board's rule and grid.
   * @param {PanelContext} ui
   * @param {Deps<'session' | 'films' | 'settings'>} deps
   */
  constructor(ui, deps) {
    const { game } = deps.session;
    const previews = new RulePreviews(ui, deps);
    this.#session = deps.session;
    this.#preview = previews.add(game.rule);

    const entries = Object.entries(RULE_FAMILIES).flatMap(([family, rules]) => [
      h('h3', '', family),
      ...rules.map(({ name, rule, about }) => {
        const entry = ui.button('', () => this.#choose(rule), 'pattern');
        entry.append(previews.add(rule).canvas, h('span', '', name, h('small', '', about)));
        this.#entries.set(rule, entry);
        return entry;
      }),
    ]);
    const list = h('div', { className: 'rules', role: 'group', ariaLabel: 'Rules' }, ...entries);
    const chosen = h('div', 'row', this.#preview.canvas, h('p', 'grow', this.#name, this.#about));
    const details = h('div', 'details', chosen, this.#fields.element, this.#grid.element);
    this.element = h('div', 'picker', list, details);

    let cancelLookUp = () => {};
    this.text.oninput = () => {
      cancelLookUp();
      cancelLookUp = ui.scope.after(TYPING_MS, () => ui.attempt(() => this.#followText()));
    };
    this.#grid.show(game.status?.grid ?? null);
    this.#choose(game.rule);
    // The list has no size until the panel is in the page.
    ui.scope.after(0, () => {
      const entry = this.#entries.get(game.rule);
      if (entry) list.scrollTo(entry.offsetLeft - 24, entry.offsetTop - 32);
    });
  }

  /** Without a grid. It may be as the player typed it, and so the server may refuse it. */
  get rule() {
    const typed = withoutGrid(this.text.value).trim();
    return ruleNamed(typed) ?? typed;
  }

  /** The same with the grid: that of the text if it has one, or else that of the fields. */
  get ruleAndGrid() {
    return this.rule + (this.#typedGrid || this.#grid.suffix);
  }

  get #typedGrid() {
    return /:.*/.exec(this.text.value)?.[0] ?? '';
  }

  /** @param {string} rule as the server spells it */
  #choose(rule) {
    this.text.value = rule;
    this.#show(rule);
  }

  /** @param {string} rule */
  #show(rule) {
    const named = findRule(rule);
    this.#fields.show(rule);
    this.#preview.choose(rule);
    for (const [each, entry] of this.#entries) entry.ariaPressed = String(each === rule);
    this.#describe(named?.name ?? 'A rule of your own', named?.about ?? aboutUnnamed(rule));
    this.text.ariaInvalid = null;
  }

  /** @type {(name: string, about: string) => void} */
  #describe(name, about) {
    setText(this.#name, name);
    setText(this.#about, about);
  }

  async #followText() {
    const typed = this.text.value;
    if (!this.rule) return;
    try {
      const rule = await lookUpRule(this.rule + this.#typedGrid, { session: this.#session });
      if (this.text.value !== typed) return;
      this.#show(withoutGrid(rule));
      if (this.#typedGrid) this.#grid.show(gridOf(rule));
    } catch (error) {
      if (!hasCode(error, 'bad_pattern', 'bad_request', 'unsupported')) throw error;
      if (this.text.value !== typed) return;
      this.#describe('Not a rule that runs here', error.message);
      this.#preview.choose('');
      this.text.ariaInvalid = 'true';
    }
  }
}
