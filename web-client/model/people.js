// Who is here, where they point and look, and what they have said.
import { Signal } from './signal.js';

const MAX_CHAT_LINES = 200;

export class People {
  online = 0;

  /** @type {Map<number, Seat>} */
  seats = new Map();

  /** @type {ChatLine[]} */
  chat = [];

  /** The id of the player whose view ours follows, or 0. */
  followed = 0;
  changed = new Signal();
  moved = new Signal();

  /** @type {Signal<ChatLine>} */
  spoke = new Signal();

  /** @returns {Seat[]} one for each player, however many windows they have open */
  get players() {
    return [...new Map([...this.seats.values()].map((seat) => [seat.id, seat])).values()];
  }

  /** @param {number} id */
  find(id) {
    return [...this.seats.values()].findLast((seat) => seat.id === id);
  }

  /** @param {Message} frame */
  apply({ type, online, seats, cursors, views }) {
    const afresh = type === 'snapshot';
    if (afresh) this.seats.clear();
    this.online = online ?? this.online;
    for (const { seat, ...player } of seats ?? []) {
      const before = this.seats.get(seat);
      if (player.id === undefined) this.seats.delete(seat);
      else this.seats.set(seat, before?.id === player.id ? { ...before, ...player } : player);
    }
    for (const [seat, x, y] of cursors ?? [])
      this.#amend(seat, { cursor: x === undefined ? x : { x, y } });
    for (const [seat, x, y, w, h] of views ?? []) this.#amend(seat, { view: w && { x, y, w, h } });
    if (afresh || seats || online !== undefined) this.changed.emit();
    if (afresh || seats || cursors || views) this.moved.emit();
  }

  /** @type {(seat: number, news: Partial<Seat>) => void} */
  #amend(seat, news) {
    Object.assign(this.seats.get(seat) ?? {}, news);
  }

  /** @param {number} id */
  follow(id) {
    this.followed = id;
    this.changed.emit();
    this.moved.emit();
  }

  /** @param {ChatLine} line */
  hear(line) {
    if (this.chat.push(line) > MAX_CHAT_LINES) this.chat.shift();
    this.spoke.emit(line);
  }
}
