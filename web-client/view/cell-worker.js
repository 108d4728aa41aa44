// A worker that decodes frames and paints the lower canvas, so that a busy board leaves the page
// free for the player. It answers each frame with its pixels, for the page's own copy.
import { Board } from '../model/board.js';
import { Camera } from '../model/camera.js';
import { Scope } from '../model/scope.js';
import { repaintScheduler } from './animation.js';
import { Bitmap } from './bitmap.js';
import { drawCells } from './cells.js';
import { contextOf, Painter } from './painter.js';

const board = new Board();
const bitmap = new Bitmap(board);
const camera = new Camera();

/** A picture of the past, which is painted instead while `showsPast`. */
const past = new Board();
const pastBitmap = new Bitmap(past);
let showsPast = false;

/** @type {CanvasRenderingContext2D | undefined} */
let context;

/** @type {CellScene | undefined} */
let scene;
let paintedVersion = 0;

const schedule = repaintScheduler(new Scope(), () => {
  if (!context || !scene) return;
  const { canvas } = context;
  Object.assign(camera, scene.camera);
  const width = Math.round(camera.width * camera.ratio);
  const height = Math.round(camera.height * camera.ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const painter = new Painter(context, camera, scene.theme, scene.states);
  if (showsPast) drawCells(painter, pastBitmap, past, scene);
  else drawCells(painter, bitmap, board, scene);
  paintedVersion = board.version;
});

/** @param {MessageEvent<CellMessage>} event */
self.onmessage = ({ data }) => {
  if ('canvas' in data) {
    context = contextOf(data.canvas);
  } else if ('scene' in data) {
    ({ scene } = data);
    schedule();
  } else if ('picture' in data) {
    const { level = 0, view, chunks = [] } = data.picture ?? {};
    past.apply({ type: 'snapshot', level, view: view ?? { x: 0, y: 0, w: 0, h: 0 }, chunks });
    showsPast = data.picture !== null;
    schedule();
  } else {
    const shared = board.applyAndShare(data.frame);
    self.postMessage(shared, { transfer: [shared.buffer] });
    if (data.repaint && !showsPast && board.version !== paintedVersion) schedule();
  }
};
