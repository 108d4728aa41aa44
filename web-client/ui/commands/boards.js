// The commands that make boards, and lead from one to another.
import { isForOtherRule } from '../../model/game.js';
import { clipTitle } from '../../model/site.js';
import { boardsPanel } from '../panels/boards.js';
import { wallPanel } from '../panels/copies.js';
import { newBoardPanel } from '../panels/new-game.js';
import { deleteThisBoard, thisBoardPanel } from '../panels/this-board.js';

/**
 * @param {Deps<'site' | 'session' | 'shelf' | 'editor' | 'edits' | 'panels' | 'settings'
 *   | 'importer' | 'commands' | 'notifier' | 'films' | 'aim'>} deps
 * @returns {Commands}
 */
export function boardCommands(deps) {
  const { site, session, shelf, editor, edits, panels, settings } = deps;
  const { importer, commands, notifier, films, aim } = deps;
  const { game } = session;
  const mayCreate = () => Boolean(game.directory?.mayCreate);

  /** @param {Rect} [area] */
  function copy(area) {
    const original = game.status?.title;
    const title = original ? clipTitle(`Copy of ${original}`) : undefined;
    return shelf.create({ copy: true, ...area, title });
  }

  function moveToBoard() {
    const { ghost } = editor;
    if (!ghost) return edits.onSelection((_target, area) => copy(area));
    return importer.openPatternAsBoard(ghost);
  }

  // Copies outlast the handing out, so a board that has once been a template keeps its wall.
  const record = shelf.recordOf(site.here);
  function hasWall() {
    if (game.status?.template && game.may('owner') && !record.values.hasWall) {
      record.set({ hasWall: true });
    }
    return Boolean(record.values.hasWall);
  }

  const boards = boardsPanel({ site, session, shelf, settings, importer, commands });
  const hasOthers = shelf.boards.length > 0 || site.here !== '';
  return {
    boards: {
      ...panels.commandFor(boards, 'N'),
      when: () => hasOthers || mayCreate() || Boolean(game.directory?.hasBoards),
    },
    copyBoard: { label: 'Make a copy', role: 'viewer', when: mayCreate, run: () => copy() },
    newBoard: panels.commandFor(newBoardPanel({ session, shelf, films, settings })),
    toBoard: {
      label: 'Open as a new board',
      keys: ['O'],
      role: 'viewer',
      when: () => mayCreate() && Boolean(editor.ghost ?? (editor.selection && !editor.drafting)),
      // A mouse would drag a small ghost all the way to the button.
      shown: () =>
        !aim.active && (editor.ghost?.pinned !== false || isForOtherRule(editor.ghost, game)),
      run: moveToBoard,
    },
    thisBoard: panels.commandFor(thisBoardPanel({ site, session, shelf, commands, notifier })),
    wall: {
      ...panels.commandFor(wallPanel({ site, session, shelf, settings, notifier }), 'W'),
      when: hasWall,
    },
    liveBoard: {
      label: 'Back to the live board',
      when: () => game.archive !== null,
      run: () => location.assign(site.linkTo(game.archive?.of ?? '')),
    },
    deleteArchive: {
      label: 'Delete this archive',
      when: () => game.archive !== null && game.hasRole('owner'),
      run: () => deleteThisBoard({ site, session, shelf, notifier }),
    },
    mainBoard: {
      label: 'Main board',
      when: () => site.here !== '' && game.archive?.of !== '',
      run: () => location.assign(site.linkTo('')),
    },
  };
}
