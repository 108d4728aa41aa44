// A worker that decodes frames and paints the lower canvas, so that a busy board leaves the page
// free for the player. It answers each frame with its lit pixels, for the page's own copy.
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
  drawCells(new Painter(context, camera, scene.theme), bitmap, board, scene);
  paintedVersion = board.version;
});

/** @param {MessageEvent<CellMessage>} event */
self.onmessage = ({ data }) => {
  if ('canvas' in data) {
    context = contextOf(data.canvas);
  } else if ('scene' in data) {
    ({ scene } = data);
    schedule();
  } else {
    const lit = board.applyAndShare(data.frame);
    self.postMessage(lit, { transfer: [lit.buffer] });
    if (data.repaint && board.version !== paintedVersion) schedule();
  }
};
