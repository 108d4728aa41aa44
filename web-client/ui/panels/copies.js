// The wall of a template's copies, for its owner: open any, show one, or download them all.
import { download } from '../../input/download.js';
import { formatCount, formatNumber } from '../../model/format.js';
import { titleOf } from '../../model/site.js';
import { fileNames, zip } from '../../model/zip.js';
import { describeActivity, describeDeletion } from '../../session/board-wording.js';
import { fetchCopies } from '../../session/copies.js';
import { BoardCards } from '../board-cards.js';
import { h, setText } from '../dom.js';
import { copyableLink } from './links.js';

/** A large class on one page, within the pictures that one list may have. */
const PAGE_SIZE = 60;

/** "Desk 2" comes before "Desk 10". */
const compareNames = new Intl.Collator([], { numeric: true }).compare;

/** @type {(ui: PanelContext, deps: Deps<'site' | 'session' | 'notifier'>) => HTMLElement[]} */
function downloader(ui, { site, session, notifier }) {
  const label = 'Download all';
  const report = h('p', { className: 'failures', role: 'status' });

  async function downloadAll() {
    const wait = (/** @type {number} */ ms) => new Promise((done) => void setTimeout(done, ms));
    const { files, failures } = await fetchCopies({ session, site, wait }, (done, total) =>
      setText(button, `${formatNumber(done)} of ${formatNumber(total)}…`),
    );
    const [name] = fileNames([titleOf(session.game.status ?? {})]);
    if (files.length > 0) download(`${name}.zip`, zip(files, new Date()));
    else if (failures.length === 0) notifier.info('There are no copies yet.');

    const leftOut = failures.length > 0 ? `Left out: ${failures.join(', ')}.` : '';
    setText(report, leftOut);
    if (leftOut && ui.scope.disposed) notifier.error(leftOut);
  }

  const button = ui.button(label, async () => {
    if (button.ariaDisabled === 'true') return;
    button.ariaDisabled = 'true';
    await downloadAll().finally(() => {
      button.ariaDisabled = 'false';
      setText(button, label);
    });
  });
  return [button, report];
}

/** @type {(deps: Deps<'site' | 'session' | 'shelf' | 'settings' | 'notifier'>) => Panel} */
export const wallPanel = ({ site, session, shelf, settings, notifier }) => ({
  title: 'Wall of copies',
  column: 'centre',
  className: 'boards wall',
  role: 'owner',
  build(ui) {
    // The server does not keep which copy is shown, and the teacher may leave the wall to run it.
    const record = shelf.recordOf(site.here);
    const count = h('span', 'grow muted');

    /** @param {string} [board] */
    async function show(board) {
      await session.request('show_copy', { board });
      record.set({ showing: board });
      await cards.refresh();
    }

    /** @param {BoardInfo} copy */
    async function remove({ name, maker, online }) {
      if (!(await ui.confirm(describeDeletion(`${maker}’s copy`, online)))) return;
      if (record.values.showing === name) await show();
      await session.request('delete_board', { board: name });
    }

    /** @type {(copy: BoardInfo) => import('../board-cards.js').Card} */
    function cardOf(copy) {
      const { name, maker = '', token, picture } = copy;
      const isShown = record.values.showing === name;
      return {
        name,
        picture,
        title: maker,
        detail: describeActivity(copy),
        badge: isShown ? 'On show' : '',
        link: site.linkTo(name),
        onOpen: () => shelf.prepare(name, { token, role: 'owner', copyOf: site.here, maker }),
        actions: [
          isShown
            ? { label: 'End', run: () => show(), className: 'primary' }
            : { label: 'Show', run: () => show(name) },
          { label: 'Delete', run: () => remove(copy), className: 'quiet' },
        ],
      };
    }

    /** @type {import('../board-cards.js').CardSource} */
    const source = {
      emptyText: 'Copies appear here as people open the link.',
      pageSize: PAGE_SIZE,
      async fetch(page) {
        const { boards, total } = await session.request('copies', { ...page, pictures: true });
        setText(count, formatCount(total, 'board'));
        const byName = boards.sort((a, b) => compareNames(a.maker ?? '', b.maker ?? ''));
        return { cards: byName.map(cardOf), total };
      },
    };
    const cards = new BoardCards(ui, { settings }, source);
    const [downloadAll, report] = downloader(ui, { site, session, notifier });
    return [
      copyableLink(ui, site.linkTo(site.here), { notifier }, 'Link for the class'),
      h('div', 'row', count, downloadAll),
      cards.element,
      report,
    ];
  },
});
