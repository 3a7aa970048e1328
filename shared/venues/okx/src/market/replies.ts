import {
  epochMs,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalStep,
  optionalText,
  present,
} from '@marketglass/gate/reply-fields';
import { z } from 'zod';

/** An instrument that is only announced may have no terms yet, and sometimes no name. */
const announced = z.object({ state: z.literal('preopen') }).transform(() => null);

const listing = {
  instId: z.string().min(1),
  state: z.string(),
  listTime: nonZeroNumeric,
  expTime: nonZeroNumeric,
  tickSz: optionalStep,
  lotSz: optionalStep,
};
const coin = z.string().min(1);

const pair = z.object({ ...listing, instType: z.literal('SPOT'), baseCcy: coin, quoteCcy: coin });

const contract = z.object({
  ...listing,
  instType: z.enum(['SWAP', 'FUTURES', 'OPTION']),
  uly: z.string().regex(/^[^-]+-[^-]+$/),
  settleCcy: coin,
  ctType: present(optionalText),
  ctVal: numeric.pipe(z.number().positive()),
  ctMult: numeric.pipe(z.number().positive()),
});

export const instrumentRow = z.union([z.discriminatedUnion('instType', [pair, contract]), announced]);
export type InstrumentRow = NonNullable<z.output<typeof instrumentRow>>;

export const tickerRow = z.object({
  instId: z.string().min(1),
  last: nonZeroNumeric,
  bidPx: nonZeroNumeric,
  askPx: nonZeroNumeric,
  open24h: nonZeroNumeric,
  high24h: nonZeroNumeric,
  low24h: nonZeroNumeric,
  vol24h: optionalNumeric,
  volCcy24h: optionalNumeric,
});
export type TickerRow = z.output<typeof tickerRow>;

export const fundingRow = z.object({
  instId: z.string().min(1),
  fundingRate: numeric,
  fundingTime: epochMs,
  nextFundingTime: nonZeroNumeric,
});

export const paymentRow = z.object({ fundingTime: epochMs, fundingRate: numeric, realizedRate: optionalNumeric });

/** After the prices come two volumes: the base and the quote on spot, and contracts and the base on a contract. */
export const candleRow = z.tuple([epochMs, numeric, numeric, numeric, numeric, numeric, numeric], z.unknown());
