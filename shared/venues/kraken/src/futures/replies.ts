import type { Candle } from '@marketglass/core/bars';
import {
  epochMs,
  lowerText,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalStep,
  optionalText,
  sideField,
  upperText,
} from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { keyedRows, usualCode } from '../fields.ts';

const time = z.iso.datetime({ offset: true }).transform(Date.parse);

const contract = z.object({
  symbol: upperText,
  type: z.enum(['futures_inverse', 'futures_vanilla', 'flexible_futures']),
  base: upperText,
  quote: upperText,
  contractSize: numeric,
  tickSize: optionalStep,
  /** The decimals of an order's size. It is negative for a step of 10 or more. */
  contractValueTradePrecision: z.int().nullable().catch(null),
  tradeable: z.boolean(),
  openingDate: time.nullish(),
  lastTradingTime: time.nullish(),
  /** Each level starts at a position's value in dollars. */
  marginLevels: z
    .array(z.object({ numNonContractUnits: optionalNumeric, maintenanceMargin: numeric }))
    .nullish()
    .catch(null),
});

/** The list also holds indices, which are not markets. */
const otherInstrument = z
  .object({ type: z.string().refine((type) => !type.includes('futures')) })
  .transform(() => null);

export const instrumentsReply = z
  .object({ instruments: rowsOf(z.union([contract, otherInstrument])) })
  .transform(({ instruments }) => instruments);

const ticker = z.object({
  symbol: upperText,
  last: nonZeroNumeric,
  bid: nonZeroNumeric,
  ask: nonZeroNumeric,
  high24h: nonZeroNumeric,
  low24h: nonZeroNumeric,
  vwap24h: nonZeroNumeric,
  change24h: optionalNumeric,
  vol24h: optionalNumeric,
  volumeQuote: optionalNumeric,
  markPrice: nonZeroNumeric,
  indexPrice: nonZeroNumeric,
  openInterest: optionalNumeric,
  fundingRate: optionalNumeric,
  relativeFundingRate: optionalNumeric,
});
export type TickerRow = z.output<typeof ticker>;

export const tickersReply = z.object({ tickers: rowsOf(ticker) }).transform(({ tickers }) => tickers);

const candle = z
  .object({ time: epochMs, open: numeric, high: numeric, low: numeric, close: numeric, volume: numeric })
  .transform((bar): Candle => [bar.time, bar.open, bar.high, bar.low, bar.close, bar.volume]);

export const candlesReply = z.object({ candles: z.array(candle) }).transform(({ candles }) => candles);

export const fundingReply = z
  .object({ rates: z.array(z.object({ timestamp: time, relativeFundingRate: numeric })) })
  .transform(({ rates }) => rates);

export const keyReply = z.object({ permissions: z.object({ general: z.string(), transfer: z.string() }) });

const id = z.string();
const balances = z.record(z.string(), numeric);

const wallet = z.discriminatedUnion('type', [
  z.object({ id, type: z.literal('cashAccount'), balances }),
  z
    .object({
      id,
      type: z.literal('marginAccount'),
      currency: z.string(),
      balances,
      auxiliary: z.object({ af: numeric, pnl: numeric, pv: numeric }),
      /** `mm` is the price at which the wallet falls to its maintenance margin. */
      triggerEstimates: z.object({ mm: nonZeroNumeric }).nullish(),
    })
    .refine(
      ({ currency, balances: held, auxiliary }) =>
        auxiliary.pv === 0 || Object.keys(held).map(usualCode).includes(usualCode(currency)),
      'it has a value and no balance in its own coin',
    ),
  z.object({
    id,
    type: z.literal('multiCollateralMarginAccount'),
    currencies: z.record(
      z.string(),
      z.object({ quantity: numeric, available: optionalNumeric, collateralValue: optionalNumeric }),
    ),
    totalUnrealized: numeric,
    marginEquity: optionalNumeric,
    maintenanceMargin: optionalNumeric,
  }),
]);
export type WalletRow = z.output<typeof wallet>;

export const walletsReply = z.object({ accounts: keyedRows(wallet) }).transform(({ accounts }) => accounts);

const position = z.object({
  symbol: upperText,
  side: z.enum(['long', 'short']),
  size: numeric,
  price: numeric,
  unrealizedFunding: optionalNumeric,
  maxFixedLeverage: optionalNumeric,
});
export type PositionRow = z.output<typeof position>;

export const positionsReply = z
  .object({ openPositions: rowsOf(position) })
  .transform(({ openPositions }) => openPositions);

const order = z.object({
  order_id: id,
  cliOrdId: optionalText,
  symbol: upperText,
  side: sideField,
  orderType: z.string(),
  limitPrice: nonZeroNumeric,
  stopPrice: nonZeroNumeric,
  filledSize: numeric,
  unfilledSize: optionalNumeric,
  reduceOnly: z.boolean(),
  receivedTime: time,
});
export type OrderRow = z.output<typeof order>;

export const ordersReply = z.object({ openOrders: rowsOf(order) }).transform(({ openOrders }) => openOrders);

const fill = z
  .object({
    fill_id: id,
    order_id: optionalText,
    symbol: upperText,
    side: sideField,
    size: numeric,
    price: numeric,
    fillTime: time,
  })
  .transform((row) => ({ ...row, id: row.fill_id, time: row.fillTime }));

export const fillsReply = z.object({ fills: rowsOf(fill) }).transform(({ fills }) => fills);

/** Rows whose own fields hold all of the money that they move. */
export const ITEMISED = /^futures |^(funding rate change|covered liquidation|settlement)$/;
const ROUNDING = 1e-6;

const logRow = z
  .object({
    id: z.int(),
    date: time,
    info: lowerText,
    asset: upperText,
    contract: upperText.nullish(),
    margin_account: z.string(),
    old_balance: numeric,
    new_balance: numeric,
    realized_pnl: numeric.nullish(),
    realized_funding: numeric.nullish(),
    fee: numeric.nullish(),
    liquidation_fee: numeric.nullish(),
  })
  .refine((row) => {
    const parts = [row.realized_pnl, row.realized_funding, row.fee, row.liquidation_fee];
    // Real trade rows have no liquidation_fee, and figures that are rounded, so they are not held to the sum.
    const usual = row.info.includes('liquidation') ? parts : parts.slice(0, -1);
    if (!usual.includes(undefined) || !ITEMISED.test(row.info) || row.asset === row.contract) return true;
    const [pnl = 0, funding = 0, fee = 0, liquidationFee = 0] = parts.map((amount) => amount ?? 0);
    return Math.abs(row.old_balance + pnl + funding - fee - liquidationFee - row.new_balance) < ROUNDING;
  }, 'a field is left out, and the others do not add up to the change in the balance')
  .transform((row) => ({ ...row, time: row.date }));
export type LogRow = z.output<typeof logRow>;

export const logReply = z.object({ logs: rowsOf(logRow) }).transform(({ logs }) => logs);
