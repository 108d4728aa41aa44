// Who is here, where they point and look, and what they have said.
import { Signal } from './signal.js';

const MAX_CHAT_LINES = 200;

export class People {
  /** How many players are connected. Only the most active have seats. */
  online = 0;

  /** @type {Map<number, Seat>} by seat number */
  seats = new Map();

  /** @type {ChatLine[]} */
  chat = [];

  /** Lines came or went, or were read. */
  chatChanged = new Signal();

  /** @type {WeakSet<ChatLine>} */
  #unread = new WeakSet();

  /** @type {Pick<Player, 'id' | 'name'> | null} whose view ours follows, even while away */
  followed = null;

  /** Someone came, went or was renamed, or `followed` changed. */
  changed = new Signal();

  /** A cursor or a view may have changed. */
  moved = new Signal();

  /** @type {Signal<ChatLine>} a line has just been said */
  chatted = new Signal();

  /** @returns {Seat[]} one for each player, however many windows they have open */
  get players() {
    const byId = new Map([...this.seats.values()].map((seat) => [seat.id, seat]));
    return [...byId.values()];
  }

  /** The followed player's seat. A restart may give them another id, so the name counts most. */
  get leader() {
    const namesakes = [...this.seats.values()].filter(({ name }) => name === this.followed?.name);
    return namesakes.findLast(({ id }) => id === this.followed?.id) ?? namesakes.at(-1);
  }

  /** How many lines were said while the player was here, and have not been seen. */
  get unread() {
    return this.chat.filter((line) => this.#unread.has(line)).length;
  }

  /** @param {number} id */
  find(id) {
    return [...this.seats.values()].findLast((seat) => seat.id === id);
  }

  /** @param {PresenceUpdate & Pick<Frame, 'type'>} frame */
  apply({ type, online, seats, cursors, views }) {
    const isSnapshot = type === 'snapshot';
    if (isSnapshot) this.seats.clear();
    this.online = online ?? this.online;

    for (const update of seats ?? []) this.#assignSeat(update);
    for (const entry of cursors ?? []) {
      const seat = this.seats.get(entry[0]);
      if (seat) seat.cursor = entry.length === 1 ? undefined : { x: entry[1], y: entry[2] };
    }
    for (const entry of views ?? []) {
      const seat = this.seats.get(entry[0]);
      if (!seat) continue;
      seat.view =
        entry.length === 1 ? undefined : { x: entry[1], y: entry[2], w: entry[3], h: entry[4] };
    }

    if (isSnapshot || seats || online !== undefined) this.changed.emit();
    if (isSnapshot || seats || cursors || views) this.moved.emit();
  }

  /** Empties the seats. The chat stays. */
  clear() {
    this.apply({ type: 'snapshot', online: 0 });
  }

  /** @param {Player | null} player */
  follow(player) {
    this.followed = player && { id: player.id, name: player.name };
    this.changed.emit();
    this.moved.emit();
  }

  /** @param {ChatLine} line */
  addChatLine(line) {
    this.#unread.add(line);
    this.#setChat([...this.chat, line]);
    this.chatted.emit(line);
  }

  /**
   * A line that was held already stays the same object, and so is neither shown nor unread anew.
   * @param {ChatLine[]} lines the server's recent ones
   */
  replaceChat(lines) {
    /** @param {ChatLine} line */
    const keyOf = ({ line, time_ms: timeMs }) => `${line} ${timeMs}`;
    const held = new Map(this.chat.map((line) => [keyOf(line), line]));
    this.#setChat(lines.map((line) => held.get(keyOf(line)) ?? line));
  }

  /** @param {ChatRemoval} removal */
  removeChat(removal) {
    this.#setChat(
      this.chat.filter(({ line, player }) =>
        'line' in removal ? line !== removal.line : player !== removal.player,
      ),
    );
  }

  markRead() {
    this.#unread = new WeakSet();
    this.chatChanged.emit();
  }

  /** @param {ChatLine[]} lines */
  #setChat(lines) {
    this.chat = lines.slice(-MAX_CHAT_LINES);
    this.chatChanged.emit();
  }

  /** @param {SeatUpdate} update */
  #assignSeat(update) {
    if (!('id' in update)) {
      this.seats.delete(update.seat);
      return;
    }
    // The cursor and the view stay only if the player does.
    const { seat, ...player } = update;
    const before = this.seats.get(seat);
    if (this.followed && before?.id === player.id && before === this.leader) {
      this.followed = { id: player.id, name: player.name };
    }
    this.seats.set(seat, before?.id === player.id ? { ...before, ...player } : player);
  }
}
