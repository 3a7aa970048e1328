import { CodedError } from '@marketglass/core/errors';
import { HOUR, isoTime, MINUTE } from '@marketglass/core/time';
import { fundingBetween, mergePayments, type Payment, paymentAt } from '@marketglass/markets/funding';
import { readKeptFunding } from '@marketglass/markets/kept-funding';
import { type Listing, wholeListing } from '@marketglass/markets/listing';
import type { FundingHistory } from '@marketglass/markets/model/candles';
import type { FundingRate } from '@marketglass/markets/model/market-data';
import { isWithin, type TimeRange } from '@marketglass/markets/paging/by-time';
import type { Exchange } from './ccxt.ts';
import type { CcxtMarket } from './markets.ts';
import { finiteOrNull, listingOf, positiveOrNull, withGaps } from './rows.ts';
import type { Session } from './session.ts';

/** Few exchanges refuse a page of this size. */
const PAGE_ROWS = 100;
const MAX_REQUESTS = 100;
const MIN_INTERVAL = HOUR;
const MAX_INTERVAL = 8 * HOUR;
/** Exchanges stamp a payment a little after it falls due, and publish it later still. */
const STAMP_DELAY = 5 * MINUTE;

/** A method whose code does not name `until` would pass it on to the exchange, which may refuse it. */
const takesUntil = (exchange: Exchange) => /["'`]until["'`]/.test(String(exchange.fetchFundingRateHistory));

const intervalsOf = (payments: Payment[]) =>
  payments.slice(1).map(({ time }, index) => time - (payments[index]?.time ?? time));

/** The payments that the exchange gives for a span, or its latest ones. */
async function fetchPage(session: Session, market: CcxtMarket, span?: TimeRange): Promise<Payment[]> {
  const outcome = await session.run((exchange) => {
    const params = span && takesUntil(exchange) ? { until: span.end } : {};
    return exchange.fetchFundingRateHistory(market.unified, span?.start, PAGE_ROWS, params);
  });
  const { items, complete } = listingOf(session, 'funding payments', outcome, (row) => {
    const time = positiveOrNull(row.timestamp);
    const rate = finiteOrNull(row.fundingRate);
    return time === null || rate === null ? undefined : paymentAt(time, rate);
  });
  if (!complete) throw session.badReply('sent a funding payment that could not be read');
  const payments = mergePayments(items);
  if (intervalsOf(payments).some((interval) => interval < MIN_INTERVAL / 2)) {
    throw session.badReply('sent samples of its funding rate, which are not the payments that it made');
  }
  return payments;
}

/** A page may hold the oldest or the newest payments of a span, or ignore it, so both of its sides are asked for again. */
async function fetchPayments(session: Session, market: CcxtMarket, whole: TimeRange): Promise<Payment[]> {
  const pages: Payment[][] = [];
  const queue = [whole];
  for (let span = queue.pop(); span; span = queue.pop()) {
    if (pages.length === MAX_REQUESTS) {
      const problem = `This span takes more than ${MAX_REQUESTS} requests for ${session.name}'s funding`;
      throw new CodedError('limit_exceeded', `${problem}. Use a shorter one.`);
    }
    const asked = span;
    const inSpan = (payments: Payment[]) => payments.filter(({ time }) => isWithin(time, asked));
    let page = inSpan(await fetchPage(session, market, asked));
    // An exchange that reads a fixed stretch from the start gives nothing when that lies before its history.
    if (page.length === 0 && asked === whole) page = inSpan(await fetchPage(session, market));
    pages.push(page);
    const [first] = page;
    if (!first) continue;
    const sides = [
      { start: asked.start, end: first.time },
      { start: (page.at(-1) ?? first).time + STAMP_DELAY, end: asked.end },
    ];
    queue.push(...sides.filter(({ start, end }) => end - start > MIN_INTERVAL - 2 * STAMP_DELAY));
  }
  return mergePayments(...pages);
}

/** The stretches after the first payment in which one must have been made, and none is known. */
function holesIn(payments: Payment[], end: number): TimeRange[] {
  const intervals = intervalsOf(payments);
  return payments.flatMap(({ time }, index) => {
    const next = payments[index + 1]?.time ?? end;
    // An interval is taken for a change of schedule unless it is longer than those on both sides of it.
    const around = [intervals[index - 1], intervals[index + 1] ?? (next === end ? 0 : undefined)];
    const longest = Math.min(MAX_INTERVAL, Math.max(...around.map((interval) => interval ?? MAX_INTERVAL)));
    return next - time > longest + STAMP_DELAY ? [{ start: time, end: next }] : [];
  });
}

async function readHistory(session: Session, market: CcxtMarket, start: number, end: number) {
  const now = session.clock.now();
  const until = Math.min(end, now);
  const payments = await fetchPayments(session, market, { start, end: until });
  const [hole] = holesIn(payments, market.isTrading === false ? 0 : until);
  const missing =
    hole && `gave no funding payment of ${market.symbol} between ${isoTime(hole.start)} and ${isoTime(hole.end)}`;
  return { ...fundingBetween(payments, start, end, now), missing };
}

/** `end` is included. The store keeps only unbroken stretches, so a hole is met again at each read. */
function readThroughStore(
  session: Session,
  market: CcxtMarket,
  start: number,
  end: number,
  onHole: (problem: string) => void,
): Promise<FundingHistory> {
  async function read(from: number, to: number) {
    const { payments, reachesBackTo, missing } = await readHistory(session, market, from, to + 1);
    if (missing) onHole(missing);
    return { payments, reachesBackTo };
  }
  const feed = { cacheKey: `${session.cacheScope} ${market.unified}`, now: () => session.clock.now(), read };
  return readKeptFunding(feed, start, end, session.runtime);
}

/** For a backtest, which cannot use a history with a hole in it. `end` is included. */
export function readUnbrokenFunding(session: Session, market: CcxtMarket, start: number, end: number) {
  return readThroughStore(session, market, start, end, (problem) => {
    throw session.badReply(problem);
  });
}

export async function readFundingListing(
  session: Session,
  market: CcxtMarket,
  { start, end }: TimeRange,
): Promise<Listing<FundingRate>> {
  let missing: string | undefined;
  const { payments, reachesBackTo } = await readThroughStore(session, market, start, end - 1, (hole) => {
    missing ??= hole;
  });
  const intervals = intervalsOf(payments);
  const rates = payments.map(({ time, rate }, index) => {
    const interval = missing ? undefined : (intervals[index - 1] ?? intervals[index]);
    return { symbol: market.symbol, time, rate, intervalHours: interval ? Math.round(interval / HOUR) : null };
  });
  const gaps = [
    reachesBackTo !== null &&
      `${session.name} gave no funding payment of ${market.symbol} before ${isoTime(reachesBackTo)}.`,
    missing && `${session.name} ${missing}.`,
  ];
  return withGaps(wholeListing(rates, session.clock.now()), gaps);
}
