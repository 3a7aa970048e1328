import { dirname } from 'node:path';
import type { Runtime } from '@marketglass/core/runtime';
import { COMPLETE, type Completeness, mergeWarnings, notice } from '../completeness.ts';
import type { Backtest } from '../lean/backtest.ts';
import { heldBy } from '../memory/held.ts';
import { countInput } from '../memory/input-limit.ts';
import { sizeOfOrders } from '../memory/sizes.ts';
import { missingOrders, type RunContents } from './contents.ts';
import { DAILY_EVENTS_NAME, listFolder, stemOf } from './folder.ts';
import {
  eventFilesBeside,
  type JoinedOrders,
  orWithoutEvents,
  overfillWarning,
  readEventFiles,
  withEvents,
} from './join-events.ts';
import { joinDeployment } from './live-orders.ts';
import { type LocalRun, openLiveRun, openLocalRun, stateWarnings } from './local-run.ts';
import { readOnce, sizeOfContents } from './read-file.ts';
import { type LeanFile, locateLeanFile } from './zipped.ts';

type Joined = Pick<Backtest, 'orders' | 'trades'> & { completeness: Completeness };

/** The events files that a result's orders were joined with. */
const joins = new WeakMap<RunContents, { versions: string; inputBytes: number; completeness: Completeness }>();

const versionsOf = (files: LeanFile[]) => files.map(({ version }) => version).join();

/** The joined orders take the place of the result's own, which would otherwise be held twice. */
async function joinResult(
  { file, contents }: LocalRun,
  runtime: Runtime,
  maxEventBytes: number,
): Promise<JoinedOrders> {
  const files = await eventFilesBeside(file, runtime);
  const versions = versionsOf(files);
  const known = joins.get(contents);
  if (known?.versions === versions) {
    countInput(versions, known.inputBytes);
    return { orders: contents.orders, completeness: known.completeness };
  }
  if (files.reduce((total, { bytes }) => total + bytes, 0) > maxEventBytes) {
    const leftOut = `The order events are over ${maxEventBytes / 1e6} MB and were not read, so orders show no fees or messages.`;
    return { orders: ownOrders(contents), completeness: notice(leftOut) };
  }
  const { told, inputBytes } = await readEventFiles(files, runtime);
  const own = ownOrders(contents);
  const { orders, completeness } = files.length > 0 ? withEvents(own, told) : { orders: own, completeness: COMPLETE };
  contents.orders = orders;
  joins.set(contents, { versions, inputBytes, completeness });
  heldBy(runtime).resize(file.version, sizeOfContents(contents));
  return { orders, completeness };
}

/** A result's orders without the events that were joined to them. */
const ownOrders = (contents: RunContents) =>
  joins.has(contents)
    ? contents.orders.map((order) => ({ ...order, events: null, algorithmId: null }))
    : contents.orders;

async function readResult(run: LocalRun, runtime: Runtime, maxEventBytes: number): Promise<Joined> {
  const { contents } = run;
  const { orders, trades } = contents;
  const hasOwnEvents = !joins.has(contents) && orders.some(({ events }) => events);
  if (orders.length === 0 || hasOwnEvents) return contents;
  const joined = await orWithoutEvents(() => ownOrders(contents), joinResult(run, runtime, maxEventBytes));
  return { orders: joined.orders, trades, completeness: mergeWarnings(contents.completeness, joined.completeness) };
}

/** A live run writes one events file a day, and any one of them stands for them all. */
async function ordersOfAllDays({ file, contents }: LocalRun, runtime: Runtime) {
  if (!DAILY_EVENTS_NAME.test(file.path)) return contents.orders;
  const { files } = await listFolder(dirname(file.path), runtime);
  const paths = files.filter((path) => DAILY_EVENTS_NAME.test(path) && stemOf(path) === stemOf(file.path));
  const days = await Promise.all(paths.map((path) => locateLeanFile(path, runtime)));
  return readOnce(`days ${versionsOf(days)}`, runtime, async () => {
    const { told, inputBytes } = await readEventFiles(days, runtime);
    return { value: told, inputBytes, heapBytes: sizeOfOrders(told) };
  });
}

async function readEventsAlone(run: LocalRun, runtime: Runtime): Promise<Joined> {
  const orders = await ordersOfAllDays(run, runtime);
  const completeness = mergeWarnings(
    notice(
      "An order-events file has no order types, tags, quotes, statistics or equity, and no count to check it against. The run's result file has those.",
    ),
    missingOrders(orders, null, 'The events tell of'),
    overfillWarning(orders),
  );
  return { orders, trades: null, completeness };
}

function joinParts(run: LocalRun, runtime: Runtime, maxEventBytes: number): Promise<Joined> | Joined {
  switch (run.contents.kind) {
    case 'result':
      return readResult(run, runtime, maxEventBytes);
    case 'live':
      return joinDeployment(run, runtime);
    case 'events':
      return readEventsAlone(run, runtime);
    default:
      return run.contents;
  }
}

interface LocalReading {
  /** Takes only a live run, which may be running. */
  isLive?: boolean;
  /** A result's events are left out above this size, for a question that hardly needs them. */
  maxEventBytes?: number;
}

/** All that the files at `path` hold of a run's orders and trades. */
export async function readLocalBacktest(path: string, runtime: Runtime, reading: LocalReading = {}): Promise<Backtest> {
  const { isLive = false, maxEventBytes = Infinity } = reading;
  const run = await (isLive ? openLiveRun : openLocalRun)(path, runtime);
  const { kind, summary } = run.contents;
  const { orders, trades, completeness } = await joinParts(run, runtime, maxEventBytes);
  const warnings = mergeWarnings(stateWarnings(run, { isLive }), completeness);
  return { kind, orders, trades, summary, asOf: Date.now(), ...warnings };
}
