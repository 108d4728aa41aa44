// Downloads the board or a part of it, and the panel that chooses the format.
import { download } from '../../input/download.js';
import { hasCode } from '../../model/errors.js';
import { h } from '../dom.js';

/**
 * @typedef {{label: string, about: string, extension: string, hasStates?: boolean}} Format
 * @type {Record<PatternFormat, Format>}
 */
const FORMATS = {
  rle: { label: 'RLE', about: 'What every Life program reads.', extension: 'rle', hasStates: true },
  mc: {
    label: 'Macrocell',
    about: 'Golly’s format for huge patterns.',
    extension: 'mc',
    hasStates: true,
  },
  cells: { label: 'Plain text', about: 'A picture in dots and Os.', extension: 'cells' },
  life106: { label: 'Life 1.06', about: 'A list of coordinates.', extension: 'lif' },
};

/** @typedef {Deps<'session' | 'notifier'>} PanelDeps */

/**
 * Runs something that needs a list of an area's cells, and offers a macrocell file if they are too
 * many for that.
 * @type {(area: Rect | null, action: () => Promise<unknown>, deps: PanelDeps) => Promise<void>}
 */
export async function orAsMacrocell(area, action, deps) {
  try {
    await action();
  } catch (error) {
    if (!hasCode(error, 'too_large')) throw error;
    const offer = { label: 'Download as macrocell', run: () => downloadAs('mc', area, deps) };
    deps.notifier.info('That is too large to write out cell by cell.', offer);
  }
}

/** @type {(format: PatternFormat, area: Rect | null, deps: PanelDeps) => Promise<void>} */
export function downloadAs(format, area, deps) {
  async function save() {
    const { pattern } = await deps.session.request('export', { ...area, format });
    download(`${area ? 'selection' : 'board'}.${FORMATS[format].extension}`, pattern);
  }
  return format === 'mc' ? save() : orAsMacrocell(area, save, deps);
}

/** @type {(deps: PanelDeps) => Panel} */
export const downloadPanel = (deps) => ({
  title: 'Download as…',
  role: 'viewer',
  build: (ui) =>
    /** @type {PatternFormat[]} */ (Object.keys(FORMATS))
      .filter((format) => FORMATS[format].hasStates || deps.session.game.states === 2)
      .map((format) => {
        const { label, about } = FORMATS[format];
        const choice = ui.button('', () => downloadAs(format, null, deps), 'pattern');
        choice.append(h('span', '', label, h('small', '', about)));
        return choice;
      }),
});
