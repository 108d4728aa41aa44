// Times identify and the census, and prints a Markdown table.
import { median, printHead, printRow } from '../table.js';
import { analyze } from './analyze.js';

const SEEDS = [1, 2, 3, 4, 5];
const GOSPER_GUN =
  '24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!';

/** @param {string} rle */
const identify = (rle) => () => analyze(['identify', '-'], `x = 0, y = 0\n${rle}`);
/** @param {string} task @param {number} side @param {number} generations */
const soup =
  (task, side, generations, rule = 'B3/S23') =>
  (/** @type {number} */ seed) =>
    analyze([task, side, seed, generations, rule]);

const WORKLOADS = {
  'Identify a glider': identify('bo$2bo$3o!'),
  'Identify the Gosper gun': identify(GOSPER_GUN),
  'Identify the R-pentomino': identify('b2o$2o$bo!'),
  'Identify the acorn': identify('bo$3bo$2o2b3o!'),
  'Census of a 1024 x 1024 soup, settled (generation 40,000)': soup('census', 1024, 40000),
  'The same on a torus': soup('census', 1024, 40000, 'B3/S23:T1024,1024'),
  'The same, still busy (generation 500)': soup('census', 1024, 500),
  'The same, with `settle` from generation 0': soup('settle', 1024, 0),
  'Identify an explosion in Seeds, until the budget ends': soup('identify', 16, 0, 'B2/S'),
};

printHead('Work', 'Median', 'Slowest', 'Settled');
for (const [name, run] of Object.entries(WORKLOADS)) {
  const results = SEEDS.map(run);
  const failed = results.find((result) => result.error);
  if (failed) throw new Error(`${name}: ${failed.error}`);
  const ms = results.map((result) => result.seconds * 1000);
  const settled = results.filter((result) => result.settled).length;
  printRow(
    name,
    ...[median(ms), Math.max(...ms)].map((time) => `${Number(time.toPrecision(2))} ms`),
    'settled' in results[0] ? `${settled} of ${results.length}` : '',
  );
}
