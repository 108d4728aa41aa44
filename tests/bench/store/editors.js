// Clients that edit as fast as they are acked, or at a set rate, and count the acks.
import { setTimeout as sleep } from 'node:timers/promises';

import { connect } from '../../support/client.js';

/** Each toggles cells at random within `side` of the origin. */
export async function connectEditors(server, count, side) {
  const tally = { acks: 0, errors: 0, onAck: null };
  const senders = [];
  for (let i = 0; i < count; i++) {
    const { socket } = await connect(server.socketUrl);
    const place = () => Math.floor(Math.random() * side);
    const send = () => socket.send(`{"type":"toggle","id":1,"x":${place()},"y":${place()}}`);
    // The support client keeps every message, which would be the bottleneck here.
    socket.removeAllListeners('message').on('message', (text) => {
      if (text.includes('"error"')) tally.errors++;
      if (!text.includes('"ack"')) return;
      tally.acks++;
      tally.onAck?.(send);
    });
    senders.push(send);
  }

  /** Gives the acks a second while `drive` runs. */
  async function measure(drive) {
    const [acks, began] = [tally.acks, performance.now()];
    await drive();
    if (tally.errors) throw new Error(`${tally.errors} edits were refused`);
    return ((tally.acks - acks) * 1000) / (performance.now() - began);
  }

  return {
    /** Each keeps `depth` edits on their way. */
    async pipeline(depth, ms) {
      tally.onAck = (send) => send();
      for (let i = 0; i < depth; i++) senders.forEach((send) => send());
      await sleep(300);
      return measure(() => sleep(ms)).finally(() => (tally.onAck = null));
    },
    trickle(perSecond, ms) {
      return measure(async () => {
        const began = performance.now();
        for (let sent = 0; performance.now() - began < ms; await sleep(2)) {
          const due = ((performance.now() - began) * perSecond) / 1000;
          for (; sent < due; sent++) senders[sent % count]();
        }
      });
    },
  };
}
