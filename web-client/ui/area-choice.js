// The part of the board that a panel acts on: the selection if there is one, or else the view.
import { formatRect } from '../model/format.js';
import { rectOf } from '../model/geometry.js';
import { h, setText } from './dom.js';

/** @type {(deps: Deps<'camera' | 'editor'>) => Rect} */
export const chosenArea = ({ camera, editor }) => rectOf(editor.area ?? camera.view);

/** @param {Editor} editor */
export const nameOfChosen = (editor) => (editor.area ? 'the selection' : 'the view');

/**
 * A line that says which it is, and goes on saying so.
 * @type {(ui: PanelContext, lead: string, deps: Deps<'camera' | 'editor'>) => HTMLElement}
 */
export function chosenAreaNote(ui, lead, { camera, editor }) {
  const note = h('small', 'area');
  ui.watch([camera.changed, editor.changed], () => {
    setText(note, `${lead} ${nameOfChosen(editor)}: ${formatRect(chosenArea({ camera, editor }))}`);
  });
  return note;
}
