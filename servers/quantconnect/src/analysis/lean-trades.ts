// Joins the trades that the fills show with those that LEAN reported. Only LEAN knows the currency rates, every
// multiplier, splits and the prices between fills. Only the fills show tags and combos, and where LEAN is wrong.
import { groupBy } from '@marketglass/core/collections';
import { divide, multiply, subtract, toCents } from '@marketglass/core/decimal';
import {
  type Backtest,
  closingPriceOf,
  type Fill,
  hasFillTime,
  isDelivery,
  isUndated,
  type ReportedTrade,
  type Security,
  securityFromId,
  securityFromTicker,
  settlementOf,
} from '@marketglass/venue-quantconnect/lean';
import type { MatchingRules, RebuiltTrade } from './matching.ts';
import { isInverse, looksLikeShare } from './multipliers.ts';
import { feeIn, type Trade, type TradeEnd } from './trade.ts';

/** Until July 2026 LEAN gave the shares delivered by an exercise the option's multiplier. */
export const DELIVERY_ERROR = 100;

type Described = ReportedTrade & { entryTime: number; exitTime: number; entryPrice: number; exitPrice: number };

const isDescribed = (trade: ReportedTrade): trade is Described =>
  [trade.side, trade.entryTime, trade.exitTime, trade.entryPrice, trade.exitPrice].every((part) => part !== null);

function endAt(fill: Fill, price: number | null): TradeEnd {
  const timing = hasFillTime(fill) ? 'fill' : isUndated(fill) ? 'unknown' : 'order';
  return { time: fill.time, timing, price, fill, orderId: fill.order.id };
}

export function tradeFromFills({ entry, exit, quantity, pnl, isWin, fee }: RebuiltTrade): Trade {
  const { security, currency } = exit;
  return {
    security,
    isLong: entry.quantity > 0,
    quantity,
    entry: endAt(entry, entry.price),
    exit: endAt(exit, closingPriceOf(exit)),
    currency,
    pnl,
    fee,
    isWin,
    amounts: { currency, gross: pnl, fees: feeIn(currency, fee) },
    mae: null,
    mfe: null,
  };
}

/** Makes a trade of one that the fills do not show, as after a split or under an algorithm's own way of grouping. */
function reportedTradeReader(fills: Fill[], { multiplierOf }: MatchingRules): (reported: Described) => Trade {
  const fillAt = new Map(fills.map((fill) => [`${fill.security.id} ${fill.time} ${fill.quantity > 0}`, fill]));
  const lastFillOf = new Map(fills.map((fill) => [fill.security.id, fill]));
  const securityOf = ({ securityId, ticker }: ReportedTrade): Security =>
    securityId === ticker ? securityFromTicker(ticker) : securityFromId(securityId, ticker);

  return (reported) => {
    const { securityId, quantity, orderIds } = reported;
    const isLong = reported.side === 'long';
    const end = (time: number, price: number, isBuy: boolean, listedId: number | undefined): TradeEnd => {
      const fill = fillAt.get(`${securityId} ${time} ${isBuy}`) ?? null;
      const isSettled = fill !== null && settlementOf(fill) !== 0;
      const orderId = fill?.order.id ?? listedId ?? null;
      return { time, timing: 'fill', price: isSettled ? closingPriceOf(fill) : price, fill, orderId };
    };
    const entry = end(reported.entryTime, reported.entryPrice, isLong, orderIds?.[0]);
    const exit = end(reported.exitTime, reported.exitPrice, !isLong, orderIds?.slice(1).at(-1));
    const known = exit.fill ?? lastFillOf.get(securityId);
    const security = known?.security ?? securityOf(reported);
    // With no orders, an index option that closed at 0 may have expired, or been settled for cash that is not recorded.
    if (fills.length === 0 && security.market === 'index_option' && exit.price === 0) exit.price = null;
    const currency = known?.currency ?? null;
    const multiplier = multiplierOf(security);
    const move = exit.price === null ? null : subtract(exit.price, reported.entryPrice);
    const pnl = move === null || multiplier === null ? null : multiply(move, isLong ? quantity : -quantity, multiplier);
    const amounts = { currency, gross: pnl, fees: null };
    const isWin = move === null ? null : (isLong ? move : -move) > 0;
    return { security, isLong, quantity, entry, exit, currency, pnl, fee: null, isWin, amounts, mae: null, mfe: null };
  };
}

/** A trades CSV does not show which exits were exercises, so any of its shares may have been delivered. */
const mayBeDelivered = ({ exit, security }: Trade) =>
  exit.fill ? isDelivery(exit.fill) : security.market === null && looksLikeShare(security);

/** LEAN's profit with its known errors put right, and the factor by which its MAE and MFE are too large, if known. */
function corrected(trade: Trade, lean: number, isInAccountCurrency: boolean) {
  const own = isInAccountCurrency && trade.pnl !== null ? toCents(trade.pnl) : null;
  const isOwn = (scale: number) => own !== null && Math.abs(own * scale - lean) <= 0.0101 * scale;
  // LEAN's closed trades treat a coin-margined contract as a linear one.
  if (isInverse(trade.security)) return { gross: null, scale: null };
  // They also close an index option at 0, and leave out the cash that it settled for.
  const maySettle = trade.exit.fill ? settlementOf(trade.exit.fill) !== 0 : trade.exit.price === null;
  if (maySettle) return { gross: own, scale: null };
  if (!mayBeDelivered(trade) || isOwn(1)) return { gross: lean, scale: 1 };
  if (isOwn(DELIVERY_ERROR)) return { gross: own, scale: DELIVERY_ERROR };
  return trade.exit.fill ? { gross: null, scale: null } : { gross: lean, scale: 1 };
}

/** Old results give their orders no fill times, but LEAN's trades have them. */
const dated = (end: TradeEnd, time: number | null): TradeEnd =>
  end.timing === 'fill' || time === null ? end : { ...end, time, timing: 'fill' };

/** `accountCurrency` is null only where the source names no currency at all. */
function withReport(trade: Trade, reported: ReportedTrade, accountCurrency: string | null, isRebuilt: boolean): Trade {
  const isInAccountCurrency = (trade.currency ?? accountCurrency) === accountCurrency;
  const { gross, scale } = corrected(trade, reported.pnl, isInAccountCurrency);
  const fee = trade.fee ?? (reported.fees === null ? null : { amount: reported.fees, currency: accountCurrency });
  const pnl = isInAccountCurrency && (!isRebuilt || trade.pnl === null) ? (gross ?? trade.pnl) : trade.pnl;
  // LEAN leaves both at 0 when an algorithm groups its trades from flat.
  const isMeasured = scale !== null && (reported.mae !== 0 || reported.mfe !== 0 || reported.pnl === 0);
  const excursion = (amount: number | null) =>
    isMeasured && amount !== null ? (scale === 1 ? amount : divide(amount, scale)) : null;
  const amounts =
    gross === null
      ? { currency: trade.currency, gross: pnl, fees: feeIn(trade.currency, fee) }
      : { currency: accountCurrency, gross, fees: reported.fees ?? feeIn(accountCurrency, fee) };
  const isWin = pnl === null ? trade.isWin : pnl > 0;
  const entry = dated(trade.entry, reported.entryTime);
  const exit = dated(trade.exit, reported.exitTime);
  return {
    ...trade,
    entry,
    exit,
    pnl,
    fee,
    isWin,
    amounts,
    mae: excursion(reported.mae),
    mfe: excursion(reported.mfe),
  };
}

const isSamePrice = (ours: number, lean: number | null) =>
  lean === null || Math.abs(ours - lean) <= Math.abs(ours) * 1e-6;

type Pair = [ours: RebuiltTrade, lean: ReportedTrade];

/** Whether the two closed the same quantity at one instant, from the same entry price. */
const isPair = (pair: [RebuiltTrade, ReportedTrade | undefined]): pair is Pair => {
  const [{ entry, exit, quantity }, lean] = pair;
  return lean?.exitTime === exit.time && lean.quantity === quantity && isSamePrice(entry.price, lean.entryPrice);
};

/** Pairs one security's trades. They are usually the same ones in the same order, which needs no search. */
function pairsAmong(rebuilt: RebuiltTrade[], reported: ReportedTrade[]): Pair[] {
  const inOrder = (own: RebuiltTrade[], theirs: ReportedTrade[] = []) =>
    own.map((trade, index): [RebuiltTrade, ReportedTrade | undefined] => [trade, theirs[index]]).filter(isPair);
  const pairs = inOrder(rebuilt, reported);
  if (pairs.length === Math.min(rebuilt.length, reported.length)) return pairs;
  const reportedAt = groupBy(reported, ({ exitTime, quantity }) => `${exitTime} ${quantity}`);
  const oursAt = groupBy(rebuilt, ({ exit, quantity }) => `${exit.time} ${quantity}`);
  return [...oursAt].flatMap(([key, own]) => inOrder(own, reportedAt.get(key)));
}

function pairsOf(rebuilt: RebuiltTrade[], reported: ReportedTrade[]): Pair[] {
  const reportedOf = groupBy(reported, ({ securityId }) => securityId);
  const oursOf = groupBy(rebuilt, ({ exit }) => exit.security.id);
  return [...oursOf].flatMap(([id, own]) => pairsAmong(own, reportedOf.get(id) ?? []));
}

/** A live run's files and a run in progress hold only some of LEAN's closed trades. */
function listsEveryTrade({ kind, summary }: Backtest, reported: ReportedTrade[]): boolean {
  const count = summary?.tradeTotals.count ?? reported.length;
  return kind !== 'live' && summary?.isFinished !== false && reported.length > 0 && reported.length === count;
}

/** The run's closed trades in order of exit: LEAN's if the source has them all, and else those that the fills show. */
export function joinTrades(backtest: Backtest, fills: Fill[], rebuilt: RebuiltTrade[], rules: MatchingRules) {
  const reported = backtest.trades ?? [];
  const accountCurrency = backtest.summary ? (rules.accountCurrency ?? '$') : null;
  const pairs = pairsOf(rebuilt, reported);
  const join = (ours: RebuiltTrade, lean: ReportedTrade | undefined) =>
    lean ? withReport(tradeFromFills(ours), lean, accountCurrency, true) : tradeFromFills(ours);
  const areSame = pairs.length === rebuilt.length && pairs.length === reported.length;
  if (areSame || !listsEveryTrade(backtest, reported) || !reported.every(isDescribed)) {
    const reportOf = new Map(pairs);
    return { trades: rebuilt.map((ours) => join(ours, reportOf.get(ours))), followsLean: areSame && pairs.length > 0 };
  }
  const rebuiltOf = new Map(pairs.map(([ours, lean]) => [lean, ours]));
  const read = reportedTradeReader(fills, rules);
  const trades = reported.map((lean) => {
    const ours = rebuiltOf.get(lean);
    return ours ? join(ours, lean) : withReport(read(lean), lean, accountCurrency, false);
  });
  return { trades: trades.sort((a, b) => a.exit.time - b.exit.time), followsLean: true };
}
