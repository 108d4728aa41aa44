// The panel of who is here, with the player's own name and colour.
import { COLOR_NAMES } from '../../model/themes.js';
import { avatar, checkbox, field, h, labelledRow, tint } from '../dom.js';
import { formatCount } from '../../model/format.js';
import { listRow, StableList } from '../list.js';

/** In a crowd the seats change many times a second. */
const REFRESH_MS = 500;

/** @type {(ui: PanelContext, deps: Deps<'account' | 'game'>) => Child[]} */
function profileSection(ui, { account, game }) {
  const name = field('Your name', {
    value: game.you.name,
    maxLength: game.limits?.name_characters,
  });
  const rename = ui.form('Rename', () => account.updateProfile({ name: name.value }), name);

  // Colour 0 is nobody's.
  const swatches = [...COLOR_NAMES.entries()].slice(1).map(([color, label]) => {
    const swatch = ui.button('', () => account.updateProfile({ color }), 'swatch');
    swatch.ariaLabel = label;
    swatch.title = label;
    ui.watch([game.changed], () => (swatch.ariaPressed = String(game.you.color === color)));
    return tint(swatch, color);
  });
  return [rename, h('div', 'swatches', ...swatches)];
}

/** @type {(player: Player) => Right} */
function rightToRemove({ role, moderator }) {
  if (role === 'admin') return role;
  return role === 'owner' || moderator ? 'owner' : 'moderator';
}

/** @type {(ui: PanelContext, deps: Deps<'session'>) => Child[]} */
function playersSection(ui, { session }) {
  const { game, people } = session;
  const heading = h('h3');
  const list = new StableList('Only you. Share the link to bring friends.');
  const listEveryone = checkbox();
  const banAddress = checkbox();
  const moderatorOptions = h(
    'div',
    '',
    labelledRow('List everyone', listEveryone),
    labelledRow('A ban covers their address too', banAddress),
  );

  /** @param {Player} player */
  function playerRow(player) {
    const { id, name, role } = player;
    const row = listRow(id, name, player.moderator ? `${role}, moderator` : role);
    row.prepend(avatar(player));
    // Only a player with a seat has a view that can be followed.
    if (people.find(id)) row.append(ui.button('Follow', () => people.follow(player)));
    if (game.may(rightToRemove(player))) {
      const kick = () => session.request('kick', { player: id });
      const ban = () => session.ban(name, { player: id, address: banAddress.checked });
      row.append(ui.button('Kick', kick, 'danger'), ui.button('Ban', ban, 'danger'));
    }
    return row;
  }

  async function refresh() {
    // The list stays as it was while the page reconnects.
    if (!game.online) return;
    moderatorOptions.hidden = !game.may('moderator');
    const askServer = listEveryone.checked && game.may('moderator');
    const { players } = askServer ? await session.request('players', {}) : people;
    heading.textContent = `${formatCount(people.online, 'player')} here`;
    list.update(players.filter(({ id }) => id !== game.you.id).map(playerRow));
  }

  const refreshSoon = ui.scope.throttle(REFRESH_MS, () => {
    ui.attempt(refresh);
    return true;
  });
  listEveryone.onchange = refreshSoon;
  ui.watch([people.changed, game.changed], refreshSoon);
  return [heading, moderatorOptions, list.element];
}

/** @type {(deps: Deps<'session'>) => Panel} */
export const peoplePanel = ({ session }) => ({
  title: 'People',
  role: 'viewer',
  build: (ui) => [
    ...profileSection(ui, { account: session.account, game: session.game }),
    ...playersSection(ui, { session }),
  ],
});
