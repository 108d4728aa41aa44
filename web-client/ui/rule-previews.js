// Small running pictures of rules. Only those in sight are fetched and played.
import { Board } from '../model/board.js';
import { Camera } from '../model/camera.js';
import { readRule } from '../model/rule-text.js';
import { FILM_SIDE } from '../session/films.js';
import { contextOf, Painter } from '../view/painter.js';
import { h } from './dom.js';

const FRAME_MS = 140;
const PIXELS_PER_CELL = 2;

/** Calm mode shows this generation, by which a soup has taken on its rule's look. */
const STILL_GENERATION = 12;

/** One canvas, and how far it has got through its rule's film. */
class Screen {
  canvas = h('canvas', { className: 'film', ariaHidden: 'true' });
  inSight = false;
  rule = '';

  #context = contextOf(this.canvas);
  #camera = new Camera();
  #board = new Board();
  #generation = -1;

  constructor() {
    const side = FILM_SIDE * PIXELS_PER_CELL;
    this.#camera.resize(side, side, Math.ceil(devicePixelRatio));
    this.#camera.moveTo({ scale: PIXELS_PER_CELL });
    this.canvas.width = this.canvas.height = side * this.#camera.ratio;
  }

  /** @param {string} rule */
  choose(rule) {
    if (rule === this.rule) return;
    this.rule = rule;
    this.#generation = -1;
    this.#context.clearRect(0, 0, this.canvas.width, this.canvas.height);
  }

  /** @type {(film: PackedChunks[], deps: Deps<'settings'>) => void} */
  showNext(film, { settings }) {
    const wanted = (settings.calm ? STILL_GENERATION : this.#generation + 1) % film.length;
    if (wanted < this.#generation) this.#generation = -1;
    while (this.#generation < wanted) {
      const type = ++this.#generation === 0 ? 'snapshot' : 'diff';
      this.#board.apply({ type, level: 0, chunks: film[this.#generation] });
    }
    const { neighborhood, states } = readRule(this.rule);
    const camera = this.#camera;
    camera.hexagonal = neighborhood === 'hexagonal';
    const painter = new Painter(this.#context, camera, settings.theme, states);
    const pixels = this.#board.pixelsIn(camera.visible);
    painter.pixels(pixels);
    // A soup that has died out starts again.
    if (pixels.length === 0) this.#generation = -1;
  }
}

export class RulePreviews {
  /** @type {Map<Element, Screen>} */
  #screens = new Map();
  #observer;
  #load;

  /**
   * @param {PanelContext} ui
   * @param {Deps<'session' | 'films' | 'settings'>} deps
   */
  constructor(ui, { session, films, settings }) {
    const inSight = () => [...this.#screens.values()].filter((each) => each.inSight && each.rule);
    function showNext() {
      for (const screen of inSight()) {
        const film = films.get(screen.rule);
        if (film) screen.showNext(film, { settings });
      }
    }
    const showStills = () => settings.calm && showNext();
    function play() {
      if (!settings.calm && !document.hidden) showNext();
      ui.scope.after(FRAME_MS, play);
    }

    const fetch = films.loader(ui.scope, () => inSight().map(({ rule }) => rule), showStills);
    this.#load = () => {
      showStills();
      ui.attempt(fetch);
    };
    this.#observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        const screen = this.#screens.get(target);
        if (screen) screen.inSight = isIntersecting;
      }
      this.#load();
    });
    ui.scope.defer(() => this.#observer.disconnect());
    ui.scope.on([settings.changed, session.game.changed], this.#load);
    play();
  }

  /**
   * @param {string} rule without a grid
   * @returns {{canvas: HTMLCanvasElement, choose(rule: string): void}}
   */
  add(rule) {
    const screen = new Screen();
    screen.choose(rule);
    this.#screens.set(screen.canvas, screen);
    this.#observer.observe(screen.canvas);
    return {
      canvas: screen.canvas,
      choose: (other) => {
        screen.choose(other);
        this.#load();
      },
    };
  }
}
