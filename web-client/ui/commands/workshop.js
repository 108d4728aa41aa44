// The commands of the workshop: the sandbox, aiming, and asking what something is.
import { showArea } from '../../input/navigation.js';
import { seedFor } from '../../model/seeds.js';
import { GUIDE_SEED } from '../../session/guide.js';
import { bringBackPanel } from '../panels/bring-back.js';
import { identifyPanel } from '../panels/identify.js';

const REPLACED_TEXT = 'This sandbox has taken the place of your last, which is still in the menu.';

/** @type {(deps: Deps<'aim'>) => Commands} */
export function aimingCommands({ aim }) {
  /** @type {(label: string, keys: string[], generations: number) => Command} */
  const shift = (label, keys, generations) => ({
    label,
    keys,
    repeats: true,
    when: () => aim.shifts,
    run: () => aim.shift(generations),
  });

  return {
    aim: {
      label: 'Aim',
      keys: ['Q'],
      when: () => aim.applies,
      pressed: () => aim.on,
      run: () => aim.toggle(),
    },
    aimReach: {
      label: 'Aim further',
      keys: ['K'],
      repeats: true,
      when: () => aim.active,
      run: () => aim.cycleReach(),
    },
    aimEarlier: shift('Land earlier', ['9', '('], -1),
    aimLater: shift('Land later', ['0', ')'], 1),
  };
}

/**
 * @param {Deps<'game' | 'camera' | 'editor' | 'marks' | 'inspector' | 'panels' | 'aim'>} deps
 * @returns {Commands}
 */
export function identifyCommands(deps) {
  const { editor, inspector, panels, aim } = deps;
  const panel = identifyPanel(deps);

  /** @type {(label: string, key: string, question: typeof inspector.question) => Command} */
  const asking = (label, key, question) => ({
    label,
    keys: [key],
    role: 'viewer',
    needsPresent: true,
    run() {
      if (panels.current === panel && inspector.question === question) return panels.close();
      inspector.question = question;
      return panels.open(panel);
    },
  });

  const identify = asking('Identify', 'I', 'identify');
  const isHolding = () => Boolean(editor.ghost ?? editor.selection) || editor.draft.size > 0;
  return {
    identify: { ...identify, pressed: () => panels.current === panel },
    identifyHeld: { ...identify, keys: undefined, when: isHolding, shown: () => !aim.active },
    census: asking('Census', 'U', 'census'),
  };
}

/**
 * Those that lead into a sandbox.
 * @param {Deps<'game' | 'camera' | 'editor' | 'workshop' | 'notifier'>} deps
 * @returns {Commands}
 */
export function enteringCommands({ game, camera, editor, workshop, notifier }) {
  const previous = { label: 'Previous sandbox', run: () => workshop.reopenPrevious() };
  const isHolding = () =>
    Boolean(editor.ghost ?? editor.selection) || (editor.drafting && editor.draft.size > 0);

  /** @type {typeof workshop.start} */
  async function start(seed, pose) {
    const before = workshop.previous;
    const isStarted = await workshop.start(seed, pose);
    if (workshop.previous !== before) notifier.info(REPLACED_TEXT, previous);
    return isStarted;
  }

  async function takeIn() {
    const seed = seedFor({ editor, camera, game });
    const place = seed.origin?.place;
    if (!(await start(seed, place && camera.goal))) return;
    if (editor.ghost) editor.release();
    const own = workshop.shown?.viewer.camera;
    if (place && own && !own.shows(place)) showArea(own, place, own.scale);
  }

  async function enter() {
    if (workshop.inside) return workshop.leave();
    if (isHolding() || !workshop.exists) return takeIn();
    if (!(await workshop.resume())) return undefined;
    return notifier.info('This is the sandbox that you left.', {
      label: 'Take the view instead',
      run: takeIn,
    });
  }

  const role = 'viewer';
  const { inside } = workshop;
  return {
    sandbox: {
      label: inside ? 'Leave the sandbox' : 'Sandbox',
      keys: ['E'],
      role: inside ? 'none' : role,
      needsPresent: !inside,
      pressed: () => inside,
      run: enter,
    },
    tryIt: { label: 'Try it in a sandbox', role, when: () => !inside && isHolding(), run: takeIn },
    previousSandbox: { ...previous, role, when: () => Boolean(workshop.previous) },
    guide: { label: 'Guided try', role, run: () => start(GUIDE_SEED, camera.goal) },
  };
}

/**
 * Those of the sandbox itself, which do not apply without one.
 * @param {Deps<'session' | 'workshop' | 'shared' | 'editor' | 'panels' | 'commands' | 'notifier'>
 *   & InSandbox} deps
 * @returns {Commands}
 */
export function sandboxCommands(deps) {
  const { session, sandbox, workshop, panels, commands, notifier } = deps;
  const when = () => sandbox !== null;

  async function discard() {
    const before = workshop.previous;
    await workshop.discard();
    const undo = { label: 'Take back', run: () => workshop.reopenPrevious() };
    notifier.info('The sandbox was discarded.', workshop.previous === before ? undefined : undo);
  }

  const bringBack = sandbox && panels.commandFor(bringBackPanel({ ...deps, sandbox }));
  return {
    leaveSandbox: {
      label: 'Back to the shared board',
      when,
      run: () => workshop.leave(),
    },
    bringBack: { label: 'Bring back', run() {}, ...bringBack, when },
    keep: {
      label: 'Keep as a board',
      when: () => when() && Boolean(session.game.directory?.mayCreate),
      run: () => commands.copyBoard.run(),
    },
    discardSandbox: { label: 'Discard the sandbox', when, run: discard },
  };
}
