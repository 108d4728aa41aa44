// The page's main paths in Firefox and in WebKit, which Playwright cannot drive as Debian ships them.
//
// A driver has `pageUrl(port)`, `navigate(url)`, `evaluate(expression)`, and `act(source)` for one
// of WebDriver's input sources.
import assert from 'node:assert/strict';
import test from 'node:test';

import { THEMES } from '../../web-client/model/themes.js';
import { until } from '../support/process.js';
import { launchFirefox } from './firefox.js';
import { findFaults } from './layout.js';
import { GLIDER, shape, Stage } from './scene.js';
import { DOUBLE_PRESS, settles } from './visitor.js';
import { launchWebKit } from './webkit.js';

const KEYS = { Control: '\uE009', Enter: '\uE007', Escape: '\uE00C', Up: '\uE013' };
const SCALE = 20;

/** What a person can do and see through a driver. The view starts on the origin. */
class Person {
  constructor(driver) {
    this.driver = driver;
  }

  /** Runs a function in the page. */
  async read(action, ...args) {
    const call = `(${action})(...${JSON.stringify(args)})`;
    return JSON.parse(await this.driver.evaluate(`JSON.stringify(${call} ?? null)`));
  }

  async open(port, token) {
    const fields = new URLSearchParams({ token, x: 0, y: 0, zoom: SCALE });
    await this.driver.navigate(`${this.driver.pageUrl(port)}#${fields}`);
    await this.shows('#title', /How Life works/);
    await this.shows('#avatars', /2/);
    await this.keys('Escape');
    this.middle = await this.read(() => {
      window.errors = [];
      addEventListener('error', ({ message }) => window.errors.push(message));
      addEventListener('unhandledrejection', ({ reason }) => window.errors.push(`${reason}`));
      return { x: innerWidth / 2, y: innerHeight / 2 };
    });
  }

  shows(selector, text) {
    const textOf = (wanted) => document.querySelector(wanted).textContent;
    return until(
      async () => text.test(await this.read(textOf, selector)),
      `${selector} to show ${text}`,
    );
  }

  /** The middle of a cell, or of the element that a selector names. */
  async point(target) {
    const middleOf = (selector) => {
      const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
      return width > 0 && [x + width / 2, y + height / 2];
    };
    const [x, y] = Array.isArray(target)
      ? [this.middle.x + (target[0] + 0.5) * SCALE, this.middle.y + (target[1] + 0.5) * SCALE]
      : await until(() => this.read(middleOf, target), target);
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** Each step is a target to move to, "down", "up" or "pause". */
  async mouse(steps, button = 0) {
    const named = {
      down: { type: 'pointerDown', button },
      up: { type: 'pointerUp', button },
      pause: { type: 'pause', duration: DOUBLE_PRESS.ms },
    };
    const actions = [];
    for (const step of steps) {
      actions.push(
        named[step] ?? { type: 'pointerMove', duration: 0, ...(await this.point(step)) },
      );
    }
    await this.driver.act({
      type: 'pointer',
      id: 'mouse',
      parameters: { pointerType: 'mouse' },
      actions,
    });
  }

  click(target) {
    return this.mouse([target, 'down', 'up']);
  }

  drag(from, to, button) {
    return this.mouse([from, 'down', to, 'up'], button);
  }

  /** Each is a key, or several joined by `+`. */
  keys(...chords) {
    const actions = chords.flatMap((chord) => {
      const values = chord.split('+').map((key) => KEYS[key] ?? key);
      return [
        ...values.map((value) => ({ type: 'keyDown', value })),
        ...values.reverse().map((value) => ({ type: 'keyUp', value })),
      ];
    });
    return this.driver.act({ type: 'key', id: 'keyboard', actions });
  }

  async sees(cell, color) {
    const colorAt = ({ x, y }) => {
      const context = document.createElement('canvas').getContext('2d');
      context.drawImage(document.querySelector('#cells'), -x, -y);
      return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    };
    const point = await this.point(cell);
    const read = async () => `#${Buffer.from(await this.read(colorAt, point)).toString('hex')}`;
    await settles(read, THEMES.light.colors[color]);
  }
}

const SCENES = {
  async 'one can click, draw, step and zoom'(you, stage) {
    await you.click([0, 0]);
    await stage.holds([[0, 0]]);
    await you.sees([0, 0], stage.admin.cells.get('0,0'));
    await you.keys('d');
    await you.drag([2, 0], [1, 0]);
    await stage.holds(shape('ooo'));
    await you.keys(' ');
    await stage.holds(shape('o o o', 1, -1));

    const wheel = { type: 'scroll', ...(await you.point([0, 0])), deltaX: 0, deltaY: -120 };
    await you.driver.act({ type: 'wheel', id: 'wheel', actions: [wheel] });
    await you.shows('#zoom', /28×/);
    await until(async () => (await you.read(() => location.hash)).endsWith('zoom=28'));
    // Small cells are painted in another way.
    await stage.put(shape('ooooo ooooo ooooo ooooo ooooo', 98, 98));
    await you.read(() => void (location.hash = 'x=100&y=100&zoom=4'));
    await you.sees([-0.5, -0.5], 15);
  },

  async 'one press copies a selection, which turns in place and is pasted'(you, stage) {
    await stage.put(shape(GLIDER));
    await you.keys('s');
    await you.drag([0, 0], [2, 2]);
    await you.shows('#held', /3 × 3, 5 cells/);
    await you.click('[data-command=copy]');
    await you.shows('#notices', /Copied as RLE/);
    await you.keys('y');
    await stage.holds(shape('ooo ..o .o'));
    await you.keys('Control+z');
    await you.mouse([[7, 1]]);
    await you.keys('Control+v');
    await you.shows('#held', /Pasted pattern/);
    await you.mouse(['down', 'up', 'down', 'up']);
    await stage.holds(shape('.o.....o ..o.....o ooo...ooo'));
    await you.keys('Control+z');
    await stage.holds(shape(GLIDER));
  },

  async 'one press copies cells that have to come from the server'(you, stage) {
    await stage.put(shape(GLIDER));
    await you.keys('s');
    await you.drag([0, 0], [2, 2]);
    await you.read(() => void (location.hash = 'x=5000&y=0&zoom=20'));
    await stage.put([[5000, 0]]);
    await you.sees([0, 0], 15);
    await you.click('[data-command=copy]');
    await you.shows('#notices', /Copied as RLE/);
    await you.keys('Control+v');
    await you.shows('#held', /Pasted pattern/);
    await you.keys('Enter');
    await you.shows('#population', /^11$/);
  },

  async 'the sandbox and the shared board each paint on after changing places'(you, stage) {
    await stage.put([[0, 0]]);
    await you.keys('e');
    await you.shows('#board-title', /sandbox/);
    await you.sees([0, 0], 15);
    await stage.put([[3, 0]]);
    await you.click('#corner');
    await stage.put([[5, 0]]);
    await you.sees([5, 0], 15);
  },

  async 'a draft is built from the library, placed and undone'(you, stage) {
    await you.mouse([[1, 2]]);
    await you.keys('b', 'l', ...'glider', 'Enter');
    await you.shows('#held', /^Glider$/);
    await you.keys('Up');
    await you.mouse(['[data-command=place]', 'down', 'up']);
    await you.shows('#held', /^5 cells$/);
    assert.deepEqual(stage.admin.live, []);
    await you.mouse(['[data-command=place]', 'pause', 'down', 'up', 'down', 'up']);
    await stage.holds(shape(GLIDER));
    await you.keys('Control+z');
    await stage.holds([]);
  },

  async 'the middle button pans, and pastes nothing'(you) {
    await you.keys('g', ...'3o', 'Control+a', 'Escape');
    await you.drag([0, 0], [-5, 0], 1);
    await you.mouse([[3, 3], 'down', 'up'], 1);
    await until(async () => (await you.read(() => location.hash)).startsWith('#x=5&'));
    // The server answers in order, so a paste would have had its answer by now.
    await you.click([0, 0]);
    await you.shows('#population', /^1$/);
    assert.deepEqual(
      await you.read(() => [
        document.querySelector('#context').hidden,
        document.querySelector('#notices').textContent,
      ]),
      [true, ''],
    );
  },

  async 'a new game asks first, Back closes a panel, and nothing overlaps'(you, stage) {
    await stage.put(shape(GLIDER));
    await you.keys('s');
    await you.drag([0, 0], [2, 2]);
    await you.click('[data-command=newGame]');
    await you.shows('#title', /New game/);
    assert.deepEqual(await you.read(findFaults), []);
    await you.click('.choices button');
    await you.shows('#question', /1 other player/);
    await you.mouse(['#agree', 'pause', 'down', 'up']);
    await stage.holds([]);
    await you.shows('#content', /^$/);

    await you.keys('p');
    await you.shows('#title', /People/);
    assert.deepEqual(await you.read(findFaults), []);
    await you.read(() => history.back());
    await you.shows('#content', /^$/);
  },

  async 'a hexagonal rule has offset rows, and a click lands on its hexagon'(you, stage) {
    await stage.admin.request('clear', { rule: '34/2/3H:K20*,20' });
    await you.shows('#rule', /3H/);
    // Where the middle of the hexagon at -2,3 is, in square cells.
    const place = [-1.5 - 3.5 / 2 - 0.5, 3.5 * Math.sqrt(0.75) - 0.5];
    await stage.put([[-2, 3]]);
    await you.sees(place, 15);
    await you.click(place);
    await stage.holds([]);
  },

  async 'the page comes back by itself after an outage'(you, stage) {
    await you.read(() => {
      const { fetch } = window;
      window.probes = 0;
      window.fetch = (...args) => fetch(...args).finally(() => window.probes++);
    });
    await stage.server.kill();
    await until(() => you.read(() => window.probes > 0));
    await stage.server.start();
    await stage.attend();
    await stage.put([[0, 0]]);
    await you.sees([0, 0], 15);
  },
};

const chosen = new RegExp(process.env.SCENE ?? '');

for (const [engine, launch] of Object.entries({ Firefox: launchFirefox, WebKit: launchWebKit })) {
  const scenes = Object.entries(SCENES).filter(([name]) => chosen.test(`${engine} ${name}`));
  test(`in ${engine}`, { skip: scenes.length === 0 }, async (suite) => {
    const driver = await launch(suite);
    for (const [name, play] of scenes) {
      await suite.test(name, { skip: driver.cannotPlay?.test(name) }, async () => {
        const stage = new Stage();
        await stage.open([]);
        try {
          const you = new Person(driver);
          await you.open(stage.server.port, stage.server.token);
          await play(you, stage);
          assert.deepEqual(await you.read(() => window.errors), []);
        } finally {
          await driver.navigate('about:blank');
          await stage.close();
        }
      });
    }
  });
}
