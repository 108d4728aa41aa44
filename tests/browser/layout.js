// Judges the layout of the page as it stands, in any browser.

/** Runs in the page. Lists what overlaps, is off the screen, cannot be hit or is too small. */
export function findFaults() {
  const faults = [];
  const byTouch = matchMedia('(pointer: coarse)').matches;
  const nameOf = (element) => element.id || element.ariaLabel || element.textContent;
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const dialog = document.querySelector('dialog[open]');

  const regions = shown(
    '.bar, #banner, #progress, #panel, #minimap, #corner, #guide, #chat-preview, ' +
      '#notices:not(:empty), dialog',
  )
    .map((element) => [nameOf(element), element.getBoundingClientRect()])
    .filter(([, { height }]) => height > 0);
  for (const [i, [name, a]] of regions.entries()) {
    // The list of notices has room around it for their shadows.
    const slack = (...names) => (names.includes('notices') ? 8.5 : 0.5);
    const outside = Math.max(-a.left, -a.top, a.right - innerWidth, a.bottom - innerHeight);
    if (outside > slack(name)) faults.push(`${name} is off the screen`);
    for (const [other, b] of regions.slice(0, i)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      const overlaps = Math.min(across, down) > slack(name, other);
      if (overlaps && name !== 'question') faults.push(`${name} overlaps ${other}`);
    }
  }

  const controls = shown('button, select, textarea, input:not([type=checkbox]), label.row');
  for (const control of controls.filter((each) => !each.closest('[inert]'))) {
    if (dialog && !dialog.contains(control)) continue;
    // Only these can be scrolled by hand.
    if (control.closest('#content, #notices')) control.scrollIntoView({ block: 'nearest' });
    const { left, right, top, bottom, width, height } = control.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const edges = [
      [left + 2, y],
      [right - 2, y],
      [x, top + 2],
      [x, bottom - 2],
    ];
    const isHit = edges.every((point) => control.contains(document.elementFromPoint(...point)));
    if (!isHit) faults.push(`${nameOf(control)} cannot be pressed`);
    if (byTouch && Math.min(width, height) < 43.9)
      faults.push(`${nameOf(control)} is ${width} x ${height}`);
    if (control.matches('button') && control.scrollWidth > control.clientWidth + 2) {
      faults.push(`${nameOf(control)} is cut off`);
    }
    const isNamed = control.innerText.trim() || control.id === 'close';
    if (byTouch && control.querySelector('.icon') && !isNamed)
      faults.push(`${nameOf(control)} has no caption`);
  }
  for (const each of shown('#content, .scroll, #notices')) each.scrollTop = 0;
  return faults;
}
