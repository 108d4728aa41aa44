// Binds the buttons of index.html to the commands that they name.
import { keyLabel } from '../input/keys.js';
import { find } from './dom.js';
import { icon } from './pictures.js';

/**
 * Hides a command's button unless the command applies, and shows whether it is pressed.
 * @type {(element: HTMLElement, command: Command, game: Game) => void}
 */
export function showCommandState(element, { role = 'none', when, shown, pressed }, game) {
  element.hidden = !game.may(role) || when?.() === false || shown?.() === false;
  if (pressed) element.ariaPressed = String(pressed());
}

/** @type {(scope: Scope, element: HTMLElement, name: string, command: Command) => void} */
function labelButton(scope, element, name, command) {
  element.title = command.keys ? `${command.label} (${keyLabel(command)})` : command.label;
  element.ariaLabel = command.label;
  element.toggleAttribute('data-repeats', Boolean(command.repeats));
  const content = icon(name) ?? (element.firstChild ? null : new Text(command.label));
  if (!content) return;
  element.prepend(content);
  scope.defer(() => content.remove());
}

/** Start and Stop take each other's place, and so each other's focus. */
function passFocusToShown() {
  const start = find('[data-command=start]');
  const stop = find('[data-command=stop]');
  const [hidden, shown] = start.hidden ? [start, stop] : [stop, start];
  if (document.activeElement === hidden) shown.focus();
}

/**
 * @param {Scope} scope
 * @param {Deps<'commands' | 'dispatcher' | 'game' | 'editor' | 'panels' | 'settings' | 'aim'>} deps
 */
export function bindButtons(scope, { commands, dispatcher, game, editor, panels, settings, aim }) {
  for (const element of document.querySelectorAll('button')) {
    const name = element.dataset.command;
    if (!name) continue;
    const command = commands[name];
    labelButton(scope, element, name, command);
    scope.listen(element, 'click', (event) => {
      // After a click, Enter and Space go back to the board. A keyboard's focus stays put.
      const byPointer = event.detail > 0;
      if (byPointer) element.blur();
      dispatcher.run(command);
    });
    scope.watch([game.changed, editor.changed, panels.changed, settings.changed, aim.changed], () =>
      showCommandState(element, command, game),
    );
  }
  scope.on(game.changed, passFocusToShown);
}
