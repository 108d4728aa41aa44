// The page's main scenes.
import { playScenes } from './play.js';

import './scenes/seeing.js';
import './scenes/editing.js';
import './scenes/together.js';
import './scenes/operating.js';

playScenes('the page’s basics');
