// Patterns on their way in and out: pasting, dropping, opening, copying and downloading.
import { rectOf } from '../model/geometry.js';
import { Refusal } from '../net/socket.js';
import { h } from '../ui/dom.js';
import { isField } from './keys.js';

/** Room in a message for the request around a pattern. */
const ENVELOPE_BYTES = 256;

/** @type {(app: App, file: Blob) => Promise<{pattern_base64: string}>} the server reads it, whatever it is */
async function encode({ game }, file) {
  const limit = game.limits[game.may('admin') ? 'admin_message_bytes' : 'message_bytes'];
  const most = (limit - ENVELOPE_BYTES) * 0.75;
  if (file.size > most)
    throw new Refusal('too_large', `That is over the limit of ${Math.floor(most / 1024)} KiB.`);
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([file]));
  await new Promise((done) => (reader.onloadend = done));
  if (reader.error) throw new Refusal('bad_pattern', 'That file could not be read.');
  return { pattern_base64: String(reader.result).split(',')[1] ?? '' };
}

/** @type {(app: App, file: Blob) => Promise<void>} */
export async function loadFile(app, file) {
  await app.replaceGame('load', await encode(app, file));
  await app.fit();
}

/** @type {(app: App, file: Blob, at?: Point) => Promise<void>} makes a ghost of it */
export async function openPattern(app, file, at) {
  if (app.needs('editor')) return;
  const fields = await encode(app, file);
  try {
    const { cells, rule, has_rule: named, warning } = await app.socket.request('parse', fields);
    if (!cells.length) throw new Refusal('bad_pattern', 'That pattern has no live cells.');
    if (warning) app.noticed.emit({ text: warning });
    const name = file instanceof File ? file.name : 'Pasted pattern';
    app.hold({ name, cells, rule: named ? rule.split(':')[0] : undefined }, at);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'too_large' && app.game.may('admin')))
      throw error;
    const action = { label: 'Load as a new game', run: () => loadFile(app, file) };
    app.noticed.emit({ text: 'That pattern is too large to place by hand.', action });
  }
}

/** @type {(app: App, use: (app: App, file: File) => unknown) => void} */
export function chooseFile(app, use) {
  const input = h('input', { type: 'file' });
  input.onchange = () => app.attempt(() => input.files?.[0] && use(app, input.files[0]));
  input.click();
}

/** @type {(text: string) => Promise<boolean>} a page on plain HTTP has only the old way to copy */
export async function copyText(text) {
  let copied = false;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    copied = true;
  };
  document.addEventListener('copy', fill);
  document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (copied || !navigator.clipboard) return copied;
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}

/** @type {(app: App, area: Rect, cut: boolean) => Promise<void>} */
export async function copyArea(app, area, cut) {
  const { pattern } = await app.socket.request('export', rectOf(area));
  const finish = async () => {
    // A slow answer outlasts the key press that allowed the copy.
    if (!(await copyText(pattern)))
      return app.noticed.emit({ text: 'Ready.', action: { label: 'Copy', run: finish } });
    app.noticed.emit({ text: 'Copied as RLE.' });
    if (cut) await app.edits.replace('erase', area);
  };
  await finish();
}

/** @type {(app: App, area?: Rect | null) => Promise<void>} */
export async function download({ socket }, area) {
  const { pattern } = await socket.request('export', area ? rectOf(area) : {});
  const href = URL.createObjectURL(new Blob([pattern]));
  h('a', { href, download: area ? 'selection.rle' : 'board.rle' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {App} app */
export function listenToTransfers(app) {
  /** @type {(event: Event, data: DataTransfer | null, at?: Point) => void} */
  function receive(event, data, at) {
    const text = data?.getData('text/plain');
    const file = data?.files[0] ?? (text && new Blob([text]));
    if (!file || (isField(event.target) && !data?.files[0])) return;
    event.preventDefault();
    app.attempt(() => openPattern(app, file, at));
  }
  document.addEventListener('paste', (event) => receive(event, event.clipboardData));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => receive(event, event.dataTransfer, app.camera.cellAt(event)));
}
