// A grid of boards with live pictures, a page at a time. Its cards never move, as in any list.
import { litAreas } from '../model/board.js';
import { formatNumber } from '../model/format.js';
import { grow, union } from '../model/geometry.js';
import { contextOf } from '../view/painter.js';
import { h, setText } from './dom.js';
import { StableList } from './list.js';

/** The server's pictures are about this fresh. */
const POLL_MS = 1000;

const CANVAS_PIXELS = 256;

/** A picture is at least this many cells across, so that a small pattern looks small. */
const MIN_SIDE = 16;

/**
 * @typedef {object} Card
 * @property {string} name of the board
 * @property {string} title
 * @property {string} detail
 * @property {string} [link] is missing if the board has gone
 * @property {Picture} [picture]
 * @property {string} [badge]
 * @property {() => string} [onOpen] is called before the link is followed, and gives it afresh
 * @property {{label: string, run(): unknown, className?: string}[]} [actions]
 */

/**
 * @typedef {object} CardSource
 * @property {string} emptyText
 * @property {number} pageSize
 * @property {(page: {offset: number, limit: number}) => Promise<{cards: Card[], total: number}>}
 *   fetch
 */

/** @type {(canvas: HTMLCanvasElement, picture: Picture | undefined, theme: Theme) => void} */
function paint(canvas, picture, theme) {
  const context = contextOf(canvas);
  context.clearRect(0, 0, CANVAS_PIXELS, CANVAS_PIXELS);
  const lit = picture ? litAreas(picture) : [];
  if (lit.length === 0) return;
  const unit = lit[0].area.w;
  const bounds = grow(lit.map(({ area }) => area).reduce(union), unit);
  const scale = CANVAS_PIXELS / Math.max(bounds.w, bounds.h, MIN_SIDE * unit);
  const side = Math.max(2, unit * scale * 0.9);
  const left = (CANVAS_PIXELS - bounds.w * scale) / 2;
  const top = (CANVAS_PIXELS - bounds.h * scale) / 2;
  for (const { area, color } of lit) {
    const [x, y] = [(area.x - bounds.x) * scale, (area.y - bounds.y) * scale];
    context.fillStyle = theme.colors[color];
    context.fillRect(left + x, top + y, side, side);
  }
}

/** One card, which changes in place, so that it keeps the focus and any press that is under way. */
class CardView {
  #canvas = h('canvas', { className: 'frame', width: CANVAS_PIXELS, height: CANVAS_PIXELS });
  #badge = h('span', 'badge');
  #title = h('bdi');
  #detail = h('small');
  #link = h('a', '', this.#canvas, this.#title, this.#detail, this.#badge);
  #actions = h('div', 'row');
  element = h('li', '', this.#link, this.#actions);
  #painted = '';

  /** @type {(ui: PanelContext, card: Card, theme: Theme) => void} */
  update(ui, { name, title, detail, link, picture, badge = '', onOpen, actions = [] }, theme) {
    this.element.dataset.key = name;
    setText(this.#title, title);
    setText(this.#detail, detail);
    setText(this.#badge, badge);
    this.#title.title = title;
    if (link) this.#link.href = link;
    else this.#link.removeAttribute('href');
    // A link can also be opened by the middle button, or from its menu.
    this.#link.onclick = this.#link.onpointerdown = () => {
      if (onOpen) this.#link.href = onOpen();
    };

    const buttons = [...this.#actions.querySelectorAll('button')];
    for (const extra of buttons.slice(actions.length)) extra.remove();
    for (const [i, { label, run, className = 'soft' }] of actions.entries()) {
      const button = buttons[i] ?? this.#actions.appendChild(h('button'));
      setText(button, label);
      Object.assign(button, { className, onclick: () => ui.attempt(run) });
    }

    const contents = `${theme.paper} ${picture?.level} ${picture?.chunks}`;
    if (contents !== this.#painted) paint(this.#canvas, picture, theme);
    this.#painted = contents;
  }
}

export class BoardCards {
  #ui;
  #settings;
  #source;
  #offset = 0;
  #list = new StableList('');

  /** @type {Map<string, CardView>} by the board's name */
  #views = new Map();

  #range = h('small', 'grow');
  #pager = h('div', { className: 'row', hidden: true }, this.#range);
  #turners;
  element = h('div', 'cards', this.#pager, this.#list.element);

  /**
   * @param {PanelContext} ui
   * @param {Deps<'settings'>} deps
   * @param {CardSource} source
   */
  constructor(ui, { settings }, source) {
    this.#ui = ui;
    this.#settings = settings;
    this.#source = source;
    this.#turners = [this.#turner('Previous', -1), this.#turner('Next', 1)];
    this.#pager.append(...this.#turners);
    this.#startList();
    this.refresh = ui.poll(POLL_MS, [], () => this.#update());
  }

  /** @param {CardSource} source */
  show(source, offset = 0) {
    this.#source = source;
    this.#offset = offset;
    this.#startList();
    return this.refresh();
  }

  #startList() {
    const list = new StableList(this.#source.emptyText);
    this.#list.element.replaceWith(list.element);
    this.#list = list;
    this.#views.clear();
  }

  /** @type {(label: string, direction: number) => HTMLButtonElement} */
  #turner(label, direction) {
    const turner = this.#ui.button(label, () => {
      const offset = Math.max(0, this.#offset + direction * this.#source.pageSize);
      return turner.ariaDisabled === 'true' || this.show(this.#source, offset);
    });
    return turner;
  }

  async #update() {
    const [list, offset, limit] = [this.#list, this.#offset, this.#source.pageSize];
    const { cards, total } = await this.#source.fetch({ offset, limit });
    // The player has turned to another list or page meanwhile.
    if (list !== this.#list) return;
    const views = cards.map((card) => {
      const view = this.#views.get(card.name) ?? new CardView();
      view.update(this.#ui, card, this.#settings.theme);
      return /** @type {const} */ ([card.name, view]);
    });
    this.#views = new Map(views);
    list.update(views.map(([, { element }]) => element));

    const [first, last] = [Math.min(offset + 1, total), Math.min(offset + limit, total)];
    setText(
      this.#range,
      `${formatNumber(first)} to ${formatNumber(last)} of ${formatNumber(total)}`,
    );
    this.#pager.hidden = offset === 0 && total <= limit;
    this.#turners[0].ariaDisabled = String(offset === 0);
    this.#turners[1].ariaDisabled = String(last === total);
  }
}
