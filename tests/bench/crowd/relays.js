// The scenarios with relays. All their viewers behave like the page.
import { printRow } from '../table.js';
import {
  alternate,
  delivered,
  EDITING,
  medianOf,
  messageMicros,
  number,
  percent,
  printTitledHead,
  ROUNDS,
  serverLoad,
  VIEWS,
  watch,
} from './measure.js';
import { startLifeboard, startRelayed, UNLIMITED } from './processes.js';

const RELAYS = 4;
const [FEW, MANY] = [500, 5000];
const EDITED = { ...EDITING, viewers: 1000, editors: 50 };

const direct = async (settings) =>
  watch(await startLifeboard(VIEWS.field, ...UNLIMITED), { as_page: 1, ...settings });
const relayed = async (count, settings) =>
  watch(await startRelayed(VIEWS.field, count), { as_page: 1, ...settings });

const natsLoad = (report) => report.natsSeconds / report.seconds;
const natsRate = (report) => report.natsBytes / report.seconds;

/** The server's work as the crowd grows. Even the few cover the whole field at each relay. */
async function growth() {
  const rounds = await alternate({
    [FEW]: () => relayed(RELAYS, { viewers: FEW }),
    [MANY]: () => relayed(RELAYS, { viewers: MANY }),
  });
  printTitledHead(
    `The same area, through ${RELAYS} relays (medians of ${ROUNDS}):`,
    ...[
      'Viewers',
      'Frames delivered',
      "Server's core",
      'Change',
      "NATS's core",
      'Through NATS a second',
      "Relays' core",
    ],
  );
  for (const count of [FEW, MANY]) {
    const middle = (pick) => medianOf(rounds, (round) => pick(round[count], round[FEW]));
    printRow(
      number(count),
      percent(middle(delivered), 1),
      percent(middle(serverLoad), 2),
      percent(middle((report, few) => serverLoad(report) / serverLoad(few) - 1)),
      percent(middle(natsLoad), 2),
      `${number(middle(natsRate) / 1e6, 1)} MB`,
      percent(middle((report) => report.frontSeconds / report.seconds)),
    );
  }
}

/** One relay in the place of the server. */
async function hop() {
  const rounds = await alternate({
    direct: () => direct({ viewers: MANY }),
    relayed: () => relayed(1, { viewers: MANY }),
    directEdits: () => direct(EDITED),
    relayedEdits: () => relayed(1, EDITED),
  });
  printTitledHead(
    `${number(MANY)} viewers, and then ${EDITED.editors} editors before ${number(EDITED.viewers)} (medians of ${ROUNDS}):`,
    ...['Way', 'Frames delivered', 'CPU a message', 'To direct', "With the server's and NATS's"],
    ...['An edit to the others, p50', 'p99', 'Added at p99'],
  );
  const allMicros = (report) =>
    messageMicros(report) +
    (report.natsSeconds
      ? ((report.serverSeconds + report.natsSeconds) * 1e6) / report.messages
      : 0);
  for (const way of ['direct', 'relayed']) {
    const viewing = (pick) => medianOf(rounds, (round) => pick(round[way], round.direct));
    const editing = (pick) =>
      `${number(
        medianOf(rounds, (round) => pick(round[`${way}Edits`].editMs, round.directEdits.editMs)),
        1,
      )} ms`;
    printRow(
      way,
      percent(viewing(delivered), 1),
      `${number(viewing(messageMicros), 1)} µs`,
      ...[messageMicros, allMicros].map(
        (pick) =>
          `${number(
            viewing((report, base) => pick(report) / pick(base)),
            2,
          )}x`,
      ),
      editing((times) => times.p50),
      editing((times) => times.p99),
      editing((times, base) => times.p99 - base.p99),
    );
  }
}

export async function relays() {
  await growth();
  await hop();
}

/** The board stays stopped, since a line costs less than its ticks vary. */
async function chat(viewers) {
  const server = await startRelayed(VIEWS.field, RELAYS);
  return watch({ ...server, startTicking() {} }, { as_page: 1, viewers, chat_lines: 8 });
}

/** What one more of each thing costs the server, as the difference between two crowds. */
export async function relayCosts() {
  const crowd = { viewers: 2500 };
  const rounds = await alternate({
    few: () => relayed(RELAYS, { viewers: FEW }),
    many: () => relayed(RELAYS, { viewers: MANY }),
    oneRelay: () => relayed(1, crowd),
    calm: () => relayed(RELAYS, crowd),
    panning: () => relayed(RELAYS, { ...crowd, pans: 1000 }),
    surveying: () => relayed(RELAYS, { ...crowd, overviews: 200 }),
    fewChat: () => chat(FEW),
    manyChat: () => chat(MANY),
  });
  printTitledHead(
    `What the server spends (medians of ${ROUNDS}):`,
    ...['On', 'Processor time', "NATS's time", 'Bytes through NATS'],
  );
  const printCosts = (name, each) =>
    printRow(
      name,
      ...['serverSeconds', 'natsSeconds'].map(
        (field) => `${number(medianOf(rounds, (round) => each(round, field)) * 1e6)} µs`,
      ),
      number(medianOf(rounds, (round) => each(round, 'natsBytes'))),
    );
  const extra = (report, base, field) =>
    report[field] / report.seconds - base[field] / base.seconds;
  const errand = (name) => (round, field) =>
    (extra(round[name], round.calm, field) * round[name].seconds) / round[name].errands;
  printCosts(
    'A relay, each second',
    ({ calm, oneRelay }, field) => extra(calm, oneRelay, field) / (RELAYS - 1),
  );
  printCosts(
    'A join',
    ({ few, many }, field) => (many.joining[field] - few.joining[field]) / (MANY - FEW),
  );
  printCosts('A pan', errand('panning'));
  printCosts('An overview', errand('surveying'));
  const line = (report, field) => report[field] / report.errands;
  printCosts(
    'A chat line, for each 1,000 viewers',
    ({ fewChat, manyChat }, field) =>
      ((line(manyChat, field) - line(fewChat, field)) * 1000) / (MANY - FEW),
  );
  const resident = medianOf(
    rounds,
    ({ few, many }) => (many.serverResident - few.serverResident) / (MANY - FEW),
  );
  console.log(`\nThe server's memory for each viewer: ${number(resident)} bytes.`);
}
