import { multiply } from '@marketglass/core/decimal';
import {
  epochMs,
  identifier,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  present,
  sideField,
} from '@marketglass/gate/reply-fields';
import { z } from 'zod';

const name = z.string().min(1);
const instrument = { instId: name, instType: name };
const zeroIfBlank = optionalNumeric.transform((amount) => amount ?? 0);
const numericOrBlank = z.union([numeric, z.literal('').transform(() => 0)]);
const flag = z
  .union([z.string(), z.boolean()])
  .optional()
  .transform((value) => String(value) === 'true');

export const tradingBalanceRow = z.object({
  ccy: name,
  eq: numeric,
  upl: present(optionalNumeric),
  stgyEq: present(zeroIfBlank),
  availBal: optionalNumeric,
  frozenBal: optionalNumeric,
});
export type TradingBalanceRow = z.output<typeof tradingBalanceRow>;

export const fundingBalanceRow = z.object({
  ccy: name,
  bal: numeric,
  availBal: optionalNumeric,
  frozenBal: optionalNumeric,
});

export const amountRow = z.object({ ccy: name, amt: numeric });
export const loanRow = z.object({ collateralData: z.array(amountRow), loanData: z.array(amountRow) });
export const valuationRow = z.object({ details: z.object({ earn: numeric, classic: zeroIfBlank }) });

export const positionRow = z.object({
  ...instrument,
  pos: numeric,
  posSide: name,
  mgnMode: name,
  ccy: optionalText,
  posCcy: optionalText,
  liab: nonZeroNumeric,
  interest: zeroIfBlank,
  avgPx: nonZeroNumeric,
  markPx: nonZeroNumeric,
  liqPx: nonZeroNumeric,
  upl: optionalNumeric,
  lever: nonZeroNumeric,
  closeOrderAlgo: z
    .array(z.object({ algoId: identifier, slTriggerPx: nonZeroNumeric, closeFraction: optionalNumeric }))
    .nullish(),
});
export type PositionRow = z.output<typeof positionRow>;

export const dcaPositionRow = z.object({
  instId: name,
  sz: zeroIfBlank,
  avgPx: nonZeroNumeric,
  liqPx: nonZeroNumeric,
  slPx: nonZeroNumeric,
  upl: optionalNumeric,
});

const triggers = { slTriggerPx: nonZeroNumeric, tpTriggerPx: nonZeroNumeric };

const anyOrder = z.object({
  ...instrument,
  ...triggers,
  ordType: name,
  state: name,
  side: sideField,
  posSide: optionalText,
  tdMode: optionalText,
  sz: nonZeroNumeric,
  tgtCcy: optionalText,
  reduceOnly: flag,
  attachAlgoOrds: z.array(z.object(triggers)).nullish(),
  cTime: epochMs,
});
export type AnyOrderRow = z.output<typeof anyOrder>;

export const orderRow = anyOrder.extend({
  ordId: identifier,
  clOrdId: optionalText,
  px: nonZeroNumeric,
  avgPx: nonZeroNumeric,
  accFillSz: numeric,
  fee: optionalNumeric,
  feeCcy: optionalText,
});
export type OrderRow = z.output<typeof orderRow>;

/** A price of -1 means that the order trades at the market. */
const limitPrice = nonZeroNumeric.transform((price) => (price === -1 ? null : price));

export const algoOrderRow = anyOrder.extend({
  algoId: identifier,
  algoClOrdId: optionalText,
  slTriggerPx: present(nonZeroNumeric),
  tpTriggerPx: present(nonZeroNumeric),
  closeFraction: optionalNumeric,
  slOrdPx: limitPrice,
  tpOrdPx: limitPrice,
  ordPx: limitPrice,
  pxLimit: limitPrice,
  triggerPx: nonZeroNumeric,
  moveTriggerPx: nonZeroNumeric,
  activePx: nonZeroNumeric,
  callbackRatio: nonZeroNumeric,
  callbackSpread: nonZeroNumeric,
});
export type AlgoOrderRow = z.output<typeof algoOrderRow>;

export const spreadOrderRow = z.object({
  sprdId: name,
  ordId: identifier,
  clOrdId: optionalText,
  ordType: name,
  state: name,
  side: sideField,
  /** The gap between the legs' prices, which may be zero or less. */
  px: optionalNumeric,
  sz: numeric,
  accFillSz: numeric,
  cTime: epochMs,
});
export type SpreadOrderRow = z.output<typeof spreadOrderRow>;

export const blockQuoteRow = z.object({ quoteId: identifier, legs: z.array(z.object({ instId: name })) });

const anyBot = z.object({
  algoId: identifier,
  state: name,
  cTime: nonZeroNumeric,
  direction: optionalText,
  lever: nonZeroNumeric,
  slTriggerPx: nonZeroNumeric,
  slRatio: nonZeroNumeric,
  exitSettingParam: z.object({ slPct: nonZeroNumeric }).nullish(),
});

/** Each kind of bot names its markets in its own way. A recurring buy also says what it spends on each. */
export const botRow = z.union([
  anyBot.extend({ instId: name }).transform((bot) => ({ ...bot, legs: [{ instId: bot.instId, spend: null }] })),
  anyBot
    .extend({ instIds: z.array(name).min(1) })
    .transform((bot) => ({ ...bot, legs: bot.instIds.map((instId) => ({ instId, spend: null })) })),
  anyBot
    .extend({
      amt: numeric,
      investmentCcy: name,
      recurringList: z.array(z.object({ ccy: name, ratio: numeric })).min(1),
    })
    .transform((bot) => ({
      ...bot,
      legs: bot.recurringList.map(({ ccy, ratio }) => ({
        instId: `${ccy}-${bot.investmentCcy}`,
        spend: multiply(bot.amt, ratio),
      })),
    })),
]);
export type BotRow = z.output<typeof botRow>;

export const fillRow = z.object({
  ...instrument,
  billId: identifier,
  ordId: optionalText,
  side: sideField,
  fillPx: numeric,
  fillSz: numeric,
  fillPnl: optionalNumeric,
  fee: optionalNumeric,
  feeCcy: optionalText,
  fillTime: nonZeroNumeric,
  ts: epochMs,
});
export type FillRow = z.output<typeof fillRow>;

const billCode = z.string().regex(/^\d+$/);

export const fundingBillRow = z.object({
  billId: identifier,
  type: identifier.pipe(billCode),
  ccy: name,
  balChg: numeric,
  ts: epochMs,
});
export type FundingBillRow = z.output<typeof fundingBillRow>;

export const tradingBillRow = fundingBillRow.extend({
  subType: present(optionalText.pipe(billCode.nullable())),
  instId: optionalText,
  instType: optionalText,
  posBalChg: present(zeroIfBlank),
  // These two may be blank, but a row without them would hide a profit or a cost.
  pnl: numericOrBlank,
  fee: numericOrBlank,
});
export type TradingBillRow = z.output<typeof tradingBillRow>;
