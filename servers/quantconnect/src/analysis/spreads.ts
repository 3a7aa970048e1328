// LEAN counts each leg of a spread as a trade. The legs that one combo order opened are put together here.
import { countBy, groupBy } from '@marketglass/core/collections';
import { divide, multiply, sum, sumOrNull } from '@marketglass/core/decimal';
import { addFees } from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import type { Trade } from './trade.ts';

type Legs = [Trade, ...Trade[]];

const comboOf = ({ entry }: Trade) => entry.fill?.order.groupId ?? null;

/** What one unit of the spread cost at one end. It is negative for a credit. */
function netPrice(legs: Legs, end: 'entry' | 'exit', units: number): number | null {
  const costs = legs.map(
    ({ [end]: { price }, isLong, quantity }) => price && multiply(price, isLong ? quantity : -quantity),
  );
  const cost = sumOrNull(costs);
  return cost && divide(cost, units);
}

function spreadOf(legs: Legs, bySecurity: Legs[], isPartial: boolean, { multiplierOf }: Books): Trade {
  const [first] = legs;
  // A covered call's 100 shares and one contract are one unit, priced as the contract is.
  const sizeOf = ({ security }: Trade) => multiplierOf(security) ?? 1;
  const size = Math.max(...bySecurity.map(([leg]) => sizeOf(leg)));
  const scaled = legs.map((leg) => ({ ...leg, quantity: multiply(leg.quantity, sizeOf(leg) / size) })) as Legs;
  const quantities = [...groupBy(scaled, ({ security }) => security.id).values()].map((own) =>
    sum(own.map(({ quantity }) => quantity)),
  );
  const units = Math.min(...quantities);
  // Legs of unknown size are taken to be contracts on one thing, but cannot be priced together with others.
  const isPriced = new Set(legs.map(({ security }) => multiplierOf(security) === null)).size === 1;
  const cost = isPriced ? netPrice(scaled, 'entry', units) : null;
  const proceeds = isPriced ? netPrice(scaled, 'exit', units) : null;
  const sign = (cost ?? 0) < 0 ? -1 : 1;
  const pnl = sumOrNull(legs.map((leg) => leg.pnl));
  const gross = sumOrNull(legs.map(({ amounts }) => amounts.gross));
  const { entry } = legs.reduce((earliest, leg) => (leg.entry.time < earliest.entry.time ? leg : earliest));
  const { exit } = legs.at(-1) ?? first;
  return {
    security: first.security,
    isLong: sign > 0,
    quantity: units,
    entry: { ...entry, price: cost && sign * cost },
    exit: { ...exit, price: proceeds && sign * proceeds },
    currency: first.currency,
    pnl,
    fee: addFees(legs.map(({ fee }) => fee)),
    isWin: gross === null ? null : gross > 0,
    amounts: { currency: first.amounts.currency, gross, fees: sumOrNull(legs.map(({ amounts }) => amounts.fees)) },
    // The legs reach their extremes at different times, so theirs cannot be added.
    mae: null,
    mfe: null,
    spread: { tickers: bySecurity.map(([{ security }]) => security.ticker), isPartial },
  };
}

export type SpreadGrouper = (trades: Trade[]) => Trade[];

/**
 * Gives a function that makes one trade of the legs of each combo among some of a run's trades, in order of exit.
 * A spread is partial if some of it is still open, or is not among those trades.
 */
export function spreadGrouper(books: Books): SpreadGrouper {
  const legs = books.trades.filter((trade) => comboOf(trade) !== null);
  if (legs.length === 0) return (trades) => trades;
  const legCounts = countBy(legs, (leg) => String(comboOf(leg)));
  const stillOpen = new Set(books.openLots.flat().map(({ fill }) => fill.order.groupId));
  return (trades) => {
    // Amounts in two currencies cannot be added, so such legs stay apart.
    const groups = groupBy(trades, (trade) =>
      comboOf(trade) === null ? trade : `${comboOf(trade)} ${trade.currency} ${trade.amounts.currency}`,
    );
    const grouped = [...groups.values()].flatMap((own) => {
      const bySecurity = [...groupBy(own, ({ security }) => security.id).values()];
      if (bySecurity.length === 1) return own;
      const combo = comboOf(own[0]);
      return spreadOf(own, bySecurity, stillOpen.has(combo) || own.length !== legCounts[String(combo)], books);
    });
    return grouped.sort((a, b) => a.exit.time - b.exit.time);
  };
}
