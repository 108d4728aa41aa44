// The parts of the page, and the few acts that several of them share.
import { Board } from './model/board.js';
import { Camera } from './model/camera.js';
import { Editor } from './model/editor.js';
import { Game } from './model/game.js';
import { covers, union } from './model/geometry.js';
import { People } from './model/people.js';
import { Signal } from './model/signal.js';
import { Edits } from './net/edits.js';
import { Session } from './net/session.js';
import { Refusal, Socket } from './net/socket.js';
import { createCommands } from './ui/commands.js';
import { Panels } from './ui/panels.js';
import { Settings } from './ui/settings.js';

const MAX_FIT_SCALE = 20;
const MIN_LANDING_SCALE = 3;
const LANDING_SCALE = 8;

export class App {
  board = new Board();
  camera = new Camera();
  editor = new Editor();
  game = new Game();
  people = new People();
  settings = new Settings();
  socket = new Socket(new URL('ws', location.href).href.replace(/^http/, 'ws'));

  /** @type {Signal<Notice>} */
  noticed = new Signal();

  /** @type {Signal<Message>} */
  framed = new Signal();

  /** @type {Signal<{cell: Point, generation: number}>} a click brought a cell to life */
  sown = new Signal();
  edited = new Signal();
  cancelled = new Signal();

  edits = new Edits(this);
  panels = new Panels(this);
  session = new Session(this);
  commands = createCommands(this);

  /** Whether the first view has been chosen. */
  landed = false;

  /** @param {() => unknown} act whose refusal the player should hear of */
  async attempt(act) {
    try {
      await act();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const text = error.message.replace(/^./, (first) => first.toUpperCase());
      this.noticed.emit({ text, error: error.code !== 'cancelled' });
    }
  }

  /** @type {(command: Command, key?: string) => void} */
  perform(command, key = '') {
    if (!this.needs(command.role ?? 'none')) this.attempt(() => command.run(key));
  }

  /** @type {(role: Role) => boolean} whether the player lacks it; if so, they are told */
  needs(role) {
    if (this.game.may(role)) return false;
    this.noticed.emit({ text: `Only ${role}s can do that.`, action: this.commands.signIn });
    return true;
  }

  /** @type {(type: string, fields: object) => Promise<void>} a request that first saves the board */
  async replaceGame(type, fields) {
    const { saved } = await this.socket.request(type, fields);
    if (!saved) return;
    const action = { label: 'Restore', run: () => this.replaceGame('restore', { name: saved }) };
    const text = `The board as it was is saved as “${saved}”.`;
    this.noticed.emit({ text, action: this.game.may('admin') ? action : undefined });
  }

  /** @type {(pattern: {name: string, cells: Cell[], rule?: string}, at?: Point) => void} */
  hold(pattern, at) {
    const { camera, editor } = this;
    editor.hold(pattern, at ?? editor.hover ?? camera.cellAt(camera.middle));
    this.panels.close();
    const pose = editor.ghost && camera.framing(editor.ghost, 0.7);
    if (pose && pose.scale < camera.scale)
      camera.moveTo({ ...pose, scale: camera.crisp(pose.scale) }, true);
  }

  async survey() {
    const overview = /** @type {Overview} */ (await this.socket.request('overview'));
    this.game.overview = overview;
    this.game.surveyed.emit();
    return overview;
  }

  /** @type {(overview: Overview) => Pose} shows all live cells, and a small grid's edges */
  #wholePose({ bounds }) {
    const { camera, game } = this;
    const small =
      game.grid && covers({ x: -256, y: -256, w: 512, h: 512 }, game.grid) ? game.grid : null;
    const all = bounds ?? small ?? { x: 0, y: 0, w: 1, h: 1 };
    const pose = camera.framing(union(all, small ?? all), 0.8);
    const scale = Math.min(pose.scale, MAX_FIT_SCALE);
    return { ...pose, scale: scale > 3 ? camera.crisp(scale) : scale };
  }

  async fit() {
    this.camera.moveTo(this.#wholePose(await this.survey()), true);
  }

  /** A newcomer sees the whole board if its cells can be made out, and otherwise its busiest part. */
  async land() {
    const overview = await this.survey();
    const whole = this.#wholePose(overview);
    if (this.landed) return;
    this.landed = true;
    const { busiest } = overview;
    this.camera.moveTo(
      whole.scale < MIN_LANDING_SCALE && busiest ? { ...busiest, scale: LANDING_SCALE } : whole,
    );
  }
}
