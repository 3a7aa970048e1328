// Where two runs' closed trades made different amounts.
import { groupBy } from '@marketglass/core/collections';
import { subtract, sumOrNull } from '@marketglass/core/decimal';
import { monthName, monthNumberOf } from '../breakdowns.ts';
import { type Amounts, hasUndatedExit, netOf, type Trade } from '../trade.ts';
import { rankByCurrency } from '../trade-rows.ts';

interface Sum extends Amounts {
  name: string;
  trades: number;
}

function sumsBy(trades: Trade[], nameOf: (trade: Trade) => string): Sum[] {
  return [...groupBy(trades, (trade) => `${trade.amounts.currency} ${nameOf(trade)}`).values()].map((own) => ({
    name: nameOf(own[0]),
    trades: own.length,
    currency: own[0].amounts.currency,
    gross: sumOrNull(own.map(({ amounts }) => amounts.gross)),
    fees: sumOrNull(own.map(({ amounts }) => amounts.fees)),
  }));
}

/** What a comparison needs of a run's trades. Symbols go by ticker, since local data and the cloud give other ids. */
export function profitSums(trades: Trade[]) {
  return {
    bySymbol: sumsBy(trades, ({ security }) => security.ticker),
    byMonth: hasUndatedExit(trades) ? null : sumsBy(trades, ({ exit }) => monthName(monthNumberOf(exit.time))),
  };
}

export type ProfitSums = ReturnType<typeof profitSums>;

function sideBySide(first: Sum[], second: Sum[], isNet: boolean) {
  const currenciesOf = (sums: Sum[]) => new Set(sums.map(({ currency }) => currency));
  // A source that names no currency, as the CSV does for shares, is taken to be in the other's if that has only one.
  const named = [...currenciesOf([...first, ...second])].filter((currency) => currency !== null);
  const currencyOf = (sum: Sum) => sum.currency ?? (named.length === 1 ? (named[0] ?? null) : null);
  const keyOf = (sum: Sum) => `${sum.name} ${currencyOf(sum)}`;
  const runOf = (sums: Sum[]) => {
    const byKey = new Map(sums.map((sum) => [keyOf(sum), sum]));
    const currencies = new Set(sums.map(currencyOf));
    return (row: Sum) => {
      const own = byKey.get(keyOf(row));
      if (own) return { trades: own.trades, pnl: isNet ? netOf(own) : own.gross };
      // A run whose profit is all in other currencies did not make nothing in this one: it cannot be told.
      return currencies.size === 0 || currencies.has(currencyOf(row))
        ? { trades: 0, pnl: 0 }
        : { trades: null, pnl: null };
    };
  };
  const inFirst = runOf(first);
  const inSecond = runOf(second);
  return [...groupBy([...first, ...second], keyOf).values()].map(([row]) => {
    const a = inFirst(row);
    const b = inSecond(row);
    const difference = a.pnl === null || b.pnl === null ? null : subtract(b.pnl, a.pnl);
    const figures = {
      a: a.pnl,
      b: b.pnl,
      difference,
      a_trades: a.trades,
      b_trades: b.trades,
      currency: currencyOf(row),
    };
    return { name: row.name, figures };
  });
}

/** The profit is after fees if both runs have all of theirs, and else before fees for both. */
export function compareProfit(a: ProfitSums, b: ProfitSums) {
  const isNet = [...a.bySymbol, ...b.bySymbol].every(({ fees }) => fees !== null);
  const bySymbol = sideBySide(a.bySymbol, b.bySymbol, isNet).map(({ name, figures }) => ({ symbol: name, ...figures }));
  const byMonth = a.byMonth && b.byMonth ? sideBySide(a.byMonth, b.byMonth, isNet) : [];
  return {
    isNet,
    bySymbol: rankByCurrency(
      bySymbol,
      ({ currency }) => currency,
      ({ difference }) => Math.abs(difference ?? Number.MAX_VALUE),
    ),
    byMonth: byMonth
      .sort((x, y) => x.name.localeCompare(y.name))
      .map(({ name, figures }) => ({ month: name, ...figures })),
  };
}

export type ProfitComparison = ReturnType<typeof compareProfit>;
