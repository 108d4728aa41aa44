// The history's logic that needs no server: the timeline, the tally of edits, and the wording.
import assert from 'node:assert/strict';
import test from 'node:test';

import { AreaEdits } from '../../../web-client/model/area-edits.js';
import { Timeline } from '../../../web-client/model/timeline.js';
import {
  describeReplaced,
  describeReplacement,
  describeSave,
} from '../../../web-client/session/history-wording.js';

/** It has a mark at each of these generations, with seqs from 2 on. */
function timelineOf(generation, ...generations) {
  const marks = generations.map((at, i) => ({ seq: i + 2, generation: at, edits: 1 }));
  return new Timeline({ oldest_generation: 0, oldest_seq: 1, generation, marks });
}

function draggedMoments(timeline) {
  const moments = Array.from({ length: 301 }, (_, pixel) => timeline.nearest(pixel / 300).moment);
  return [...new Set(moments.map(JSON.stringify))].map((text) => JSON.parse(text));
}

function keyedMoments(timeline) {
  const stops = [timeline.present];
  while (stops[0].at > 0) stops.unshift(timeline.nextMoment(stops[0], -1));
  return stops.map(({ moment }) => moment);
}

for (const [name, timeline, moments] of [
  ['a stopped board', timelineOf(0, 0, 0, 0), [{ seq: 1 }, { seq: 2 }, { seq: 3 }, null]],
  ['a game with no edits', timelineOf(3), [{ seq: 1 }, { generation: 1 }, { generation: 2 }, null]],
  [
    'edits among generations',
    timelineOf(4, 0, 2, 2),
    [{ seq: 1 }, { seq: 2 }, { generation: 1 }, { seq: 3 }, { seq: 4 }, { generation: 3 }, null],
  ],
]) {
  test(`a drag and the keys both reach every moment of ${name}, in order`, () => {
    assert.deepEqual(draggedMoments(timeline), moments);
    assert.deepEqual(keyedMoments(timeline), moments);
  });
}

test('a new game has only its present', () => {
  assert.deepEqual(draggedMoments(timelineOf(0)), [null]);
});

test('an edit can be picked out of a trillion generations, and a key still moves by one', () => {
  const timeline = timelineOf(1e12, 5e11, 5e11 + 1);
  const seqs = draggedMoments(timeline).flatMap((moment) => moment?.seq ?? []);
  assert.deepEqual(seqs, [1, 2, 3]);
  assert.deepEqual(timeline.nextMoment(timeline.present, -1).moment, { generation: 1e12 - 1 });
});

test('a chosen moment stays chosen as the board runs on, and moves left', () => {
  const [earlier, later] = [timelineOf(100, 10, 100), timelineOf(200, 10, 100)];
  for (const chosen of [earlier.nearest(0.5), earlier.stops[1]]) {
    const { at, moment } = later.relocate(chosen);
    assert.ok(at < chosen.at);
    assert.deepEqual([moment, later.nearest(at).moment], [chosen.moment, chosen.moment]);
  }
});

test('the news names whose edits were set aside, the reader’s first', () => {
  const author = (id, name, edits) => ({ id, name, edits });
  const news = (you, dropped, ...authors) =>
    describeReplaced(
      { kind: 'rewind', player: 1, name: 'Ada', generation: 1190, dropped, authors },
      you,
    );
  const [bob, cy] = [author(2, 'Bob', 3), author(3, 'Cy', 1)];
  assert.equal(news(1, 0), 'You rewound to generation 1,190.');
  assert.equal(news(9, 3, bob), 'Ada rewound to generation 1,190, setting aside 3 edits by Bob.');
  assert.match(news(2, 3, bob), /aside 3 edits of yours\.$/);
  assert.match(news(3, 4, bob, cy), /aside 1 edit of yours and 3 by Bob\.$/);
  assert.match(news(9, 50, bob, cy), /aside 50 edits by Bob, Cy and others\.$/);
});

test('a save and a new game name their rule and grid, and a huge population is short', () => {
  const save = { generation: 7, population: 2 ** 44, rule: '/2/3', time_ms: 0 };
  assert.match(describeSave(save).detail, /^Generation 7, 17.6T cells, Brian’s Brain\n/);
  const { text } = describeReplacement('clear', { rule: 'B3/S23:T80,50' }, 1);
  assert.match(text, /a new game of Life on a torus of 80 × 50\./);
});

test('an area’s edits add up over several answers, and with those from outside', () => {
  const found = new AreaEdits();
  for (const seq of [5, 8]) {
    found.add({ edits: [{ seq }], players: [{ id: 1, name: 'a', edits: 1, first_seq: seq }] });
  }
  assert.equal(found.next, 9);
  found.causes = [
    { seq: 6, player: 2, name: 'b' },
    { seq: 3, player: 1, name: 'a' },
  ];
  assert.deepEqual(found.players, [
    { id: 1, name: 'a', inside: 2, outside: 1, since: 3 },
    { id: 2, name: 'b', inside: 0, outside: 1, since: 6 },
  ]);
});
