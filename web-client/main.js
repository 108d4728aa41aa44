// The page's entry point: opens the board that the page was served with.
import { Scope } from './model/scope.js';
import { openBoard } from './page.js';

openBoard(new Scope(), new URL('.', location.href));
