// Patterns on their way out: to the clipboard or to a file.

/** The browser does not say when a download has finished with its URL. */
const DOWNLOAD_MS = 60_000;

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyText(text) {
  // A page on plain HTTP has no `navigator.clipboard`, so the older way comes first.
  let copied = false;
  /** @param {ClipboardEvent} event */
  function onCopy(event) {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    copied = true;
  }
  document.addEventListener('copy', onCopy);
  document.execCommand('copy');
  document.removeEventListener('copy', onCopy);
  if (copied || !navigator.clipboard) return copied;

  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Rect} area
 * @param {Deps<'session' | 'notifier'>} deps
 * @param {() => Promise<void>} [onCopied] is called once the cells are on the clipboard
 */
export async function copyArea(area, { session, notifier }, onCopied) {
  const { pattern } = await session.request('export', area);

  async function copy() {
    if (await copyText(pattern)) {
      notifier.info('Copied as RLE.');
      await onCopied?.();
    } else {
      // A slow reply outlasts the key press that allowed the copy, so ask for another press.
      notifier.info('Ready.', { label: 'Copy', run: copy });
    }
  }
  await copy();
}

/**
 * @param {Rect | null} area or null for the whole board
 * @param {Deps<'session'>} deps
 */
export async function download(area, { session }) {
  const { pattern } = await session.request('export', area ?? {});
  const url = URL.createObjectURL(new Blob([pattern]));
  const link = document.createElement('a');
  link.href = url;
  link.download = area ? 'selection.rle' : 'board.rle';
  link.click();
  setTimeout(() => URL.revokeObjectURL(url), DOWNLOAD_MS);
}
