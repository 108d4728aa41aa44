// A stroke paints or erases, as its first cell decides, and is sent whole on release.
import { contains, line, WORLD } from '../model/geometry.js';

const MAX_STROKE_CELLS = 20000;

/** @type {(app: App, start: Point) => Gesture} */
export function startDraw(app, start) {
  const { camera, editor, board, game, edits } = app;
  if (camera.level > 0) return { move() {}, cancel() {}, end: () => app.noticed.emit({ text: 'Zoom in to draw.' }) };

  let last = camera.cellAt(start);
  const seen = new Set();
  /** @type {Cell[]} */
  const cells = [];
  const stroke = editor.seesAlive(last, board) ? { dead: cells } : { alive: cells };

  /** @type {Gesture} */
  const gesture = {
    move(point) {
      const next = camera.cellAt(point);
      for (const cell of camera.level ? [] : line(last, next)) {
        const fits = cells.length < MAX_STROKE_CELLS && contains(game.grid ?? WORLD, cell[0], cell[1]);
        if (fits && !seen.has(`${cell}`)) cells.push(cell);
        seen.add(`${cell}`);
      }
      last = next;
      editor.set({ stroke });
    },
    end() {
      gesture.cancel();
      if (cells.length) app.attempt(() => edits.draw(stroke));
    },
    cancel: () => editor.set({ stroke: null }),
  };
  gesture.move(start);
  return gesture;
}
