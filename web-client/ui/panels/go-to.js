// The panel that goes to typed coordinates.
import { parseCoordinates } from '../../model/coordinates.js';
import { field } from '../dom.js';

/** @type {(deps: Deps<'camera' | 'editor'>) => Panel} */
export const goToPanel = ({ camera, editor }) => ({
  title: 'Go to',
  column: 'left',
  className: 'low',
  build(ui) {
    const input = field('Coordinates', { placeholder: 'x, y', className: 'autofocus' });
    function go() {
      const cell = parseCoordinates(input.value);
      ui.close();
      camera.moveTo({ x: cell.x + 0.5, y: cell.y + 0.5 });
      editor.setCaret(cell);
    }
    return [ui.form('Go', go, input)];
  },
});
