// A backtest stores no holdings, so they are worked out from its fills.
import { groupBy } from '@marketglass/core/collections';
import { divide, multiply, sum } from '@marketglass/core/decimal';
import { quote } from '@marketglass/core/secrets';
import { isoTime } from '@marketglass/core/time';
import { type Completeness, incomplete, mergeWarnings } from '@marketglass/venue-quantconnect';
import { type Fill, isUndated, type Security } from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import { type Lot, matchFills } from './matching.ts';
import type { Split } from './splits.ts';
import { currencyCell, rankByCurrency } from './trade-rows.ts';

export interface Holding {
  security: Security;
  /** Negative for a short position. */
  quantity: number;
  averagePrice: number | null;
  /** What the open lots cost, with the multiplier. It is negative for a short position. */
  cost: number | null;
  /** The fill of the oldest open lot. */
  opening: Fill;
}

/** Restates one share's fills before a split in new shares. LEAN pays cash for a part of a share, which is a sale of it. */
function afterSplit(fills: Fill[], { before, after, ratio }: Split): Fill[] {
  const isOld = (fill: Fill) => fill.time <= before.time;
  const restate = (fill: Fill) => ({
    ...fill,
    quantity: Number((fill.quantity * ratio).toFixed(6)),
    price: divide(fill.price, ratio) ?? 0,
  });
  const restated = fills.map((fill) => (isOld(fill) ? restate(fill) : fill));
  const held = sum(restated.filter(isOld).map(({ quantity }) => quantity));
  const part = sum([held, -Math.trunc(Number(held.toFixed(3)))]);
  const sale = { ...before, quantity: -part, price: after.price };
  return restated.toSpliced(restated.findLastIndex(isOld) + 1, 0, sale);
}

function openLotsBefore(books: Books, end: number): Lot[][] {
  const applied = books.splits.filter(({ status, after }) => status === 'applied' && after.time < end);
  if (applied.length === 0 && (books.fills.at(-1)?.time ?? 0) < end) return books.openLots;
  const splitsOf = groupBy(applied, ({ after }) => after.security.id);
  const earlier = books.fills.filter(({ time }) => time < end);
  const restated = [...groupBy(earlier, ({ security }) => security.id)].flatMap(([id, own]) =>
    (splitsOf.get(id) ?? []).reduce<Fill[]>(afterSplit, own),
  );
  return matchFills(restated, books).openLots;
}

function holdingOf(lots: Lot[], { multiplierOf }: Books): Holding[] {
  const opening = lots[0]?.fill;
  if (!opening) return [];
  const { security } = lots.at(-1)?.fill ?? opening;
  const sign = Math.sign(opening.quantity);
  const quantity = sum(lots.map((lot) => lot.quantity));
  const paid = sum(lots.map((lot) => multiply(lot.quantity, lot.fill.price)));
  const multiplier = multiplierOf(security);
  const cost = multiplier && multiply(paid, multiplier, sign);
  return [{ security, quantity: sign * quantity, averagePrice: divide(paid, quantity), cost, opening }];
}

function splitDuring(splits: Split[], end: number): Completeness[] {
  return splits
    .filter(({ status, before, after }) => status === 'applied' && before.time < end && end <= after.time)
    .map(({ before, after }) =>
      incomplete(
        `${quote(after.security.ticker, 40)} split between ${isoTime(before.time)} and ${isoTime(after.time)}. It is given in shares from before the split.`,
      ),
    );
}

/** What was held just before `end` of the securities that `isWanted` accepts, the largest cost first. */
export function holdingsBefore(books: Books, end: number, isWanted: (security: Security) => boolean) {
  const holdings = openLotsBefore(books, end)
    .flatMap((lots) => holdingOf(lots, books))
    .filter(({ security }) => isWanted(security));
  const splits = books.splits.filter(({ after }) => isWanted(after.security));
  return {
    holdings: rankByCurrency(
      holdings,
      ({ opening }) => opening.currency,
      ({ cost }) => Math.abs(cost ?? Number.MAX_VALUE),
    ),
    completeness: mergeWarnings(...splitDuring(splits, end)),
  };
}

export const holdingRow = ({ security, quantity, averagePrice, cost, opening }: Holding, books: Books) => ({
  symbol: security.ticker,
  direction: quantity > 0 ? 'long' : 'short',
  quantity,
  average_price: averagePrice,
  cost,
  currency: currencyCell(opening.currency, books),
  opened_at: isUndated(opening) ? null : isoTime(opening.time),
  ordered_at: isUndated(opening) ? isoTime(opening.time) : null,
});
