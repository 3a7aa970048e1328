// The profit of closed trades by symbol, underlying, month, side and tag.
import { groupBy } from '@marketglass/core/collections';
import { sumOrNull } from '@marketglass/core/decimal';
import { clip } from '@marketglass/toolkit/table';
import { rootOf, type Security } from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import { countWins } from './matching.ts';
import type { SpreadGrouper } from './spreads.ts';
import { hasUndatedExit, netOf, type Trade, tagOf } from './trade.ts';
import { currencyCell, rankByCurrency } from './trade-rows.ts';

const NO_TAG = '(none)';
const MAX_TAG_LENGTH = 100;

/** Counts months from year 0, which is much quicker than writing each date out. */
export function monthNumberOf(time: number): number {
  const date = new Date(time);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export const monthName = (month: number) => `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, '0')}`;

/** An option's id ends with its underlying's, which outlasts a change of ticker. A future's contracts share only a root. */
const underlyingIdOf = (security: Security) =>
  security.market?.startsWith('future') || security.id === security.ticker
    ? rootOf(security)
    : (security.id.split('|').at(-1) ?? security.id);

/** SPXW is an option root, and its underlying is SPX. */
const underlyingNameOf = (security: Security) =>
  security.market === 'index_option' ? (underlyingIdOf(security).split(' ')[0] ?? '') : rootOf(security);

const sideOf = ({ isLong, spread }: Trade) =>
  spread ? (isLong ? 'debit_spread' : 'credit_spread') : isLong ? 'long' : 'short';

/** The groups come in the order of their first trades. Most runs have one currency, and need no joined key. */
function groupedByCurrency(trades: Trade[], keyOf: (trade: Trade) => unknown) {
  const isMixed = trades.some(({ amounts }) => amounts.currency !== trades[0]?.amounts.currency);
  return [...groupBy(trades, isMixed ? (trade) => `${trade.amounts.currency} ${keyOf(trade)}` : keyOf).values()];
}

export function profitTables(trades: Trade[], groupSpreads: SpreadGrouper, books: Books) {
  /** A row for each key and currency. The legs of a spread that fall in one row count there as one trade. */
  function profitBy<Label>(some: Trade[], keyOf: (trade: Trade) => unknown, labelOf: (latest: Trade) => Label) {
    return groupedByCurrency(some, keyOf).map((own) => {
      const counted = groupSpreads(own);
      const gross = sumOrNull(own.map(({ amounts }) => amounts.gross));
      const fees = sumOrNull(own.map(({ amounts }) => amounts.fees));
      return {
        ...labelOf(own.at(-1) ?? own[0]),
        trades: counted.length,
        wins: countWins(counted),
        gross_pnl: gross,
        fees,
        net_pnl: netOf({ gross, fees }),
        currency: currencyCell(own[0].amounts.currency, books),
      };
    });
  }

  const largestFirst = <Row extends { currency: string | null; gross_pnl: number | null }>(rows: Row[]) =>
    rankByCurrency(
      rows,
      ({ currency }) => currency,
      ({ gross_pnl }) => Math.abs(gross_pnl ?? Number.MAX_VALUE),
    );

  const whole = groupSpreads(trades);

  function byTag(end: 'entry' | 'exit') {
    const nameOf = (trade: Trade) => tagOf(trade[end]) ?? NO_TAG;
    if (whole.every((trade) => tagOf(trade[end]) === null)) return [];
    return largestFirst(profitBy(whole, nameOf, (trade) => ({ tag: clip(nameOf(trade), MAX_TAG_LENGTH) })));
  }

  const monthOf = ({ exit }: Trade) => monthNumberOf(exit.time);
  return {
    bySymbol: largestFirst(
      profitBy(
        trades,
        ({ security }) => security.id,
        ({ security }) => ({ symbol: security.ticker }),
      ),
    ),
    byUnderlying: largestFirst(
      profitBy(
        trades,
        ({ security }) => underlyingIdOf(security),
        ({ security }) => ({ underlying: underlyingNameOf(security) }),
      ),
    ),
    // An undated exit could be in any month.
    byMonth: hasUndatedExit(trades) ? [] : profitBy(trades, monthOf, (trade) => ({ month: monthName(monthOf(trade)) })),
    bySide: largestFirst(profitBy(whole, sideOf, (trade) => ({ side: sideOf(trade) }))),
    byEntryTag: byTag('entry'),
    byExitTag: byTag('exit'),
  };
}

export type ProfitTables = ReturnType<typeof profitTables>;
