// Escape and the Cancel button, which back out of one thing at a time.

/**
 * @param {Deps<'editor' | 'people' | 'panels' | 'settings' | 'pointer'>} deps
 * @returns {Command}
 */
export function cancelCommand({ editor, people, panels, settings, pointer }) {
  return {
    label: 'Cancel',
    keys: ['Escape'],
    run(key) {
      pointer.cancelGesture();
      // The button is beside what is in hand, so only the key closes a panel.
      if (key && panels.current) {
        panels.close();
      } else if (editor.ghost || editor.selection || editor.caret) {
        editor.set({ ghost: null, selection: null, caret: null });
      } else if (editor.drafting) {
        editor.changeDraft({ dead: editor.draft });
        editor.set({ drafting: false });
      } else {
        people.follow(0);
        settings.hideControls(false);
      }
    },
  };
}
