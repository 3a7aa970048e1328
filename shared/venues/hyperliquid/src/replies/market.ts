import type { Candle } from '@marketglass/core/bars';
import { epochMs, nonZeroNumeric, numeric, optionalNumeric } from '@marketglass/gate/reply-fields';
import { paymentAt } from '@marketglass/markets/funding';
import { z } from 'zod';

export const name = z.string().min(1);

/** The builders' dexes. The main one has no name, and is listed first as null. */
export const dexesReply = z
  .tuple([z.null()], z.object({ name }))
  .transform(([, ...builders]) => builders.map((dex) => dex.name));

const prices = z.object({
  markPx: numeric,
  midPx: nonZeroNumeric,
  prevDayPx: nonZeroNumeric,
  dayNtlVlm: numeric,
  dayBaseVlm: optionalNumeric,
});
export type Prices = z.output<typeof prices>;

/** A row that cannot be read becomes null, since a perpetual's prices are found by their place in the list. */
const placed = <Row>(row: z.ZodType<Row>) => z.array(row.nullable().catch(null));

const szDecimals = z.int().nullable().catch(null);

export const perpetualsReply = z.tuple([
  z
    .object({
      universe: z.array(z.object({ name, szDecimals, isDelisted: z.boolean().default(false) })),
      collateralToken: z.int().optional(),
    })
    .refine(
      ({ universe, collateralToken }) => collateralToken !== undefined || !universe[0]?.name.includes(':'),
      "a builder's dex names no collateral",
    ),
  placed(prices.extend({ oraclePx: nonZeroNumeric, funding: numeric, openInterest: numeric })),
]);

export const spotReply = z.tuple([
  z.object({
    universe: z.array(z.object({ name, tokens: z.tuple([z.int(), z.int()]) })),
    tokens: z.array(z.object({ name, szDecimals, index: z.int() })),
  }),
  placed(prices.extend({ coin: name })),
]);

export const candlesReply = z.array(
  z
    .object({ t: epochMs, o: numeric, h: numeric, l: numeric, c: numeric, v: numeric })
    .transform(({ t, o, h, l, c, v }): Candle => [t, o, h, l, c, v]),
);

export const pastRatesReply = z.array(
  z.object({ time: epochMs, fundingRate: numeric }).transform(({ time, fundingRate }) => paymentAt(time, fundingRate)),
);
