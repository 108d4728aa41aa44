// Refusals and warnings in a player's words. The server's are for programs and hosts.
import { capitalize, formatGrid, formatWait } from '../model/format.js';
import { gridSuffix } from '../model/grids.js';
import { withoutGrid } from '../model/rule-text.js';
import { describeRule } from '../model/rules.js';
import { explainQuota } from './board-wording.js';
import { explainRules } from './fair-play-wording.js';

/** Marks a message of the server's that names a field, a flag or a unit of storage. */
const TECHNICAL = /\w_\w|--\w|\b(seq|bytes?|chunks?|[KMG]iB)\b/;

const TOO_FAST_TO_REPLAY = 'The board is too fast or too large to work that out, so it was left.';
const MEMORY_TEXT = 'Stopped at the memory limit. An admin can rewind, crop or start a new game.';
const OUTRANKED_TEXT = 'You cannot do that to someone who is in charge here.';
const FALLBACK = 'The board could not do that, and nothing was changed.';
export const STATES_TEXT = 'That pattern has dying cells that this board’s rule cannot hold.';
const FEWER_STATES_TEXT =
  'The board has dying cells that this rule cannot hold. Erase them, or start a new game with it.';
export const STORAGE_TEXT = 'Edits cannot be saved, because the server cannot write to its disk.';

/** @type {Partial<Record<ErrorCode, Partial<Record<RequestType, string>>>>} */
const BY_REQUEST = {
  bad_request: {
    hello: 'That name will not do. Try a short one of letters and digits.',
    save: 'That name will not do for a save. Try a short one of letters and digits.',
    chat: 'That message cannot be sent. Try plain text.',
    invite: 'That label will not do. Try a short one.',
    ban: 'You cannot ban yourself.',
    speed: 'Give the speed in whole numbers.',
    step: 'Give a whole number of generations.',
    describe_board: 'That title will not do. Try a short one of letters and digits.',
  },
  out_of_range: {
    speed: 'A tick takes up to a minute, and has from 1 to 2^40 generations.',
    step: 'The board cannot count that many generations.',
    start: 'The board has reached the last generation that it can count.',
    rewind: 'The history does not reach that moment.',
    revert: 'The history no longer goes back far enough to take those edits back.',
    peek: 'The history does not reach that moment.',
    retract: 'That edit is too far back to undo.',
    reinstate: 'That edit is too far back to redo.',
    rule: 'Live cells lie outside that grid. Erase them, or crop the board, first.',
    load: 'That pattern reaches beyond the edge of its board.',
    parse: 'That pattern is wider than the whole world.',
    timelapse: 'The history does not reach those generations.',
  },
  forbidden: {
    auth: 'That link is wrong, or has been withdrawn.',
    chat: 'Chat is off.',
    kick: OUTRANKED_TEXT,
    ban: OUTRANKED_TEXT,
    revert: OUTRANKED_TEXT,
    restore: 'Only an admin can bring that back now.',
    peek: 'Only an admin can look at that now.',
    retract: 'That would change a locked area, so it was left as it is.',
    reinstate: 'That would change a locked area, so it was left as it is.',
  },
  too_large: {
    chat: 'That message is too long.',
    export: 'That is too much to copy or download at once. Select a smaller part.',
    load: 'That pattern is too large for this server.',
    create_board: 'That is too large for a new board or a sandbox. Try a smaller part.',
    identify: 'There are too many cells there to examine. Select a smaller part.',
    census: 'There are too many cells there to count. Select a smaller part.',
    restore: 'That save is too large for this server’s memory.',
    peek: 'That is too much to preview, but you can still go there.',
    causes: 'The board is too large to replay for that.',
    retract: TOO_FAST_TO_REPLAY,
    reinstate: TOO_FAST_TO_REPLAY,
    revert: 'The board is too fast or too large to replay beside itself. Stop it, and try again.',
    timelapse: 'That timelapse is too much work. Try a shorter range, or fewer or smaller frames.',
    lock: 'There are too many locks. Unlock one first.',
    save: 'There are too many saves. Delete one first.',
    invite: 'There are too many invites. Revoke one first.',
    ban: 'There are too many bans. Lift one first.',
    start: 'The board is at its memory limit. An admin can rewind, crop or clear it.',
    step: 'The board is at its memory limit. An admin can rewind, crop or clear it.',
  },
  conflict: {
    paste: 'The moment that you aimed at has gone, so the pattern was not placed.',
    end_season: 'That season has ended already.',
    replace_token: 'The host chose this link, so only the host can change it.',
    take_copy: 'This board is no longer handed out.',
    show_copy: 'That copy is closed. Open it, and let people watch, first.',
  },
  cancelled: {
    paste: 'The pattern was not placed.',
    timelapse: 'The timelapse was stopped before it was finished.',
  },
  not_found: {
    identify: 'There is no object there. Press on a live cell.',
    kick: 'That player has left.',
    ban: 'That player is no longer known here.',
    restore: 'That save is gone.',
    configure: 'That save is gone.',
    peek: 'That save is gone.',
    revert: 'Those edits are no longer in this game.',
  },
};

/**
 * The texts here speak of the main board. On another, it is an owner who is in charge.
 * @type {(text: string, game: Game) => string}
 */
const onThisBoard = (text, game) => text.replace(/\badmin/g, game.authority);

/** @type {(type: RequestType | undefined, error: Refusal, game: Game) => string} */
function explainTooLarge(type, { message }, game) {
  // Off the main board, the only ones to ask are owners, who have a guest's limits.
  const hasNobodyToAsk = game.may('admin') || Boolean(game.status?.board);
  if (/world.*memory/.test(message)) {
    return hasNobodyToAsk
      ? 'The board has no room for those cells. Erase or crop some first.'
      : 'The board is nearly full, so only an admin can add those cells.';
  }
  if (type === 'paste' || type === 'parse') {
    return hasNobodyToAsk
      ? 'That pattern is too large to place by hand.'
      : 'That pattern is too large for you to place. An admin can place it, or load it as a game.';
  }
  const orAsk = hasNobodyToAsk ? '' : ', or ask an admin';
  return `That is too much for one edit. Try a smaller part${orAsk}.`;
}

/** @type {(RequestType | undefined)[]} those that carry RLE which the page wrote itself */
const SPELT_BY_PAGE = ['aim', 'identify', 'census', 'paste'];

/**
 * Whether cells were refused for a state that a rule lacks.
 * @type {(type: RequestType | undefined, error: Refusal) => boolean}
 */
export function isAboutStates(type, { code, message }) {
  if (code === 'bad_pattern') return SPELT_BY_PAGE.includes(type) && message.includes('has state');
  return code === 'out_of_range' && message.includes('dying');
}

/**
 * What is wrong with a rule, without the place and the quotation that the server gives first.
 * @param {string} message
 */
export function explainRule(message) {
  const cause = message.replace(/^.*?rule ".*?": /i, '').replace(/\.$/, '');
  return `${capitalize(cause)}.`;
}

/** @type {(type: RequestType | undefined, error: Refusal, game: Game) => string} */
export function explainRefusal(type, error, game) {
  const { code, message, retry_ms: retryMs = 0 } = error;
  const wait = `Try again in ${formatWait(retryMs)}.`;
  const quota = explainQuota(message);
  if (quota) return code === 'rate_limited' ? `${quota} ${wait}` : quota;
  if (isAboutStates(type, error)) return type === 'rule' ? FEWER_STATES_TEXT : STATES_TEXT;
  if (message.startsWith('rule "')) return explainRule(message);
  const specific = explainRules(message) ?? (type && BY_REQUEST[code]?.[type]);
  if (specific) return onThisBoard(specific, game);

  switch (code) {
    case 'rate_limited':
      return `That was too much at once. ${wait}`;
    case 'too_large':
      return explainTooLarge(type, error, game);
    case 'out_of_range':
      return `That lies outside the ${game.grid ? 'grid' : 'world'}.`;
    case 'forbidden':
      return message.includes('lock')
        ? onThisBoard('That area is locked, so only admins can edit it.', game)
        : 'Your role does not allow that.';
    case 'not_found':
      return 'That is gone already.';
    case 'storage':
      return 'The server could not save that, so nothing was changed.';
    case 'cancelled':
      return 'That was stopped before it finished.';
    case 'bad_pattern':
      // The server's own words say where a pattern is broken, or which rule it does not run.
      return TECHNICAL.test(message) ? 'That file is damaged, or is not a pattern.' : message;
    default:
      return TECHNICAL.test(message) ? FALLBACK : message;
  }
}

/**
 * The server's advice on spelling a lost grid is left out, as the page tells everyone of the change
 * and has a field for the grid.
 * @param {string} warning from an ack
 */
export function explainWarning(warning) {
  const clauses = warning.split('; ').filter((each) => !/had a grid|^end the rule/.test(each));
  const text = clauses.join('; ');
  return capitalize(text.replace(/lift it and rewind to before seq \d+/, 'remove it and rewind'));
}

/**
 * @param {string} reason why the server stopped the board, from its status
 * @param {Game} game
 */
export function explainStop(reason, game) {
  const quota = explainQuota(reason);
  if (quota) return `Stopped. ${quota}`;
  if (reason.includes('memory')) {
    return onThisBoard(MEMORY_TEXT, game);
  }
  return TECHNICAL.test(reason) ? 'The server has stopped the board.' : `Stopped: ${reason}`;
}

/** @type {(name: string, ban: Fields<'ban'>) => Question} */
export function describeBan(name, { address }) {
  const sentences = [
    'They are disconnected, and kept out until they are unbanned.',
    address && 'So is everyone else at their address.',
  ];
  const text = sentences.filter(Boolean).join(' ');
  return { title: `Ban ${name}?`, text, label: 'Ban' };
}

/** @type {(before: Status, after: Status) => string} what changed in the rule or grid, if any */
export function describeRuleChange(before, after) {
  const [rule, grid] = [withoutGrid(after.rule), formatGrid(after.grid)];
  const sentences = [
    rule !== withoutGrid(before.rule) && `The rule is now ${describeRule(rule)}.`,
    gridSuffix(after.grid) !== gridSuffix(before.grid) && `The board is now ${grid}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
