// How one board is being looked at. Its session reads this to decide what to ask the server for.
import { Camera } from './camera.js';
import { Signal } from './signal.js';

export class Viewer {
  camera = new Camera();

  /** Whether the camera's first pose has been chosen. No frames are asked for until then. */
  positioned = false;

  /** Whether the board is out of sight, as in a background tab. */
  hidden = false;

  /** Whether they see the other players, and take a seat among them. */
  seated = true;

  /** Whether something on screen shows the overview, which then has to be kept fresh. */
  needsOverview = false;

  /** @type {Point | null} the cell at which others see this player's cursor */
  cursor = null;

  /** A field above was set. The camera has its own signals. */
  changed = new Signal();

  /** @param {Partial<Omit<Viewer, 'camera' | 'changed' | 'set'>>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.changed.emit();
  }
}
