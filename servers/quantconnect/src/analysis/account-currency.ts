// Tells which dollar an account is in when LEAN gives only the sign `$`. LEAN's amounts are in the account's currency
// and ours are in those of the fills, so the two are equal only where a fill's currency is the account's.
import { groupBy } from '@marketglass/core/collections';
import {
  addFees,
  type Backtest,
  DOLLAR_SIGN_CURRENCIES,
  type Fill,
  feesOf,
  hasUnknownFills,
  isExercise,
  type ReportedTrade,
  type Summary,
  statisticValue,
} from '@marketglass/venue-quantconnect/lean';
import type { RebuiltTrade } from './matching.ts';
import { knownMultiplier } from './multipliers.ts';

/** LEAN rounds to cents, so a smaller amount says too little about a rate. */
const MIN_AMOUNT = 1;
/** Amounts that are further apart than this share of their size were converted at a rate other than 1. */
const MIN_RATE_GAP = 0.001;
/** LEAN converts a pair's profit at its latest price, which can lie this far from the fill's. */
const PAIR_PRICE_GAP = { usual: 0.005, max: 0.03 };

/** What one comparison says: that `currency` is the account's, or that it is not. */
interface Clue {
  currency: string;
  isAccountCurrency: boolean;
}

/** Gives no clue where the amounts are neither equal nor clearly different. */
function compareAmounts(
  currency: string | null,
  ours: number,
  lean: number | null,
  gap = { usual: 1e-9, max: MIN_RATE_GAP },
): Clue[] {
  if (currency === null || lean === null || Math.abs(ours) < MIN_AMOUNT || lean / ours <= 0) return [];
  const isWithin = (share: number) => Math.abs(lean - ours) <= 0.0101 + Math.abs(ours) * share;
  if (isWithin(gap.usual)) return [{ currency, isAccountCurrency: true }];
  return isWithin(gap.max) ? [] : [{ currency, isAccountCurrency: false }];
}

/** The multiplier of a fill whose value LEAN surely counts as we do, or else undefined. */
function sureMultiplier({ order, security }: Fill): number | undefined {
  const isAssumed = security.market === null || security.market === 'future_option';
  return isAssumed || isExercise(order) ? undefined : knownMultiplier(security);
}

const total = <Item>(items: readonly Item[], amountOf: (item: Item) => number) =>
  items.reduce((sum, item) => sum + amountOf(item), 0);

/** Compares the trades that closed one security at one instant. */
function cluesFromExit(ours: [RebuiltTrade, ...RebuiltTrade[]], reported: ReportedTrade[]): Clue[] {
  const [{ exit }] = ours;
  const multiplier = sureMultiplier(exit);
  const quantityGap = total(ours, ({ quantity }) => quantity) - total(reported, ({ quantity }) => quantity);
  if (multiplier === undefined || Math.abs(quantityGap) > 1e-9) return [];
  const profit =
    multiplier *
    total(ours, (trade) => (trade.exit.price - trade.entry.price) * Math.sign(trade.entry.quantity) * trade.quantity);
  const leanProfit = total(reported, ({ pnl }) => pnl);
  // A pair's own price converts its profit into its base currency, so USDJPY also tells about USD.
  const base = exit.security.market === 'forex' ? exit.security.ticker.slice(0, 3) : null;
  return [
    ...compareAmounts(exit.currency, profit, leanProfit),
    ...compareAmounts(base, profit / exit.price, leanProfit, PAIR_PRICE_GAP),
  ];
}

/** One clue for each currency, by majority, because a split or a rate near 1 can mislead on a single trade. */
function cluesFromTrades(trades: RebuiltTrade[], summary: Summary): Clue[] {
  const reportedAt = groupBy(summary.trades, ({ securityId, exitTime }) => `${securityId} ${exitTime}`);
  const oursAt = groupBy(trades, ({ exit }) => `${exit.security.id} ${exit.time}`);
  const clues = [...oursAt].flatMap(([key, ours]) => cluesFromExit(ours, reportedAt.get(key) ?? []));
  return [...groupBy(clues, ({ currency }) => currency)].map(([currency, own]) => ({
    currency,
    isAccountCurrency: own.filter((clue) => clue.isAccountCurrency).length >= own.length / 2,
  }));
}

function cluesFromFees({ orders }: Backtest, { statistics }: Summary): Clue[] {
  const fee = addFees(orders.flatMap((order) => feesOf(order) ?? (order.price === 0 ? [] : [null])));
  return fee ? compareAmounts(fee.currency, fee.amount, statisticValue(statistics['Total Fees'])) : [];
}

function cluesFromVolume(fills: Fill[], { runtimeStatistics }: Summary): Clue[] {
  const currency = fills[0]?.currency ?? null;
  if (fills.some((fill) => fill.currency !== currency || sureMultiplier(fill) === undefined)) return [];
  const volume = total(fills, (fill) => Math.abs(fill.quantity * fill.price) * (sureMultiplier(fill) ?? 0));
  return compareAmounts(currency, volume, statisticValue(runtimeStatistics.Volume));
}

export interface DollarFinding {
  /** Null if the amounts rule out USD and do not show which dollar it is. */
  currency: string | null;
  /** Whether the amounts say nothing either way, so that `currency` is only LEAN's default. */
  isDefault: boolean;
}

export function findDollar(backtest: Backtest, summary: Summary, fills: Fill[], trades: RebuiltTrade[]): DollarFinding {
  const hasEveryFill = backtest.complete && !backtest.orders.some(hasUnknownFills);
  const clues = [
    ...cluesFromTrades(trades, summary),
    ...(hasEveryFill ? [...cluesFromFees(backtest, summary), ...cluesFromVolume(fills, summary)] : []),
  ];
  const confirmed = DOLLAR_SIGN_CURRENCIES.find((dollar) =>
    clues.some((clue) => clue.isAccountCurrency && clue.currency === dollar),
  );
  if (confirmed) return { currency: confirmed, isDefault: false };
  const isUsdRuledOut = clues.some(({ currency }) => currency === 'USD');
  return isUsdRuledOut ? { currency: null, isDefault: false } : { currency: 'USD', isDefault: true };
}
