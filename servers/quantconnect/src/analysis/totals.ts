import { groupBy } from '@marketglass/core/collections';
import { multiply, sum, sumOrNull } from '@marketglass/core/decimal';
import { type Completeness, incomplete, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import { addFees, type Backtest, type Fee, feesOf } from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';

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
  completeness: Completeness;
}

function totalsByCurrency({ fills, trades, multiplierOf }: Books): CurrencyTotals[] {
  const tradesIn = groupBy(trades, ({ exit }) => exit.currency);
  return [...groupBy(fills, (fill) => fill.currency)].map(([currency, own]) => {
    const volumes = own.map(({ security, quantity, price }) => {
      const multiplier = multiplierOf(security);
      return multiplier && multiply(Math.abs(quantity), Math.abs(price), multiplier);
    });
    const profits = (tradesIn.get(currency) ?? []).map(({ pnl }) => pnl);
    return { currency, volume: sumOrNull(volumes), gross_pnl: sumOrNull(profits) };
  });
}

function feesByCurrency({ orders }: Backtest): Fee[] | null {
  const fees: Fee[] = [];
  for (const order of orders) {
    const own = feesOf(order);
    if (own) fees.push(...own);
    else if (order.status === 'filled' || order.price !== 0) return null;
  }
  return [...groupBy(fees, (fee) => fee.currency)].map(([currency, own]) => ({
    currency,
    amount: sum(own.map(({ amount }) => amount)),
  }));
}

function currencyWarnings({ currencies }: Books, fees: Fee[] | null): Completeness {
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

export function totalsOf(backtest: Backtest, books: Books): Totals {
  const byCurrency = totalsByCurrency(books);
  const fees = feesByCurrency(backtest);
  const none = { currency: null, volume: 0, gross_pnl: 0 };
  const whole = byCurrency.length > 1 ? undefined : (byCurrency[0] ?? none);
  return {
    byCurrency,
    feesByCurrency: fees,
    currency: whole?.currency ?? null,
    volume: whole?.volume ?? null,
    grossPnl: whole?.gross_pnl ?? null,
    fee: addFees(fees),
    tradeFee: fees && addFees(books.trades.map(({ fee }) => fee)),
    completeness: currencyWarnings(books, fees),
  };
}
