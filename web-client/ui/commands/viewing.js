// The commands that change what one sees, and nothing for anyone else.
import { ARROW_KEYS, nudge } from '../../input/arrows.js';
import { fit } from '../../input/navigation.js';
import { goToPanel } from '../panels/go-to.js';

/** @type {(deps: Deps<'session' | 'camera' | 'editor' | 'panels'>) => Commands} */
export function cameraCommands({ session, camera, editor, panels }) {
  const { game } = session;
  return {
    pan: {
      label: 'Pan, or nudge',
      keys: ARROW_KEYS,
      run: (key = '') => nudge(key, { camera, editor, game }),
    },
    zoomIn: { label: 'Zoom in', keys: [']'], run: () => camera.zoomStep(camera.middle, 1) },
    zoomOut: { label: 'Zoom out', keys: ['['], run: () => camera.zoomStep(camera.middle, -1) },
    fit: { label: 'Fit', role: 'viewer', keys: ['F'], run: () => fit({ session, camera }) },
    goTo: panels.commandFor(goToPanel({ camera }), 'G'),
  };
}

/** @type {(deps: Deps<'settings' | 'panels' | 'notifier'>) => Commands} */
export function appearanceCommands({ settings, panels, notifier }) {
  /** @type {(label: string, name: keyof StoredSettings, isOn: () => boolean) => Command} */
  const toggle = (label, name, isOn) => ({
    label,
    run: () => settings.set({ [name]: !isOn() }),
    pressed: isOn,
  });

  function toggleControls() {
    panels.close();
    settings.hideControls(!settings.controlsHidden);
    if (settings.controlsHidden) notifier.info('Press H to bring the controls back.');
  }

  return {
    minimap: { ...toggle('Minimap', 'minimap', () => settings.values.minimap), keys: ['M'] },
    dark: toggle('Dark theme', 'dark', () => settings.dark),
    calm: toggle('Calm mode', 'calm', () => settings.calm),
    hideControls: { label: 'Hide the controls', keys: ['H'], run: toggleControls },
  };
}
