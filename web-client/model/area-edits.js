// The edits that bear on an area, gathered over several requests, and who made them.

const MAX_LISTED = 100;

/** @typedef {{id: number, name: string, inside: number, outside: number, since: number}} Suspect */

export class AreaEdits {
  /** @type {EditRecord[]} the latest that were made in it, newest first */
  inside = [];

  /** @type {EditRecord[]} those made outside it, without which it would differ */
  causes = [];

  /** @type {Map<number, EditAuthor>} of all that were made in it */
  #authors = new Map();

  /** The first seq that has not been seen. */
  get next() {
    return this.inside.length > 0 ? this.inside[0].seq + 1 : undefined;
  }

  /** @param {Requests['edits'][1]} found from `next` on */
  add({ edits, players }) {
    this.inside = [...edits, ...this.inside].slice(0, MAX_LISTED);
    for (const author of players) {
      const { edits: before = 0, first_seq: first } = this.#authors.get(author.id) ?? {};
      const merged = { edits: before + author.edits, first_seq: first ?? author.first_seq };
      this.#authors.set(author.id, { ...author, ...merged });
    }
  }

  /** @returns {Suspect[]} with `since`, the first of their edits of either kind */
  get players() {
    /** @type {Map<number, Suspect>} */
    const byId = new Map();
    for (const { id, name, edits, first_seq: since } of this.#authors.values()) {
      byId.set(id, { id, name, inside: edits, outside: 0, since });
    }
    for (const { player: id, name, seq } of this.causes) {
      const { inside = 0, outside = 0, since = seq } = byId.get(id) ?? {};
      byId.set(id, { id, name, inside, outside: outside + 1, since: Math.min(since, seq) });
    }
    return [...byId.values()];
  }
}
