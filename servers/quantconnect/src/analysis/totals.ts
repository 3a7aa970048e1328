import { groupBy } from '@marketglass/core/collections';
import { multiply, sum, sumOrNull } from '@marketglass/core/decimal';
import { type Completeness, incomplete, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import { addFees, type Fee, feesOf, type LeanOrder } from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import type { Selection } from './selection.ts';
import { netOf, type Trade } from './trade.ts';

type CurrencyTotals = { currency: string | null; volume: number | null; gross_pnl: number | null };

export interface Totals {
  byCurrency: CurrencyTotals[];
  /** Null when the source does not say. */
  feesByCurrency: Fee[] | null;
  /** The currency of all fills. It is null when they are in several, or the source does not say. */
  currency: string | null;
  volume: number | null;
  grossPnl: number | null;
  fee: Fee | null;
  tradeFee: Fee | null;
  /** The closed trades' profit after their fees. It is null when it is in several currencies. */
  net: { amount: number | null; currency: string | null };
  completeness: Completeness;
}

function totalsByCurrency({ fills, trades }: Selection, { multiplierOf }: Books): CurrencyTotals[] {
  const tradesIn = groupBy(trades, ({ currency }) => currency);
  const fillsIn = groupBy(fills, ({ currency }) => currency);
  return [...new Set([...fillsIn.keys(), ...tradesIn.keys()])].map((currency) => {
    const volumes = (fillsIn.get(currency) ?? []).map(({ security, quantity, price }) => {
      const multiplier = multiplierOf(security);
      return multiplier && multiply(Math.abs(quantity), Math.abs(price), multiplier);
    });
    const profits = (tradesIn.get(currency) ?? []).map(({ pnl }) => pnl);
    return { currency, volume: sumOrNull(volumes), gross_pnl: sumOrNull(profits) };
  });
}

function feesOfOrders(orders: LeanOrder[]): Fee[] | null {
  const fees: Fee[] = [];
  for (const order of orders) {
    const own = feesOf(order);
    if (own) fees.push(...own);
    else if (order.status === 'filled' || order.price !== 0) return null;
  }
  return fees;
}

/** An order can fill in another period than the one in which it was made, so a part of a run goes by its fills. */
function feesByCurrency({ isWhole, orders, fills }: Selection): Fee[] | null {
  const fees = isWhole ? feesOfOrders(orders) : fills.map(({ fee }) => fee);
  if (!fees?.every((fee) => fee !== null)) return null;
  const charged = fees.filter(({ amount }) => amount !== 0);
  return [...groupBy(charged, (fee) => fee.currency)].map(([currency, own]) => ({
    currency,
    amount: sum(own.map(({ amount }) => amount)),
  }));
}

function netOfTrades(trades: Trade[]): Totals['net'] {
  const currency = trades[0]?.amounts.currency ?? null;
  if (trades.some(({ amounts }) => amounts.currency !== currency)) return { amount: null, currency: null };
  return { amount: sumOrNull(trades.map(({ amounts }) => netOf(amounts))), currency };
}

function currencyWarnings(currencies: CurrencyTotals[], fees: Fee[] | null): Completeness {
  const noRate = 'and the source holds no currency rates';
  return mergeWarnings(
    currencies.length > 1 &&
      incomplete(
        `Fills are in ${currencies.length} currencies, ${noRate}. gross_pnl and volume are null; see by_currency.`,
      ),
    !fees &&
      notice(
        'total_fees is unknown, not zero: the source has no order events for its fills. LEAN writes them beside a result, in a file named like it with -order-events.',
      ),
    (fees?.length ?? 0) > 1 &&
      notice(`Fees are in several currencies, ${noRate}. total_fees is null; see fees_by_currency.`),
  );
}

export function totalsOf(selection: Selection, books: Books): Totals {
  const byCurrency = totalsByCurrency(selection, books);
  const fees = feesByCurrency(selection);
  const none = { currency: null, volume: 0, gross_pnl: 0 };
  const whole = byCurrency.length > 1 ? undefined : (byCurrency[0] ?? none);
  return {
    byCurrency,
    feesByCurrency: fees,
    currency: whole?.currency ?? null,
    volume: whole?.volume ?? null,
    grossPnl: whole?.gross_pnl ?? null,
    fee: addFees(fees),
    tradeFee: fees || selection.trades.length > 0 ? addFees(selection.trades.map(({ fee }) => fee)) : null,
    net: netOfTrades(selection.trades),
    completeness: currencyWarnings(byCurrency, fees),
  };
}
