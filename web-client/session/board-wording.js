// Boards and their quotas in a player's words.
import { formatBytes, formatCells, formatCount, formatDate, formatShort } from '../model/format.js';

/** @type {[RegExp, string][]} by what the server's message says */
const NO_CREATION = [
  [/only its main board/, 'This server has only its main board.'],
  [/needs the role/, 'To make boards here, you need an invite from the host.'],
  [/site is full/, 'This server has no room for another board.'],
  [/address has made/, 'Your network has made as many boards as it may. Delete one first.'],
];

/** @type {[RegExp, string][]} */
const QUOTAS = [
  [/has no sandboxes/, 'The host has turned sandboxes off.'],
  [/sandboxes are in use/, 'All this server’s sandboxes are in use. Try again in a while.'],
  [/sandboxes that one may/, 'Your network is using as many sandboxes as it may. Try again later.'],
  [/too many new sandboxes/, 'Your network has made many sandboxes of late.'],
  [/sandbox has used its processor/, 'This sandbox has used its share of the server’s time.'],
  [/memory for history/, 'This sandbox’s history is full. Delete saves in History to make room.'],
  [/processor time/, 'This board has used its share of the server’s time, and has to rest.'],
  [/site's disk space/, 'The server’s disk is full. An owner can delete saves to make room.'],
  [/its disk space/, 'This board has used all its disk space. An owner can delete saves.'],
];

/** @type {(table: [RegExp, string][], message: string) => string | undefined} */
const lookUp = (table, message) => table.find(([pattern]) => pattern.test(message))?.[1];

/** @param {string} message the server's reason */
export function explainNoCreation(message) {
  return lookUp(NO_CREATION, message) ?? 'You cannot make a board here now.';
}

/** @param {string} message a refusal, or why the board stopped, which may not be about a quota */
export function explainQuota(message) {
  return lookUp(QUOTAS, message) ?? lookUp(NO_CREATION, message);
}

/** @param {BoardInfo} board */
export function describeActivity({ population, online, damaged }) {
  if (damaged) return 'Its file is damaged';
  const cells = formatCells(population);
  return online > 0 ? `${cells}, ${formatShort(online)} here` : cells;
}

/** @param {BoardInfo} board as an admin is told of it */
export function describeUse({ bytes = 0, maker, used_ms: usedMs = 0, listed }) {
  const size = `${formatBytes(bytes)}${listed ? ', listed' : ''}`;
  return `${size}\nBy ${maker || 'someone'}\nUsed ${formatDate(usedMs)}`;
}

/** @type {(title: string, online: number) => Question} */
export function describeDeletion(title, online) {
  const people = online > 0 ? ` It has ${formatCount(online, 'other player')} on it now.` : '';
  const text = `“${title}” will be gone for good, with its history and its saves.${people}`;
  return { title: 'Delete this board?', text, label: 'Delete' };
}
