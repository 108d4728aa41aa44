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
 * Names a key by what it types. Where that is not Latin, its place on the keyboard stands in.
 * @param {Pick<KeyboardEvent, 'key' | 'code' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>} event
 */
export function keyName({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key === 'Dead' || /[^ -~]/.test(key)) key = US_KEYS[code]?.[Number(shiftKey)] ?? code.replace('Key', '');
  // Many layouts need Shift, AltGr or Option for a symbol, and Windows reports AltGr as Ctrl and Alt.
  if (/^[^a-z ]$/i.test(key)) return (ctrlKey && !altKey) || metaKey ? `Ctrl+${key}` : key;
  const name = key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key;
  const shifted = shiftKey && (name.length > 1 || ctrlKey || metaKey);
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${altKey ? 'Alt+' : ''}${shifted ? 'Shift+' : ''}${name}`;
}

/** @type {(command: Command) => string} */
export const keyLabel = ({ keys }) => (keys?.[0] ?? '').replace('ArrowLeft', 'Arrows');

/** @type {(target: EventTarget | null) => boolean} */
export const isField = (target) => target instanceof Element && target.matches('input, textarea, select');

/** @param {App} app */
export function listenToKeys(app) {
  addEventListener('keydown', (event) => {
    if (!event.key || event.isComposing) return;
    const key = keyName(event);
    const target = /** @type {Element} */ (event.target);
    if (isField(target) && key !== 'Escape') return;
    if (target.closest('button') && ['Enter', 'Space'].includes(key)) return;
    if (target.closest('#panel') && key.includes('Arrow')) return;
    if (key === 'Ctrl+C' && String(getSelection())) return;
    const command = Object.values(app.commands).find(({ keys, when }) => keys?.includes(key) && (!when || when()));
    if (!command) return;
    event.preventDefault();
    // Holding Enter would otherwise place a shape and go on to start and stop the board.
    if (!(event.repeat && key === 'Enter')) app.perform(command, key);
  });
}
