import { uniqueBy } from '@marketglass/core/collections';
import {
  allCaveats,
  type Backtest,
  type Caveats,
  lacking,
  noting,
} from '@marketglass/venue-quantconnect/lean/backtest';
import { accountCurrencyOf, currencyInName } from '@marketglass/venue-quantconnect/lean/currency';
import { type Fill, fillsOf, hasUnknownFills, isDelivery } from '@marketglass/venue-quantconnect/lean/fills';
import type { LeanOrder } from '@marketglass/venue-quantconnect/lean/order';
import { rootOf, type Security } from '@marketglass/venue-quantconnect/lean/security';
import { type GivenMultipliers, isInverse, multiplierFinder } from './multipliers.ts';
import { type ClosedTrade, countUnsettled, type Lot, matchFills, type Terms } from './trades.ts';

/** A backtest's fills, matched into trades. */
export interface Books extends Terms {
  fills: Fill[];
  trades: ClosedTrade[];
  /** Of the fills. Amounts in two of them are never added or ranked together. */
  currencies: (string | null)[];
  /** One list for each security still held. */
  openLots: Lot[][];
  caveats: Caveats;
}

function rootsOf(securities: Security[]): string {
  const roots = [...new Set(securities.map((security) => rootOf(security).slice(0, 30)))];
  return roots.slice(0, 10).join(', ') + (roots.length > 10 ? ` and ${roots.length - 10} more` : '');
}

function multiplierCaveats(fills: Fill[], { multiplierOf }: Terms): Caveats {
  const traded = uniqueBy(fills, ({ security }) => security.id).map(({ security }) => security);
  const about = (test: (security: Security) => boolean, caveat: (roots: string) => Caveats) =>
    traded.some(test) && caveat(rootsOf(traded.filter(test)));
  return allCaveats(
    about(
      (security) => multiplierOf(security) === null && !isInverse(security),
      (roots) =>
        lacking(
          `The contract multiplier of ${roots} is unknown, so profit and volume that need it are null. Pass multipliers.`,
        ),
    ),
    about(isInverse, (roots) =>
      lacking(`${roots}: coin-margined contracts have no plain multiplier, so their profit and volume are null.`),
    ),
    about(
      (security) => security.market === 'future_option' && multiplierOf(security) !== null,
      (roots) => noting(`Options on ${roots} are given their future's multiplier, which is the usual case.`),
    ),
    about(
      (security) => security.market === null && !security.ticker.startsWith('/'),
      (roots) =>
        noting(`The source does not say what kind of security ${roots} is. Its multiplier is taken as 1 unless given.`),
    ),
  );
}

function orderCaveats({ orders, complete }: Backtest): Caveats {
  const unknown = orders.filter(hasUnknownFills).length;
  const unread = orders.filter(({ status }) => status.startsWith('unknown_')).filter((order) => !order.events).length;
  const lacksId = ({ security }: LeanOrder) => security.id === security.ticker;
  const unidentified = new Set(orders.filter(lacksId).map(({ security }) => security.ticker));
  return allCaveats(
    !complete && lacking('Trades and positions are rebuilt from what could be read, and may be wrong.'),
    unknown > 0 &&
      lacking(`${unknown} orders filled in part, and the source does not say how much. Their fills are left out.`),
    unread > 0 && lacking(`${unread} orders have an unknown status and no events. They are not counted as fills.`),
    orders.some(({ type }) => type?.startsWith('unknown_')) &&
      noting('Some orders are of a type that we do not know. Their fills are counted as ordinary ones.'),
    orders.some((order) => !lacksId(order) && unidentified.has(order.security.ticker)) &&
      lacking("Some orders lack their security's id, so they could not be matched with its other orders."),
  );
}

function settlementCaveat(trades: ClosedTrade[]): Caveats | false {
  const unsettled = countUnsettled(trades);
  return (
    unsettled > 0 &&
    lacking(
      `${unsettled} trades end in the cash settlement of an index option, which this source does not record. Their profit is null, as is every total that needs it. The order events record it.`,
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
  const accountCurrency = accountCurrencyOf(backtest.summary) ?? 'USD';
  const securities = [...backtest.orders, ...fills.filter(isDelivery)].map(({ security }) => security);
  const traded = uniqueBy(securities, ({ id, ticker }) => id + ticker);
  const terms = { multiplierOf: multiplierFinder(multipliers, traded), accountCurrency };
  const { trades, openLots } = matchFills(fills, terms);
  const currencies = [...new Set(fills.map(({ currency }) => currency))];
  const caveats = allCaveats(orderCaveats(backtest), multiplierCaveats(fills, terms), settlementCaveat(trades));
  return { ...terms, fills, trades, openLots, currencies, caveats };
}

/** By a file's orders, so that paging its trades does not match them again. */
const kept = new WeakMap<LeanOrder[], { key: string; books: Books }>();

export function booksOf(backtest: Backtest, multipliers: GivenMultipliers = {}): Books {
  const key = JSON.stringify([multipliers, backtest.complete]);
  const known = kept.get(backtest.orders);
  const books = known?.key === key ? known.books : openBooks(backtest, multipliers);
  kept.set(backtest.orders, { key, books });
  return books;
}
