// A drag selects a rectangle, or moves the selection that it starts in.
import { between, contains } from '../model/geometry.js';

/** @type {(app: App, start: Point) => Gesture} */
export function startSelect(app, start) {
  const { camera, editor, edits, game } = app;
  const first = camera.cellAt(start);
  const before = editor.selection;
  const moving = before && game.may('editor') && contains(before, first.x, first.y);
  return {
    move(point) {
      const cell = camera.cellAt(point);
      const offset = { dx: cell.x - first.x, dy: cell.y - first.y };
      if (!offset.dx && !offset.dy && editor.selection === before) return;
      editor.set({ selection: moving ? { ...before, ...offset } : { ...between(first, cell), dx: 0, dy: 0 } });
    },
    end() {
      if (moving) app.attempt(() => edits.moveSelection());
      else if (editor.selection === before) editor.set({ selection: null });
    },
    cancel: () => editor.set({ selection: before }),
  };
}
