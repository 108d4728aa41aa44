// The rest of the page's scenes.
import { playScenes } from './play.js';

import './scenes/in-hand.js';
import './scenes/accidents.js';
import './scenes/patterns.js';
import './scenes/touch.js';
import './scenes/connection.js';
import './scenes/identity.js';
import './scenes/wording.js';
import './scenes/finding.js';
import './scenes/moderating.js';
import './scenes/history.js';
import './scenes/boards.js';
import './scenes/leaping.js';
import './scenes/rules.js';
import './scenes/workshop.js';
import './scenes/public.js';
import './scenes/layout.js';

playScenes('the page');
