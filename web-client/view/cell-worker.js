// A worker that decodes frames and paints the lower canvas, so that a busy board leaves the page
// free for the player. It answers each frame with its lit pixels, for the page's own copy.
import { Board } from '../model/board.js';
import { Camera } from '../model/camera.js';
import { Scope } from '../model/scope.js';
import { repaintScheduler } from './animation.js';
import { Bitmap } from './bitmap.js';
import { drawCells } from './cells.js';
import { Painter } from './painter.js';

const board = new Board();
const bitmap = new Bitmap(board);
const camera = new Camera();

/** @type {OffscreenCanvas | undefined} */
let canvas;

/** @type {CellScene | undefined} */
let scene;
let paintedVersion = 0;

const schedule = repaintScheduler(new Scope(), () => {
  if (!canvas || !scene) return;
  Object.assign(camera, scene.camera);
  const width = Math.round(camera.width * camera.ratio);
  const height = Math.round(camera.height * camera.ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  drawCells(new Painter(canvas, camera, scene.theme), bitmap, board, scene);
  paintedVersion = board.version;
});

/** @param {MessageEvent<CellMessage>} event */
self.onmessage = ({ data }) => {
  if ('canvas' in data) {
    ({ canvas } = data);
  } else if ('scene' in data) {
    ({ scene } = data);
    schedule();
  } else {
    const lit = board.applyAndShare(data.frame);
    self.postMessage(lit, { transfer: [lit.buffer] });
    if (data.repaint && board.version !== paintedVersion) schedule();
  }
};
