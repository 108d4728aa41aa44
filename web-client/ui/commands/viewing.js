// The commands that change what one sees, and nothing for anyone else.
import { ARROW_KEYS, nudge } from '../../input/arrows.js';
import { fit, goHome } from '../../input/navigation.js';
import { covers, WORLD } from '../../model/geometry.js';
import { goToPanel } from '../panels/go-to.js';

const OUT_OF_REACH_TEXT = 'Some cells are over a trillion from the middle, where no view reaches.';

/** @type {(deps: Deps<'session' | 'camera' | 'editor' | 'panels' | 'notifier'>) => Commands} */
export function cameraCommands({ session, camera, editor, panels, notifier }) {
  const { game } = session;
  /** @type {(label: string, key: string, direction: number) => Command} */
  const zoom = (label, key, direction) => ({
    label,
    keys: [key],
    repeats: true,
    run: () => camera.zoomStep(camera.middle, direction),
  });

  async function fitAll() {
    await fit({ session, camera });
    const bounds = game.overview?.bounds;
    if (bounds && !covers(WORLD, bounds)) notifier.info(OUT_OF_REACH_TEXT);
  }

  return {
    pan: {
      label: 'Pan, or nudge',
      keys: ARROW_KEYS,
      repeats: true,
      run: (key = '') => nudge(key, { camera, editor, game }),
    },
    zoomIn: zoom('Zoom in', ']', 1),
    zoomOut: zoom('Zoom out', '[', -1),
    fit: { label: 'Fit', role: 'viewer', keys: ['F'], run: fitAll },
    home: {
      label: 'Home',
      keys: ['Home'],
      when: () => Boolean(game.status?.home),
      run: () => goHome({ game, camera }, true),
    },
    goTo: panels.commandFor(goToPanel({ camera, editor }), 'G'),
  };
}

/** @type {(deps: Deps<'game' | 'settings' | 'panels'>) => Commands} */
export function appearanceCommands({ game, settings, panels }) {
  /** @type {(label: string, name: keyof StoredSettings, isOn: () => boolean) => Command} */
  const toggle = (label, name, isOn) => ({
    label,
    run: () => settings.set({ [name]: !isOn() }),
    pressed: isOn,
  });

  function toggleControls() {
    panels.close();
    settings.hideControls(!settings.controlsHidden);
  }

  return {
    minimap: { ...toggle('Minimap', 'minimap', () => settings.values.minimap), keys: ['M'] },
    dark: toggle('Dark theme', 'dark', () => settings.dark),
    calm: toggle('Calm mode', 'calm', () => settings.calm),
    offsetRows: {
      ...toggle('Draw as hexagons', 'offsetRows', () => settings.values.offsetRows),
      when: () => game.hexagonal,
    },
    hideControls: { label: 'Hide the controls', keys: ['H'], run: toggleControls },
    showControls: {
      label: 'Show the controls',
      when: () => settings.controlsHidden,
      run: toggleControls,
    },
  };
}
