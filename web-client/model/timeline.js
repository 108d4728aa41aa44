// Lays a game's past out along a line, from 0 at its oldest moment to 1 at the present.
//
// Generations take most of the length. Each mark also gets some of its own, so that edits can be
// told apart even when they were all made at one generation.
import { clamp } from './geometry.js';

/** The length that a mark gets, until the marks together have their greatest share. */
const MARK_LENGTH = 0.03;
const MAX_MARKS_SHARE = 0.5;

/**
 * A place on the line. Its `moment` is null for the present.
 * @typedef {{at: number, generation: number, moment: Moment | null, mark?: EditMark}} Stop
 */

export class Timeline {
  /** @type {Stop[]} the oldest moment, each mark and the present, which may be one of the others */
  stops;

  /** How far from a stop a place still counts as that stop. */
  #reach;

  /** @param {Omit<TimelineAck, 'saves' | 'last_edit'>} ack */
  constructor({ oldest_generation: oldest, oldest_seq: seq, generation: newest, marks }) {
    const span = newest - oldest;
    const share = span > 0 ? Math.min(MAX_MARKS_SHARE, marks.length * MARK_LENGTH) : 1;
    const markLength = marks.length > 0 ? share / marks.length : 0;
    this.#reach = markLength / 3;

    this.stops = [{ at: 0, generation: oldest, moment: { seq } }];
    for (const [i, mark] of marks.entries()) {
      const { generation } = mark;
      const at = ((1 - share) * (generation - oldest)) / (span || 1) + (i + 1) * markLength;
      this.stops.push({ at, generation, moment: { seq: mark.seq }, mark });
    }
    const present = this.present.generation === newest ? this.stops.pop() : null;
    this.stops.push({ ...present, at: 1, generation: newest, moment: null });
  }

  get present() {
    return this.stops[this.stops.length - 1];
  }

  /**
   * The moment that is nearest to a place.
   * @type {(at: number) => Stop}
   */
  nearest(at) {
    const index = this.stops.findIndex((stop) => stop.at >= at);
    if (index <= 0) return index === 0 ? this.stops[0] : this.present;
    const [before, after] = this.stops.slice(index - 1);
    const [from, length] = this.#gap(before, after);
    const part = clamp((at - from) / length, 0, 1);
    const generation =
      before.generation + Math.round(part * (after.generation - before.generation));
    if (generation > before.generation && generation < after.generation) {
      return this.#atGeneration(generation);
    }
    return part < 0.5 ? before : after;
  }

  /**
   * Where a stop of an earlier timeline of the same game now is. It keeps its moment.
   * @type {(stop: Stop) => Stop}
   */
  relocate(stop) {
    const { moment, generation } = stop;
    if (!moment) return this.present;
    const same = this.stops.find((each) => stop.mark && each.mark?.seq === stop.mark.seq);
    const isOldest = 'seq' in moment && !stop.mark;
    return { ...stop, at: isOldest ? 0 : (same ?? this.#atGeneration(generation)).at };
  }

  /**
   * The next mark or end of the line, earlier (-1) or later (1).
   * @type {(from: Stop, direction: number) => Stop}
   */
  nextStop({ at }, direction) {
    return direction < 0
      ? (this.stops.findLast((stop) => stop.at < at) ?? this.stops[0])
      : (this.stops.find((stop) => stop.at > at) ?? this.present);
  }

  /**
   * The same, but no more than one generation away.
   * @type {(from: Stop, direction: number) => Stop}
   */
  nextMoment(from, direction) {
    const stop = this.nextStop(from, direction);
    const isNear = Math.abs(stop.generation - from.generation) <= 1;
    return isNear ? stop : this.#atGeneration(from.generation + direction);
  }

  /**
   * A generation includes the edits made at it, as in a rewind.
   * @type {(generation: number) => Stop}
   */
  #atGeneration(generation) {
    const index = this.stops.findLastIndex((stop) => stop.generation <= generation);
    const [before, after] = this.stops.slice(Math.max(0, index));
    if (!after || before.generation >= generation) return before;
    const [from, length] = this.#gap(before, after);
    const part = (generation - before.generation) / (after.generation - before.generation);
    return { at: from + part * length, generation, moment: { generation } };
  }

  /**
   * The start and the length of the room for the generations between two stops.
   * @type {(before: Stop, after: Stop) => number[]}
   */
  #gap(before, after) {
    const reach = Math.min(this.#reach, (after.at - before.at) / 3);
    return [before.at + reach, after.at - before.at - 2 * reach];
  }
}
