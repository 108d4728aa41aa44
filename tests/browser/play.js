// Plays scenes in one Chromium, since starting it costs more than most of them.
import test from 'node:test';

import { launchChromium } from './chromium.js';
import { scenes, Stage } from './scene.js';
import { Tabs } from './tabs.js';

/** SCENE in the environment picks those whose names match it. */
const chosen = new RegExp(process.env.SCENE ?? '');

/** Makes a test of the scenes that have been imported. */
export const playScenes = (title) =>
  test(title, async (suite) => {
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
