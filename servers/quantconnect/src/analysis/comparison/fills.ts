// Order ids mean nothing across runs, so fills are paired by symbol, side and time.
import { groupBy } from '@marketglass/core/collections';
import { divide, multiply, sum } from '@marketglass/core/decimal';
import { HOUR, isoTime, SECOND } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import type { Fill } from '@marketglass/venue-quantconnect/lean';

/** Longer than a session, since daily data stamps a fill at the open with the close. Shorter than the wait for the next. */
const MAX_DELAY_MS = 12 * HOUR;

/** All that one order filled of one security. A live order often fills in parts where a backtest's fills at once. */
export interface Execution {
  ticker: string;
  time: number;
  /** Negative for a sale. */
  quantity: number;
  price: number;
}

/** `fills` are in time order, and so is the result. */
export function executionsOf(fills: Fill[]): Execution[] {
  const byOrder = groupBy(fills, (fill) => (fill.security.id === fill.order.security.id ? fill.order : fill));
  return [...byOrder.values()].map((own) => {
    const [{ security, time, quantity, price }] = own;
    if (own.length === 1) return { ticker: security.ticker, time, quantity, price };
    const total = sum(own.map((fill) => fill.quantity));
    const paid = sum(own.map((fill) => multiply(fill.quantity, fill.price)));
    return { ticker: security.ticker, time, quantity: total, price: divide(paid, total) ?? price };
  });
}

type Pair = { a: Execution; b: Execution } | { a: Execution; b?: undefined } | { a?: undefined; b: Execution };

const gapBetween = (a: Execution | undefined, b: Execution | undefined) =>
  a && b ? Math.abs(a.time - b.time) : Infinity;

/** Walks both lists once, and pairs two unless the next of either list is nearer in time. */
function pairInTime(first: Execution[], second: Execution[]): Pair[] {
  const pairs: Pair[] = [];
  let inFirst = 0;
  let inSecond = 0;
  for (;;) {
    const a = first[inFirst];
    const b = second[inSecond];
    const gap = gapBetween(a, b);
    const nextGap = Math.min(gapBetween(first[inFirst + 1], b), gapBetween(a, second[inSecond + 1]));
    const pair: Pair | undefined =
      a && b && gap <= MAX_DELAY_MS && gap <= nextGap ? { a, b } : a && (!b || a.time <= b.time) ? { a } : b && { b };
    if (!pair) return pairs;
    pairs.push(pair);
    if (pair.a) inFirst++;
    if (pair.b) inSecond++;
  }
}

const eitherOf = (pair: Pair) => (pair.a === undefined ? pair.b : pair.a);

function pairsOf(first: Execution[], second: Execution[]): Pair[] {
  const keyOf = ({ ticker, quantity }: Execution) => `${quantity > 0} ${ticker}`;
  // The fills of one instant have no order of their own, so they are paired by size.
  const inOrder = (all: Execution[]) => all.toSorted((x, y) => x.time - y.time || x.quantity - y.quantity);
  const inFirst = groupBy(inOrder(first), keyOf);
  const inSecond = groupBy(inOrder(second), keyOf);
  return [...new Set([...inFirst.keys(), ...inSecond.keys()])]
    .flatMap((key) => pairInTime(inFirst.get(key) ?? [], inSecond.get(key) ?? []))
    .sort((x, y) => eitherOf(x).time - eitherOf(y).time);
}

function differenceOf({ a, b }: Pair): string {
  if (!a || !b) return a ? 'only in a' : 'only in b';
  const isSamePrice = Math.abs(a.price - b.price) <= Math.abs(a.price) * 1e-9;
  return [a.time !== b.time && 'time', a.quantity !== b.quantity && 'quantity', !isSamePrice && 'price']
    .filter(Boolean)
    .join(', ');
}

const meanOf = (values: number[]) =>
  values.length > 0 ? Number((values.reduce((total, value) => total + value, 0) / values.length).toFixed(2)) + 0 : null;

/** `price_gap_bps` is how much worse b's prices were, for the mean pair. Values in several currencies could not weigh it. */
function tally(pairs: Pair[]) {
  const matched = pairs.flatMap(({ a, b }) => (a && b ? { a, b } : []));
  const priced = matched.filter(({ a }) => a.price > 0);
  return {
    matched: matched.length,
    identical: matched.filter((pair) => differenceOf(pair) === '').length,
    only_a: pairs.filter(({ b }) => !b).length,
    only_b: pairs.filter(({ a }) => !a).length,
    price_gap_bps: meanOf(priced.map(({ a, b }) => 1e4 * Math.sign(a.quantity) * (b.price / a.price - 1))),
    delay_seconds: meanOf(matched.map(({ a, b }) => (b.time - a.time) / SECOND)),
  };
}

function pairRow(pair: Pair): Row {
  const { a, b } = pair;
  const { ticker, quantity } = eitherOf(pair);
  return {
    symbol: ticker,
    side: quantity > 0 ? 'buy' : 'sell',
    differs_in: differenceOf(pair),
    a_time: a && isoTime(a.time),
    b_time: b && isoTime(b.time),
    a_quantity: a && Math.abs(a.quantity),
    b_quantity: b && Math.abs(b.quantity),
    a_price: a?.price,
    b_price: b?.price,
  };
}

/** `differing` has the first `count` differences, and `bySymbol` starts with the symbol that has the most. */
export function compareFills(first: Execution[], second: Execution[], count: number) {
  const pairs = pairsOf(first, second);
  const differing = pairs.filter((pair) => differenceOf(pair) !== '');
  const bySymbol = [...groupBy(pairs, (pair) => eitherOf(pair).ticker)].map(([symbol, own]) => ({
    symbol,
    ...tally(own),
  }));
  const differences = (row: ReturnType<typeof tally>) => row.matched - row.identical + row.only_a + row.only_b;
  return {
    totals: tally(pairs),
    bySymbol: bySymbol.sort((x, y) => differences(y) - differences(x)),
    differing: differing.slice(0, count).map(pairRow),
    differingCount: differing.length,
  };
}
