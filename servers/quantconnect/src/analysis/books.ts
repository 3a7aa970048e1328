import { uniqueBy } from '@marketglass/core/collections';
import { type Completeness, incomplete, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import {
  type Backtest,
  currencyInName,
  type Fill,
  fillsOf,
  hasOnlyDollarSign,
  hasUnknownFills,
  isDelivery,
  type LeanOrder,
  lacksSecurityId,
  type ReportedTrade,
  rootOf,
  type Security,
  statedCurrencyOf,
} from '@marketglass/venue-quantconnect/lean';
import { type DollarFinding, findDollar } from './account-currency.ts';
import { joinTrades } from './lean-trades.ts';
import { countUnsettled, type Lot, type MatchingRules, matchFills, type RebuiltTrade } from './matching.ts';
import { type GivenMultipliers, isInverse, multiplierFinder } from './multipliers.ts';
import { findSplits, type Split } from './splits.ts';
import type { Trade } from './trade.ts';

/** A backtest's fills, matched into trades. */
export interface Books extends MatchingRules {
  fills: Fill[];
  /** The trades that the fills alone show, which LEAN's figures are checked against. */
  rebuilt: RebuiltTrade[];
  /** In order of exit, with each leg of a spread apart. */
  trades: Trade[];
  /** Whether `trades` are the ones that LEAN reported. */
  followsLean: boolean;
  splits: Split[];
  /** The currencies of the fills. Amounts in two of them are never added or ranked together. */
  currencies: (string | null)[];
  /** One list for each security still held. */
  openLots: Lot[][];
  /** Null unless LEAN gives only `$` for the account's currency. */
  dollar: DollarFinding | null;
  completeness: Completeness;
}

const LIVE_NOTE =
  'Trades and positions are rebuilt from orders, which do not show what the account held when it was deployed.';

function rootsOf(securities: Security[]): string {
  const roots = [...new Set(securities.map((security) => rootOf(security).slice(0, 30)))];
  return roots.slice(0, 10).join(', ') + (roots.length > 10 ? ` and ${roots.length - 10} more` : '');
}

function multiplierWarnings(fills: Fill[], { multiplierOf }: MatchingRules, followsLean: boolean): Completeness {
  const traded = uniqueBy(fills, ({ security }) => security.id).map(({ security }) => security);
  const about = (test: (security: Security) => boolean, warn: (roots: string) => Completeness) =>
    traded.some(test) && warn(rootsOf(traded.filter(test)));
  return mergeWarnings(
    about(
      (security) => multiplierOf(security) === null && !isInverse(security),
      (roots) =>
        incomplete(
          `The contract multiplier of ${roots} is unknown, so ${followsLean ? 'volume and costs' : 'profit and volume'} that need it are null. Pass multipliers.`,
        ),
    ),
    about(isInverse, (roots) =>
      incomplete(`${roots}: coin-margined contracts have no plain multiplier, so their profit and volume are null.`),
    ),
    about(
      (security) => security.market === 'future_option' && multiplierOf(security) !== null,
      (roots) => notice(`Options on ${roots} are given their future's multiplier, which is the usual case.`),
    ),
    about(
      (security) => security.market === null && !security.ticker.startsWith('/'),
      (roots) =>
        notice(`The source does not say what kind of security ${roots} is. Its multiplier is taken as 1 unless given.`),
    ),
  );
}

function orderWarnings({ orders, complete }: Backtest): Completeness {
  const unknown = orders.filter(hasUnknownFills).length;
  const unread = orders.filter(({ status }) => status.startsWith('unknown_')).filter((order) => !order.events).length;
  const unidentified = new Set(orders.filter(lacksSecurityId).map(({ security }) => security.ticker));
  return mergeWarnings(
    !complete && incomplete('Trades and positions are rebuilt from what could be read, and may be wrong.'),
    unknown > 0 &&
      incomplete(`${unknown} orders filled in part, and the source does not say how much. Their fills are left out.`),
    unread > 0 && incomplete(`${unread} orders have an unknown status and no events. They are not counted as fills.`),
    orders.some(({ type }) => type?.startsWith('unknown_')) &&
      notice('Some orders are of a type that we do not know. Their fills are counted as ordinary ones.'),
    orders.some((order) => !lacksSecurityId(order) && unidentified.has(order.security.ticker)) &&
      incomplete("Some orders lack their security's id, so they could not be matched with its other orders."),
  );
}

function settlementWarning(trades: Trade[]): Completeness | false {
  const unsettled = countUnsettled(trades);
  return (
    unsettled > 0 &&
    incomplete(
      `${unsettled} trades end in the cash settlement of an index option, which this source does not record. Their profit is null, as is every total that needs it. The order events record it.`,
    )
  );
}

/** A trades CSV has LEAN's error on delivered shares, and no orders to check it by. */
function deliveryWarning(trades: Trade[], reported: ReportedTrade[]): Completeness | false {
  const listed = new Set(reported.map(({ pnl }) => pnl));
  return (
    trades.some(({ pnl }) => pnl !== null && !listed.has(pnl)) &&
    notice(
      'The file shows some share trades at 100 times what their prices give, as LEAN did for an exercise. They are corrected.',
    )
  );
}

/** A sale forced by a delisting names no currency, but the security's other fills do. */
function withCurrencies(fills: Fill[]): Fill[] {
  const currencies = new Map<string, string | null>();
  for (const { security, currency } of fills) if (currency) currencies.set(security.id, currency);
  return fills.map((fill) => {
    const { security, currency } = fill;
    if (currency) return fill;
    if (!currencies.has(security.id)) currencies.set(security.id, currencyInName(security));
    const known = currencies.get(security.id);
    return known ? { ...fill, currency: known } : fill;
  });
}

function openBooks(backtest: Backtest, multipliers: GivenMultipliers): Books {
  const fills = withCurrencies(backtest.orders.flatMap(fillsOf)).sort((a, b) => a.time - b.time || a.place - b.place);
  const securities = [...backtest.orders, ...fills.filter(isDelivery)].map(({ security }) => security);
  const traded = uniqueBy(securities, ({ id, ticker }) => id + ticker);
  const multiplierOf = multiplierFinder(multipliers, traded);
  const { summary } = backtest;
  const statedRules = { multiplierOf, accountCurrency: statedCurrencyOf(summary) ?? 'USD' };
  const matched = matchFills(fills, statedRules);
  const dollar = summary && hasOnlyDollarSign(summary) ? findDollar(backtest, summary, fills, matched.trades) : null;
  const isOtherDollar = dollar !== null && dollar.currency !== 'USD';
  const rules = isOtherDollar ? { multiplierOf, accountCurrency: dollar.currency } : statedRules;
  // The account's currency decides which profits are rounded, so another one needs the fills matched again.
  const { trades: rebuilt, openLots } = isOtherDollar ? matchFills(fills, rules) : matched;
  const { trades, followsLean } = joinTrades(backtest, fills, rebuilt, rules);
  const splits = findSplits(fills, trades, followsLean);
  const currencies = [...new Set(fills.map(({ currency }) => currency))];
  const completeness = mergeWarnings(
    orderWarnings(backtest),
    multiplierWarnings(fills, rules, followsLean),
    settlementWarning(trades),
    backtest.kind === 'live' && notice(LIVE_NOTE),
    backtest.kind === 'trades' && deliveryWarning(trades, backtest.trades ?? []),
  );
  return { ...rules, fills, rebuilt, trades, followsLean, splits, openLots, currencies, dollar, completeness };
}

/** The books of the last run asked about, so that paging its trades does not match them again. They go with its orders. */
let kept = new WeakMap<LeanOrder[], { key: string; books: Books }>();

export function booksOf(backtest: Backtest, multipliers: GivenMultipliers = {}): Books {
  const key = JSON.stringify([multipliers, backtest.complete, backtest.trades?.length, backtest.trades?.[0]]);
  const known = kept.get(backtest.orders);
  if (known?.key === key) return known.books;
  kept = new WeakMap();
  const books = openBooks(backtest, multipliers);
  kept.set(backtest.orders, { key, books });
  return books;
}

/** The account's currency as results show it. It is null where the source does not tell. */
export const accountCurrencyOf = ({ summary }: Backtest, { dollar }: Books) =>
  dollar ? dollar.currency : statedCurrencyOf(summary);

export const unknownDollarNotice = ({ dollar }: Books) =>
  dollar?.currency === null &&
  notice('account_currency is null: LEAN gives only the sign $, and its amounts show that the account is not in USD.');
