import {
  epochMs,
  identifier,
  lowerText,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  wordFor,
} from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { name } from './market.ts';

export const side = name.transform((code) => wordFor({ B: 'buy', A: 'sell' } as const, code));

export const roleReply = z.object({ role: name, data: z.object({ user: optionalText }).nullish() });

/** A mode that is not known fails, since it decides whether the perpetuals' money is also in the spot balances. */
export const modeReply = z.enum(['disabled', 'default', 'dexAbstraction', 'unifiedAccount', 'portfolioMargin']);

const holding = z.object({ coin: name, total: numeric });

export const spotStateReply = z.object({
  balances: rowsOf(holding.extend({ hold: numeric, spotHold: optionalNumeric, borrowed: optionalNumeric })),
  evmEscrows: z.array(holding).default([]),
});

const position = z.object({
  coin: name,
  szi: numeric,
  entryPx: nonZeroNumeric,
  positionValue: numeric,
  unrealizedPnl: numeric,
  liquidationPx: nonZeroNumeric,
  marginUsed: optionalNumeric,
  leverage: z.object({ type: lowerText, value: numeric }),
});
export type PositionRow = z.output<typeof position>;

export const perpetualStateReply = z.object({
  marginSummary: z.object({ accountValue: numeric, totalMarginUsed: numeric }),
  withdrawable: numeric,
  assetPositions: rowsOf(z.object({ position }).transform((row) => row.position)),
});

export const vaultsReply = rowsOf(z.object({ equity: numeric }));

export const stakingReply = z.object({ delegated: numeric, undelegated: numeric, totalPendingWithdrawal: numeric });

const withInterest = z.object({ value: numeric }).transform(({ value }) => value);

export const lendingReply = z.object({
  tokenToState: rowsOf(z.tuple([z.int(), z.object({ borrow: withInterest, supply: withInterest })])),
});

const order = z.object({
  oid: identifier,
  cloid: optionalText,
  coin: name,
  side,
  orderType: name,
  limitPx: nonZeroNumeric,
  sz: numeric,
  origSz: numeric,
  isTrigger: z.boolean(),
  triggerPx: nonZeroNumeric,
  isPositionTpsl: z.boolean(),
  reduceOnly: z.boolean(),
  timestamp: epochMs,
});
export type OrderRow = z.output<typeof order>;

export const ordersReply = rowsOf(order.extend({ children: z.array(order) }));

/** Only fills and TWAPs from well before this time come without a number. */
export const ALL_NUMBERED_FROM = Date.UTC(2026, 0);

const twapEvent = z.object({
  twapId: identifier.nullish(),
  time: numeric,
  status: z.object({ status: name }).transform(({ status }) => status),
  state: z.object({
    coin: name,
    side,
    sz: numeric,
    reduceOnly: z.boolean(),
    timestamp: epochMs,
    trigger: z.object({ px: numeric }).nullish(),
  }),
});
export type TwapEvent = z.output<typeof twapEvent>;

/** One bad event spoils the list, since it may be the one that ended a TWAP. */
export const twapsReply = z.array(
  twapEvent.refine(({ twapId, state }) => twapId || state.timestamp < ALL_NUMBERED_FROM, 'it has no twapId'),
);
