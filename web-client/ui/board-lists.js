// What the Boards panel lists: this browser's boards, the gallery, and for an admin all of them.
import { titleOf } from '../model/site.js';
import { describeActivity, describeDeletion, describeUse } from '../session/board-wording.js';
import { listBoards } from '../session/directory.js';

/** @typedef {import('./board-cards.js').Card} Card */
/** @typedef {import('./board-cards.js').CardSource} CardSource */

const PAGE_SIZE = 24;

/** @type {(board: BoardInfo, deps: Deps<'site'>) => Card} */
function cardOf(board, { site }) {
  const { name, picture, template } = board;
  const badge = name === site.here ? 'You are here' : template ? 'Template' : '';
  const detail = describeActivity(board);
  return { name, title: titleOf(board), detail, picture, badge, link: site.linkTo(name) };
}

/** @type {(names: string[], deps: Deps<'session'>) => Promise<Map<string, BoardInfo>>} */
async function lookUp(names, { session }) {
  if (names.length === 0) return new Map();
  const { boards } = await listBoards({ names, pictures: true }, { session });
  return new Map(boards.map((board) => [board.name, board]));
}

/** @type {(ui: PanelContext, deps: Deps<'site' | 'session' | 'shelf'>) => CardSource} */
export function myBoards(ui, { site, session, shelf }) {
  /** @type {Map<string, boolean>} whether each board that the server leaves out has gone */
  const gone = new Map();

  /** @param {string} name of a board that is either private or no more */
  async function hasGone(name) {
    if (!gone.has(name)) {
      const response = await fetch(site.urlOf(name), { method: 'HEAD' }).catch(() => null);
      if (response) gone.set(name, response.status === 404);
    }
    return Boolean(gone.get(name));
  }

  /** @type {(record: BoardRecord & {name: string}, board?: BoardInfo) => Promise<Card>} */
  async function myCard(record, board) {
    const { name, token, role } = record;
    const isGone = !board && (await hasGone(name));
    const link = isGone ? undefined : site.linkTo(name);
    const card = board
      ? cardOf(board, { site })
      : {
          name,
          link,
          title: titleOf(record),
          detail: isGone ? 'No longer exists' : 'Not open to guests',
        };

    async function forget() {
      const text = `“${card.title}” stays, but you will need its link to be its ${role} again.`;
      const question = { title: 'Forget this board?', text, label: 'Forget' };
      if (!token || isGone || (await ui.confirm(question))) shelf.recordOf(name).remove();
    }
    if (name === site.here) return { ...card, badge: 'You are here' };
    const badge = token && role === 'owner' && !isGone ? 'Yours' : card.badge;
    return { ...card, badge, actions: [{ label: 'Forget', run: forget, className: 'quiet' }] };
  }

  return {
    emptyText: 'Boards that you make or visit appear here.',
    pageSize: PAGE_SIZE,
    async fetch({ offset, limit }) {
      const { boards } = shelf;
      const records = boards.slice(offset, offset + limit);
      const found = await lookUp(
        records.map(({ name }) => name),
        { session },
      );
      const cards = records.map((record) => myCard(record, found.get(record.name)));
      return { cards: await Promise.all(cards), total: boards.length };
    },
  };
}

/** @type {(deps: Deps<'site' | 'session'>) => CardSource} */
export function gallery({ site, session }) {
  /** @type {string[] | undefined} */
  let listed;

  /**
   * An admin is told of every board, so the listed ones are picked out here, once.
   * @type {(page: {offset: number, limit: number}) => Promise<BoardList>}
   */
  async function listAsAdmin({ offset, limit }) {
    listed ??= (await listBoards({}, { session })).boards
      .filter((board) => board.listed && board.guests !== 'none')
      .map(({ name }) => name);
    const found = await lookUp(listed.slice(offset, offset + limit), { session });
    return { boards: [...found.values()], total: listed.length };
  }

  return {
    emptyText: 'No board is listed yet. An owner can list theirs.',
    pageSize: PAGE_SIZE,
    async fetch(page) {
      const { boards, total } = await (session.game.hasRole('admin')
        ? listAsAdmin(page)
        : listBoards({ ...page, pictures: true }, { session }));
      return { cards: boards.map((board) => cardOf(board, { site })), total };
    },
  };
}

/** @type {(ui: PanelContext, sort: BoardOrder, deps: Deps<'site' | 'session'>) => CardSource} */
export function allBoards(ui, sort, { site, session }) {
  /** @param {BoardInfo} board */
  function adminCard(board) {
    const card = cardOf(board, { site });
    const title = board.title || board.name;
    async function remove() {
      if (!(await ui.confirm(describeDeletion(title, board.online)))) return;
      await session.request('delete_board', { board: board.name });
    }
    const actions = [{ label: 'Delete', run: remove, className: 'danger' }];
    return { ...card, title, detail: `${card.detail}\n${describeUse(board)}`, actions };
  }

  return {
    emptyText: 'There is only the main board.',
    pageSize: PAGE_SIZE,
    async fetch(page) {
      const { boards, total } = await listBoards({ ...page, sort, pictures: true }, { session });
      return { cards: boards.map(adminCard), total };
    },
  };
}
