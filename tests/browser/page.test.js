// Runs the scenes of the files below in one Chromium, since starting it costs more than most of them.
import test from 'node:test';

import { launchChromium } from './chromium.js';
import { scenes, Stage } from './scene.js';
import { Tabs } from './tabs.js';

import './scenes/seeing.js';
import './scenes/editing.js';
import './scenes/in-hand.js';
import './scenes/accidents.js';
import './scenes/patterns.js';
import './scenes/touch.js';
import './scenes/together.js';
import './scenes/connection.js';
import './scenes/identity.js';
import './scenes/wording.js';
import './scenes/finding.js';
import './scenes/operating.js';
import './scenes/moderating.js';
import './scenes/history.js';
import './scenes/boards.js';
import './scenes/leaping.js';
import './scenes/rules.js';
import './scenes/workshop.js';
import './scenes/public.js';
import './scenes/layout.js';

/** SCENE in the environment picks those whose names match it. */
const chosen = new RegExp(process.env.SCENE ?? '');

test('the page', async (suite) => {
  const browser = await launchChromium();
  const tabs = new Tabs(browser);
  suite.after(() => browser.close());
  for (const { name, play, args } of scenes.filter((each) => chosen.test(each.name))) {
    await suite.test(name, async () => {
      const stage = new Stage(tabs);
      try {
        await stage.open(args);
        await play(stage);
      } finally {
        await stage.close();
      }
    });
  }
});
