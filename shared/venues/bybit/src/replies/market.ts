import type { Candle } from '@marketglass/core/bars';
import {
  epochMs,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalStep,
  upperText,
} from '@marketglass/gate/reply-fields';
import { isUneven, type Rows } from '@marketglass/gate/rows';
import { paymentAt } from '@marketglass/markets/funding';
import { z } from 'zod';
import { pageOf, resultOf } from './envelope.ts';

export const timeReply = z.object({ retCode: z.literal(0), time: epochMs }).transform(({ time }) => time);

const instrument = z.object({
  symbol: z.string().min(1),
  status: z.string(),
  baseCoin: upperText,
  quoteCoin: upperText,
  settleCoin: upperText.optional(),
  launchTime: nonZeroNumeric,
  /** When a dated contract expires, or a perpetual is delisted. */
  deliveryTime: nonZeroNumeric,
  /** In minutes. */
  fundingInterval: nonZeroNumeric,
  priceFilter: z.object({ tickSize: optionalStep }).nullable().catch(null),
  /** Spot has `basePrecision`, and a contract `qtyStep`. */
  lotSizeFilter: z.object({ basePrecision: optionalStep, qtyStep: optionalStep }).nullable().catch(null),
});
export type InstrumentRow = z.output<typeof instrument>;
export const instrumentsReply = pageOf(instrument);

/** A list is of one category, so its rows have the same terms. A contract is either dated or pays funding. */
export function statesAllTerms({ rows }: Rows<InstrumentRow>): boolean {
  const terms = rows.map(({ priceFilter, lotSizeFilter: lots, launchTime, deliveryTime, fundingInterval }) => ({
    priceStep: priceFilter?.tickSize,
    quantityStep: lots?.qtyStep ?? lots?.basePrecision,
    launchTime,
    term: deliveryTime ?? fundingInterval,
  }));
  return !isUneven(terms, 'priceStep', 'quantityStep', 'launchTime', 'term');
}

const ticker = z.object({
  symbol: z.string().min(1),
  lastPrice: nonZeroNumeric,
  bid1Price: nonZeroNumeric,
  ask1Price: nonZeroNumeric,
  highPrice24h: nonZeroNumeric,
  lowPrice24h: nonZeroNumeric,
  /** A fraction, despite its name. */
  price24hPcnt: optionalNumeric,
  volume24h: optionalNumeric,
  turnover24h: optionalNumeric,
  markPrice: nonZeroNumeric,
  indexPrice: nonZeroNumeric,
  openInterest: optionalNumeric,
  openInterestValue: optionalNumeric,
  fundingRate: optionalNumeric,
  fundingIntervalHour: nonZeroNumeric,
  nextFundingTime: nonZeroNumeric,
});
export type TickerRow = z.output<typeof ticker>;
export const tickersReply = pageOf(ticker);

const bar = z.tuple([epochMs, numeric, numeric, numeric, numeric, numeric, numeric]);
export const klineReply = resultOf(z.object({ list: z.array(bar) })).transform(({ list }): Candle[] => list);

const payment = z
  .object({ fundingRateTimestamp: epochMs, fundingRate: numeric })
  .transform((row) => paymentAt(row.fundingRateTimestamp, row.fundingRate));
export const paymentsReply = resultOf(z.object({ list: z.array(payment) })).transform(({ list }) => list);
