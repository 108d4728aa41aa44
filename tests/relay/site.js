// A server and two relays on a real NATS, with someone editing through each.
import assert from 'node:assert/strict';

import { boardCells } from '../support/cells.js';
import { Nats } from '../support/nats.js';
import { until } from '../support/process.js';
import { Relay } from '../support/relay.js';
import { Server, UNLIMITED } from '../support/server.js';

const SIDE = 512;
const VIEW = { x: 0, y: 0, w: SIDE, h: SIDE };
const EDITS_IN_FLIGHT = 8;

const keyOf = (n) => `${n % SIDE},${Math.floor(n / SIDE)}`;

/** Edit number n toggles a cell of its own on a stopped board, so a second time would undo it. */
class Model {
  /** The board's, before any edit. */
  firstSeq = 0;
  sent = 0;
  acked = new Set();
}

/** Edits without a pause, and like the page connects again but never sends an edit twice. */
class Editor {
  client = null;
  ackCount = 0;
  /** The `{ code, reason }` of each connection that it has lost. */
  closes = [];
  #isOn = true;
  #finished;

  constructor(relay, model) {
    Object.assign(this, { relay, model });
    this.#finished = this.#run();
    this.#finished.catch(() => {}); // until `stop` throws it
  }

  async #run() {
    while (this.#isOn) {
      this.client = await until(
        () => !this.#isOn || this.relay.connect({ view: VIEW }).catch(() => null),
      );
      if (!this.#isOn) return;
      const lanes = Array.from({ length: EDITS_IN_FLIGHT }, () => this.#edit(this.client));
      if ((await Promise.all(lanes)).includes('closed')) this.closes.push(await this.client.closed);
    }
  }

  async #edit(client) {
    while (this.#isOn) {
      const n = this.model.sent++;
      const at = { x: n % SIDE, y: Math.floor(n / SIDE) };
      const reply = await client.ask('toggle', at).catch(() => null);
      if (!reply) return 'closed';
      assert.equal(reply.type, 'ack', reply.message);
      this.model.acked.add(n);
      this.ackCount++;
      if (client.cells.has(keyOf(n))) continue;
      // A close ends the view, and then sends the acks that were waiting for it.
      await assert.rejects(client.request('sync'), /closed/, 'an ack came before its frame');
    }
    return 'stopped';
  }

  /** Waits until some more edits have been acked. */
  goesOn() {
    const wanted = this.ackCount + 3 * EDITS_IN_FLIGHT;
    return Promise.race([this.#finished, until(() => this.ackCount >= wanted, 'more acks')]);
  }

  stop() {
    this.#isOn = false;
    return this.#finished;
  }
}

export class Site {
  model = new Model();
  editors = [];

  /** `options` are those of `Nats`. All is stopped when the test `t` ends. */
  static async start(t, options) {
    const site = new Site();
    const nats = (site.nats = await new Nats(options).start());
    site.server = await new Server({ args: [...nats.args, ...UNLIMITED] }).start();
    site.relays = await Promise.all([0, 1].map(() => new Relay({ args: nats.args }).start()));
    t.after(() => site.#stop());
    await site.isHealthy();
    return site;
  }

  async #stop() {
    await Promise.allSettled(this.editors.map((editor) => editor.stop()));
    await Promise.all([...this.relays, this.server].map((each) => each.stop())).finally(() =>
      this.nats.kill(),
    );
  }

  /** Waits until that is the status of each relay's /healthz. */
  async hasHealth(status) {
    for (const relay of this.relays) {
      await until(async () => (await relay.fetch('healthz')).status === status, `a ${status}`);
    }
  }

  isHealthy() {
    return this.hasHealth(200);
  }

  /** Gives the editors, once both are under way. */
  async edit() {
    const admin = await this.server.admin();
    this.model.firstSeq = (await admin.request('sync')).seq;
    await admin.close();
    this.editors = this.relays.map((relay) => new Editor(relay, this.model));
    await this.goesOn();
    return this.editors;
  }

  goesOn() {
    return Promise.all(this.editors.map((editor) => editor.goesOn()));
  }

  /**
   * Stops the editors, and checks the board and the views of `viewers` against the model. Gives the
   * number of edits that were made but never acked.
   */
  async check(viewers = this.editors) {
    await Promise.all(this.editors.map((editor) => editor.stop()));
    const admin = await this.server.admin();
    const { seq } = await admin.request('sync');
    const cells = await boardCells(admin);
    const made = new Set(cells.map(([x, y]) => y * SIDE + x));
    const lost = [...this.model.acked].filter((n) => !made.has(n));
    assert.deepEqual(lost, [], 'acked edits were lost');
    assert.equal(seq - this.model.firstSeq, made.size, 'an edit was made twice');
    for (const { client } of viewers) {
      await client.request('sync');
      assert.deepEqual(client.live, cells);
    }
    return made.size - this.model.acked.size;
  }
}
