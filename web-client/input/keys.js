// Turns key presses into commands, on any keyboard layout.

/** @type {Record<string, string>} what these keys give on a US keyboard, plain and shifted */
const US_KEYS = {
  BracketLeft: '[[',
  BracketRight: ']]',
  Comma: ',<',
  Period: '.>',
  Slash: '/?',
  Minus: '--',
  Equal: '=+',
};

/**
 * @typedef {Pick<KeyboardEvent, 'key' | 'code' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>}
 *   KeyPress
 */

/**
 * What a key types, or if that is not ASCII, what the key in its place types on a US keyboard.
 * @param {KeyPress} press
 */
function latinKey({ key, code, shiftKey }) {
  if (key !== 'Dead' && /^[ -~]*$/.test(key)) return key;
  return US_KEYS[code]?.[Number(shiftKey)] ?? code.replace('Key', '');
}

/**
 * Names a press as commands list it: "F", "?", "Shift+Space" or "Ctrl+Shift+Z".
 * @param {KeyPress} press
 */
export function keyName(press) {
  const { shiftKey, ctrlKey, metaKey, altKey } = press;
  const key = latinKey(press);

  // Many layouts need Shift, AltGr or Option for a symbol, so those are not part of its name.
  // Windows reports AltGr as Ctrl and Alt.
  const isSymbol = /^[^a-z ]$/i.test(key);
  if (isSymbol) return (ctrlKey && !altKey) || metaKey ? `Ctrl+${key}` : key;

  let name = key.length === 1 ? key.toUpperCase() : key;
  if (key === ' ') name = 'Space';
  const ctrl = ctrlKey || metaKey;
  // A letter by itself means the same in either case.
  const shift = shiftKey && (name.length > 1 || ctrl);
  return [ctrl && 'Ctrl', altKey && 'Alt', shift && 'Shift', name].filter(Boolean).join('+');
}

/**
 * The key to show for a command.
 * @param {Pick<Command, 'keys'>} command
 */
export function keyLabel({ keys }) {
  return (keys?.[0] ?? '').replace('ArrowLeft', 'Arrows');
}

/** @param {EventTarget | null} target */
export function isField(target) {
  return target instanceof Element && target.matches('input, textarea, select');
}

/**
 * Whether the browser has its own use for the key there.
 * @type {(key: string, target: Element) => boolean}
 */
function isForBrowser(key, target) {
  if (target.closest('dialog')) return true;
  if (isField(target)) return key !== 'Escape';
  if (key === 'Enter' || key === 'Space') return Boolean(target.closest('button, a'));
  if (key.includes('Arrow') || key === 'Home') return Boolean(target.closest('#panel'));
  return key === 'Ctrl+C' && String(getSelection()) !== '';
}

/**
 * @param {Scope} scope
 * @param {Deps<'commands' | 'dispatcher' | 'editor' | 'panels'>} deps
 */
export function listenToKeys(scope, { commands, dispatcher, editor, panels }) {
  /** Whether the focus has just been moved, and nothing has been done since. */
  let isFocusFresh = false;
  scope.listen(window, 'focusin', () => (isFocusFresh = true));
  scope.listen(window, 'click', () => (isFocusFresh = false));
  scope.on(panels.changed, () => (isFocusFresh = false));

  scope.listen(window, 'keydown', (event) => {
    if (!event.key || event.isComposing) return;
    const key = keyName(event);
    const target = /** @type {Element} */ (event.target);
    // A button in a bar keeps the focus once it is used, but not Enter if there is more to place.
    const places = key === 'Enter' && !isFocusFresh && editor.placeable && target.closest('.bar');
    if (!places && isForBrowser(key, target)) {
      // A held key must not answer the question that it has raised, either.
      const presses = key === 'Enter' || key.endsWith('Space');
      const pressesAgain = presses && event.repeat && !target.matches('[data-repeats]');
      if (pressesAgain && !isField(target)) event.preventDefault();
      return;
    }

    const command = Object.values(commands).find(
      ({ keys, when }) => keys?.includes(key) && (!when || when()),
    );
    if (!command) return;
    event.preventDefault();
    isFocusFresh = false;
    if (!event.repeat || command.repeats) dispatcher.run(command, key);
  });
}
