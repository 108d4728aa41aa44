// Reading GIFs with a decoder that shares nothing with the server's encoder.
import assert from 'node:assert/strict';

import omggif from 'omggif';

import { THEMES } from '../../web-client/model/themes.js';

const { paper, colors } = THEMES.dark;

/** The GIF's `frames` are RGBA, each as a viewer shows it over those before. */
export function readGif(bytes) {
  const reader = new omggif.GifReader(bytes);
  const screen = Buffer.alloc(reader.width * reader.height * 4);
  const numbers = [...Array(reader.numFrames()).keys()];
  return {
    width: reader.width,
    height: reader.height,
    loops: reader.loopCount(),
    delaysMs: numbers.map((i) => reader.frameInfo(i).delay * 10),
    frames: numbers.map((i) => {
      assert.equal(reader.frameInfo(i).disposal, 1);
      reader.decodeAndBlitFrameRGBA(i, screen);
      return Buffer.from(screen);
    }),
  };
}

/**
 * What each frame shows of `area`, which is in cells or, zoomed out, in squares: `[x, y, color]`
 * in reading order. A colour is a player's number, or "#rrggbb" if it is none of the page's.
 */
export function cellsOfGif({ width, height, frames }, area) {
  const zoom = width / area.w;
  assert.ok(Number.isInteger(zoom) && height === zoom * area.h, `it is ${width}x${height}`);
  return frames.map((pixels) => {
    const cells = [];
    for (let i = 0; i < area.w * area.h; i++) {
      const [x, y] = [i % area.w, Math.floor(i / area.w)];
      const at = 4 * zoom * (y * width + x);
      const rgb = `#${pixels.toString('hex', at, at + 3)}`;
      if (rgb !== paper)
        cells.push([area.x + x, area.y + y, colors.includes(rgb) ? colors.indexOf(rgb) : rgb]);
    }
    return cells;
  });
}
