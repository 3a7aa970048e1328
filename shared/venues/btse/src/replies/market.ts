import { epochToMs, SECOND } from '@marketglass/core/time';
import {
  epochMs,
  identifier,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  sideField,
  upperText,
} from '@marketglass/gate/reply-fields';
import { candleRow } from '@marketglass/markets/candles/rows';
import { paymentAt } from '@marketglass/markets/funding';
import { z } from 'zod';

export const clock = z.object({ iso: z.iso.datetime() }).transform(({ iso }) => Date.parse(iso));

/** On futures, `amount` and `openInterest` are contracts. */
export const ticker = z.object({
  /** The long spelling, such as BTC-PERP-USDT. */
  symbol: upperText,
  lastPrice: numeric,
  openPrice: nonZeroNumeric,
  highPrice: nonZeroNumeric,
  lowPrice: nonZeroNumeric,
  bidPrice: nonZeroNumeric,
  askPrice: nonZeroNumeric,
  amount: optionalNumeric,
  volume: optionalNumeric,
  openInterest: optionalNumeric,
  fundingRate: optionalNumeric,
  nextFundingTime: epochMs.nullish(),
  fundingIntervalMinutes: nonZeroNumeric,
});

export const price = z.object({
  symbol: upperText,
  lastPrice: numeric,
  indexPrice: nonZeroNumeric,
  markPrice: nonZeroNumeric,
});

/** Each level is a price and a size. On futures the size is in contracts. */
const levels = z.array(z.tuple([numeric, numeric]));

export const book = z.object({ bids: levels, asks: levels });

export const trade = z.object({
  id: identifier,
  timestamp: epochMs,
  side: sideField,
  price: numeric,
  size: numeric,
});

/** BTSE gives the time of a candle in seconds. */
export const kline = candleRow.transform((candle) => candle.with(0, candle[0] * SECOND) as typeof candle);

export const fundingPayment = z
  .object({ timestamp: epochMs, rate: numeric })
  .transform((row) => paymentAt(row.timestamp, row.rate));

export const fundingBySymbol = z.record(
  z.string(),
  z.array(z.object({ symbol: upperText, time: epochMs.transform(epochToMs), rate: numeric })),
);

export const riskTier = z.object({
  symbol: upperText,
  riskLevel: numeric,
  riskLimitValue: numeric,
  initialMarginRate: numeric,
  maintenanceMarginRate: numeric,
  maxLeverage: numeric,
});

export type TickerRow = z.output<typeof ticker>;
