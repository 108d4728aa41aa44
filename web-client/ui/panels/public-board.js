// The owner's panel for a board that is open to a crowd: fair play, places, seasons and sharing.
import { poseAround } from '../../input/navigation.js';
import { formatRect } from '../../model/format.js';
import { askToEndSeason } from '../../session/season-wording.js';
import { chosenArea, chosenAreaNote, nameOfChosen } from '../area-choice.js';
import { choice, h, setText } from '../dom.js';
import { choiceField, countField, durationField, tickField } from '../setting-fields.js';

const PRESET_TEXT = 'The preset turns on all that a board needs to be left open to a crowd.';
const GUEST_TEXT = 'Only owners have no budget. A guest is anyone without an invite to edit.';
const TIMELAPSE_ROLES = {
  viewer: 'Anyone',
  editor: 'Editors',
  operator: 'Operators',
  owner: 'Owners',
};

const PRESET_QUESTION = {
  title: 'Use the public preset?',
  text:
    'It replaces the settings below, and schedules seasons, after each of which the board begins ' +
    'again. A board that has no home or no arena gets one, around its cells.',
  label: 'Use the preset',
};

const TURN_OFF_QUESTION = {
  title: 'Turn the settings off?',
  text: 'Budgets, the limits on guests and the seasons’ schedule end. The home and the arena stay.',
  label: 'Turn off',
};

const PLACES = {
  home: { title: 'Home', unset: 'Where newcomers land. Not set.' },
  arena: { title: 'Arena', unset: 'Where cells can live. Not set.' },
};

/** @typedef {Deps<'session' | 'camera' | 'editor' | 'notifier'>} PanelDeps */

/** @type {(ui: PanelContext, name: keyof typeof PLACES, deps: PanelDeps) => HTMLElement} */
function placeRow(ui, name, { session, camera, editor }) {
  const { game } = session;
  const { title, unset } = PLACES[name];

  async function set() {
    const area = chosenArea({ camera, editor });
    const question = {
      title: `Make ${nameOfChosen(editor)} the arena?`,
      text: `Every cell outside ${formatRect(area)} is dropped, now and from now on.`,
      label: 'Set the arena',
    };
    if (name === 'home' || (await ui.confirm(question))) await session.request(name, area);
  }
  function show() {
    const area = game.status?.[name];
    if (area) camera.moveTo(poseAround(camera, area), true);
  }

  // All three are always there, so that none moves under a second press.
  const buttons = [
    ui.button('Set', set),
    ui.button('Show', show),
    ui.button('Remove', () => game.status?.[name] && session.request(name, {})),
  ];
  for (const button of buttons) button.ariaLabel = `${button.textContent} the ${name}`;
  const detail = h('small');
  ui.watch([game.changed], () => {
    const area = game.status?.[name];
    setText(detail, area ? formatRect(area) : unset);
    for (const button of buttons.slice(1)) button.ariaDisabled = String(!area);
  });
  return h('li', '', h('div', 'grow', title, detail), h('div', 'row', ...buttons));
}

/** @type {(ui: PanelContext, deps: Deps<'session'>) => HTMLSelectElement} */
function savesChoice(ui, { session }) {
  const select = choice('A season begins from', { '': 'Nothing' });
  ui.attempt(async () => {
    const { saves } = await session.request('saves', {});
    const listed = [...select.options].map(({ value }) => value);
    const missing = saves.filter(({ name, automatic }) => !automatic && !listed.includes(name));
    select.append(...missing.map(({ name }) => new Option(name, name)));
  });
  return select;
}

/** Holds the owner's changes until they are saved. Any other field follows the board. */
class SettingsForm {
  #game;
  #fields;

  /** @type {Map<string, Event>} the latest input to each setting that the owner has touched */
  #edited = new Map();

  /**
   * @param {Game} game
   * @param {Record<keyof BoardSettings, import('../setting-fields.js').SettingField>} fields
   */
  constructor(game, fields) {
    this.#game = game;
    this.#fields = fields;
    for (const [name, { element }] of Object.entries(fields)) {
      element.addEventListener('input', (event) => this.#edited.set(name, event));
    }
  }

  get isEdited() {
    return this.#edited.size > 0;
  }

  /** @returns {Partial<BoardSettings>} */
  get changes() {
    const edited = Object.entries(this.#fields).filter(([name]) => this.#edited.has(name));
    return Object.fromEntries(edited.map(([name, field]) => [name, field.read()]));
  }

  show() {
    for (const [name, value] of Object.entries(this.#game.status?.settings ?? {})) {
      const field = this.#fields[/** @type {keyof BoardSettings} */ (name)];
      if (!this.#edited.has(name)) field.show(value);
    }
  }

  /**
   * Once the request succeeds, the fields follow the board again, except any edited meanwhile.
   * @param {Promise<unknown>} request
   */
  async resetAfter(request) {
    const sent = new Map(this.#edited);
    await request;
    for (const [name, input] of sent) {
      if (this.#edited.get(name) === input) this.#edited.delete(name);
    }
  }
}

/** @type {(deps: PanelDeps) => Panel} */
export const publicBoardPanel = (deps) => ({
  title: 'Public board',
  className: 'public',
  role: 'owner',
  build(ui) {
    const { session, notifier } = deps;
    const { game } = session;
    const fields = {
      budget_cells: countField('Each player’s budget, in cells', 'No limit'),
      budget_refill_ms: durationField('An empty budget refills in', 'minute'),
      max_edit_cells: countField('A guest’s largest edit, in cells', 'No limit'),
      protect_colors: tickField('Guests leave other colours alone'),
      season_ms: durationField('A season lasts', 'day', 'No end'),
      season_save: choiceField(savesChoice(ui, { session })),
      recent_chat: countField('Lines of chat for latecomers', 'None'),
      timelapse_role: choiceField(choice('Who may make timelapses', TIMELAPSE_ROLES)),
    };
    const settings = new SettingsForm(game, fields);

    /** @param {Fields<'configure'>} changes */
    async function configure(changes) {
      await settings.resetAfter(session.request('configure', changes));
      show();
      notifier.info('The settings are saved.');
    }

    const save = () => settings.isEdited && configure(settings.changes);

    async function endSeason() {
      // The number is that of the question, so a season that begins meanwhile is left alone.
      const { status } = game;
      if (!status || !(await ui.confirm(askToEndSeason(status)))) return;
      await session.request('end_season', { season: status.season?.number ?? 1 });
    }

    /** @type {(label: string, preset: 'public' | 'none', question: Question) => HTMLElement} */
    const presetButton = (label, preset, question) =>
      ui.button(label, async () => (await ui.confirm(question)) && configure({ preset }));

    const state = h('small', { className: 'grow', role: 'status' });
    const form = ui.form('Save', save);
    const [submit] = form.getElementsByTagName('button');
    function show() {
      settings.show();
      submit.ariaDisabled = String(!settings.isEdited);
      setText(state, settings.isEdited ? 'Your changes are not saved yet.' : '');
    }
    form.oninput = show;
    ui.watch([game.changed], show);

    const body = h(
      'div',
      'scroll',
      h('small', '', PRESET_TEXT),
      h(
        'div',
        'pairs',
        presetButton('Use the preset', 'public', PRESET_QUESTION),
        presetButton('Turn off', 'none', TURN_OFF_QUESTION),
      ),
      h('h3', '', 'Fair play'),
      fields.budget_cells.element,
      fields.budget_refill_ms.element,
      fields.max_edit_cells.element,
      fields.protect_colors.element,
      h('small', '', GUEST_TEXT),
      h('h3', '', 'Places'),
      h('ul', 'places', placeRow(ui, 'home', deps), placeRow(ui, 'arena', deps)),
      chosenAreaNote(ui, '“Set” uses', deps),
      h('h3', '', 'Seasons'),
      fields.season_ms.element,
      fields.season_save.element,
      h('small', '', 'To begin from a pattern, save it under History first.'),
      ui.button('End season now', endSeason, 'danger'),
      h('h3', '', 'Sharing'),
      fields.recent_chat.element,
      fields.timelapse_role.element,
    );
    form.className = 'settings';
    form.append(body, h('div', 'row', state, submit));
    return [form];
  },
});
