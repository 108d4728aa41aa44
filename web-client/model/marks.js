// Outlines on the board that only this player sees: a named object, a census row's, or a hint's.
import { Signal } from './signal.js';

export class Marks {
  /** @type {Rect[]} */
  areas = [];

  /** It is written above the first area. */
  label = '';

  /** Whether the areas are counted from the ghost's corner, and so go where it goes. */
  onGhost = false;

  changed = new Signal();

  /** @type {(areas: Rect[], options?: {label?: string, onGhost?: boolean}) => void} */
  show(areas, { label = '', onGhost = false } = {}) {
    Object.assign(this, { areas, label, onGhost });
    this.changed.emit();
  }

  clear() {
    this.show([]);
  }
}
