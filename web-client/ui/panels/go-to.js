// The panel that goes to typed coordinates.
import { UserError } from '../../model/errors.js';
import { MAX_COORDINATE } from '../../model/geometry.js';
import { field } from '../dom.js';

/** @type {(text: string) => Point} */
function parseCoordinates(text) {
  const words = text.trim().split(/[\s,;]+/);
  const numbers = words.map(Number);
  if (numbers.length !== 2 || !numbers.every((each) => Math.abs(each) <= MAX_COORDINATE)) {
    throw new UserError('out_of_range', 'Give two numbers, x and y, within ±1,000,000,000,000.');
  }
  const [x, y] = numbers.map(Math.floor);
  return { x, y };
}

/** @type {(deps: Deps<'camera'>) => Panel} */
export const goToPanel = ({ camera }) => ({
  title: 'Go to',
  className: 'left low',
  build(ui) {
    const input = field('Coordinates', { placeholder: 'x, y', className: 'autofocus' });
    function go() {
      const { x, y } = parseCoordinates(input.value);
      camera.moveTo({ x: x + 0.5, y: y + 0.5 });
      ui.close();
    }
    return [ui.form('Go', go, input)];
  },
});
