import { basename } from 'node:path';
import { groupBy } from '@marketglass/core/collections';
import { sum } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { DAY } from '@marketglass/core/time';
import { COMPLETE, type Completeness, incomplete, mergeWarnings } from '../completeness.ts';
import { describeSource } from '../lean/backtest.ts';
import { Malformed } from '../lean/fields.ts';
import { fillsOf, hasUnknownFills } from '../lean/fills.ts';
import type { Portfolio } from '../lean/holdings.ts';
import type { LeanOrder } from '../lean/order.ts';
import type { ReportedTrade } from '../lean/reported-trade.ts';
import { sizeOfOrders } from '../memory/sizes.ts';
import { missingOrders, type RunContents } from './contents.ts';
import { DATED_NAME, stemOf } from './folder.ts';
import { eventFilesBeside, type JoinedOrders, orWithoutEvents, readEventFiles, withEvents } from './join-events.ts';
import { type DatedFile, datedFilesBeside, oneFileADay, readDatedFiles } from './live-files.ts';
import { type LocalRun, openLiveRun, stateWarnings } from './local-run.ts';
import { nameOf, readOnce } from './read-file.ts';

const MAX_SYMBOLS_NAMED = 10;
/** LEAN keeps currencies and coins in its cash book, so their holdings need not follow from the fills. */
const HELD_AS_CASH = ['forex', 'crypto'];

const isClose = (a: number, b: number) => Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b));

const lastActivity = ({ orders }: RunContents) =>
  orders.reduce((latest, { createdAt, filledAt }) => Math.max(latest, filledAt ?? createdAt), 0);

function lastPoint({ charts }: RunContents): number {
  const series = [...charts.values()].flatMap((chart) => (chart instanceof Malformed ? [] : chart));
  return series.reduce((latest, { points }) => Math.max(latest, points.at(-1)?.[0] ?? 0), 0);
}

/** Each day's orders are in its day file, or else in its hour files, of which any chart's will do. */
function filesWithOrders(files: DatedFile[]): DatedFile[] {
  const days = oneFileADay(files, '10minute');
  const covered = new Set(days.map(({ start }) => start));
  const hours = files.filter(({ start }) => !covered.has(start - (start % DAY)));
  return [...days, ...new Map(hours.map((file) => [file.start, file])).values()].sort((a, b) => a.start - b.start);
}

/** LEAN rewrites the main file less often than the newest day's, so that one's portfolio counts if it has seen more. */
function newestPortfolio(main: RunContents, last: RunContents | undefined): RunContents {
  return last?.portfolio && lastActivity(last) > lastActivity(main) ? last : main;
}

const PROGRESS = ['open', 'cancel_pending', 'partially_filled', 'canceled', 'rejected', 'filled'];

/** Each order once, as the file that has seen it furthest gives it. */
function joinOrders(files: RunContents[]): LeanOrder[] {
  const byId = new Map<number | null, LeanOrder>();
  for (const order of files.flatMap(({ orders }) => orders)) {
    const known = byId.get(order.id);
    if (!known || PROGRESS.indexOf(order.status) >= PROGRESS.indexOf(known.status)) byId.set(order.id, order);
  }
  return [...byId.values()].sort((a, b) => (a.id ?? 0) - (b.id ?? 0));
}

/** For each security, the position that its fills leave and the quantity that they close. */
function tradedQuantities(orders: LeanOrder[]) {
  return [...groupBy(orders.flatMap(fillsOf), ({ security }) => security.id).values()].map((fills) => {
    const net = sum(fills.map(({ quantity }) => quantity));
    const gross = sum(fills.map(({ quantity }) => Math.abs(quantity)));
    return { security: fills[0].security, net, closed: (gross - Math.abs(net)) / 2 };
  });
}

type Traded = ReturnType<typeof tradedQuantities>;

/** A day file misses the trades of its day's last minutes, so the days' trades count only if they cover every fill. */
function ifWhole(trades: ReportedTrade[], traded: Traded): ReportedTrade[] | null {
  const bySecurity = groupBy(trades, ({ securityId }) => securityId);
  const isCovered = ({ security, closed }: Traded[number]) =>
    isClose(closed, sum(bySecurity.get(security.id)?.map(({ quantity }) => quantity) ?? []));
  return trades.length > 0 && traded.every(isCovered) ? trades : null;
}

/** A deployment takes over whatever its brokerage account holds, and no order shows that. */
function takenOverWarning(orders: LeanOrder[], traded: Traded, portfolio: RunContents['portfolio']): Completeness {
  if (portfolio instanceof Malformed || !portfolio?.holdings || orders.some(hasUnknownFills)) return COMPLETE;
  const held = new Map(portfolio.holdings.map(({ security, quantity }) => [security.id, quantity]));
  const net = new Map(traded.map(({ security, net }) => [security.id, net]));
  const differing = [...traded, ...portfolio.holdings]
    .map(({ security }) => security)
    .filter(({ id, market }) => !HELD_AS_CASH.includes(market ?? '') && held.get(id) !== null)
    .filter(({ id }) => !isClose(held.get(id) ?? 0, net.get(id) ?? 0));
  if (differing.length === 0) return COMPLETE;
  const tickers = [...new Set(differing.map(({ ticker }) => ticker))].slice(0, MAX_SYMBOLS_NAMED);
  return incomplete(
    `The fills do not add up to what the deployment holds of ${quote(tickers.join(', '), 200)}. It may have started with a position, or a split may have changed one. read_live_portfolio gives the holdings.`,
  );
}

async function joinEvents(run: LocalRun, orders: LeanOrder[], key: string, runtime: Runtime): Promise<JoinedOrders> {
  const files = await eventFilesBeside(run.file, runtime);
  return readOnce(`live ${key} ${files.map(({ version }) => version)}`, runtime, async () => {
    const { told, inputBytes } = await readEventFiles(files, runtime);
    const value = files.length > 0 ? withEvents(orders, told) : { orders, completeness: COMPLETE };
    return { value, inputBytes, heapBytes: sizeOfOrders(value.orders) };
  });
}

function mainFileWarning({ file }: LocalRun): Completeness {
  if (!DATED_NAME.test(file.path)) return COMPLETE;
  const name = quote(`${basename(stemOf(file.path))}.json`);
  return incomplete(`The deployment's main file, ${name}, is missing, so only the days that have a file were read.`);
}

/** Every order and closed trade of a deployment, each once, from all of its files. */
export async function joinDeployment(run: LocalRun, runtime: Runtime) {
  const main = run.contents;
  const dated = await readDatedFiles(filesWithOrders(await datedFilesBeside(run.file, runtime)), runtime);
  const own = joinOrders([...dated.parts.map(({ contents }) => contents), main]);
  const key = [run.file, ...dated.parts].map(({ version }) => version).join();
  const { orders, completeness } = await orWithoutEvents(() => own, joinEvents(run, own, key, runtime));
  const traded = tradedQuantities(orders);
  const tradesByDay = dated.parts.flatMap(({ contents, start, end }) =>
    (contents.trades ?? []).filter(({ exitTime }) => exitTime !== null && exitTime >= start && exitTime < end),
  );
  const missing = missingOrders(orders, main.summary?.orderCount ?? null, 'The files hold');
  const { portfolio } = newestPortfolio(main, dated.parts.at(-1)?.contents);
  return {
    orders,
    trades: ifWhole(tradesByDay, traded) ?? ifWhole(main.trades ?? [], traded),
    completeness: mergeWarnings(
      mainFileWarning(run),
      dated.completeness,
      completeness,
      missing,
      missing.complete && takenOverWarning(orders, traded, portfolio),
    ),
  };
}

/** A holding is named only by its id, which has the ticker at first listing. The orders have the present one. */
function withTickers({ holdings, cash }: Portfolio, orders: LeanOrder[]): Portfolio {
  const securities = new Map(orders.map(({ security }) => [security.id, security]));
  const named = holdings?.map((held) => ({ ...held, security: securities.get(held.security.id) ?? held.security }));
  return { holdings: named ?? null, cash };
}

/** What a local live run holds. `asOf` is the time of the last order or chart point in the file that says so. */
export async function readLocalPortfolio(
  path: string,
  runtime: Runtime,
): Promise<{ portfolio: Portfolio; asOf: number; completeness: Completeness }> {
  const run = await openLiveRun(path, runtime);
  const newest = filesWithOrders(await datedFilesBeside(run.file, runtime)).slice(-1);
  const { parts, completeness } = await readDatedFiles(newest, runtime);
  const source = newestPortfolio(run.contents, parts[0]?.contents);
  const { portfolio } = source;
  if (!portfolio)
    throw invalidInput(
      `${nameOf(run.file)} is ${describeSource(source.kind)} but no holdings. Give the live run's folder.`,
    );
  if (portfolio instanceof Malformed) {
    throw invalidInput(`The holdings of ${nameOf(run.file)} are damaged: ${portfolio.message}.`);
  }
  const asOf = Math.max(lastActivity(source), lastPoint(source)) || (source.summary?.createdAt ?? Date.now());
  return {
    portfolio: withTickers(portfolio, [...run.contents.orders, ...source.orders]),
    asOf,
    completeness: mergeWarnings(stateWarnings(run, { isLive: true }), completeness),
  };
}
