// Escape and the Cancel button, which back out of one thing at a time.

/**
 * @param {Deps<'editor' | 'edits' | 'people' | 'panels' | 'settings' | 'pointer'>} deps
 * @returns {Command}
 */
export function cancelCommand({ editor, edits, people, panels, settings, pointer }) {
  return {
    label: 'Cancel',
    keys: ['Escape'],
    run(key) {
      if (pointer.cancelGesture()) return;
      // The button is beside what is in hand, so only the key closes a panel.
      if (key && panels.current) {
        panels.close();
      } else if (editor.holding !== 'empty') {
        editor.release();
        editor.setCaret(null);
      } else if (editor.drafting) {
        edits.discardDraft();
      } else {
        editor.setCaret(null);
        people.follow(null);
        settings.hideControls(false);
      }
    },
  };
}
