import { epochMs, identifier, lowerText, numeric, optionalText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { ALL_NUMBERED_FROM, side } from './account.ts';
import { name } from './market.ts';

const fill = z
  .object({
    tid: identifier.nullish(),
    oid: identifier,
    time: epochMs,
    coin: name,
    side,
    px: numeric,
    sz: numeric,
    startPosition: numeric,
    closedPnl: numeric,
    fee: numeric,
    feeToken: optionalText,
    dir: optionalText,
  })
  .refine(({ tid, time }) => tid || time < ALL_NUMBERED_FROM, 'it has no tid')
  .transform(({ tid, startPosition, ...row }) => ({
    ...row,
    // Old fills have no trade id, and those that the venue makes itself, such as conversions of dust, all have 0.
    id: tid && tid !== '0' ? tid : `${row.time}-${row.oid}-${row.coin}-${startPosition}`,
  }));
export type FillRow = z.output<typeof fill>;

export const fillsReply = rowsOf(fill);
export const twapFillsReply = rowsOf(z.object({ fill }).transform((row) => row.fill));

/** `usdc` is in the dex's collateral, whichever coin that is. */
export const fundingReply = rowsOf(
  z
    .object({ time: epochMs, delta: z.object({ coin: name, usdc: numeric }) })
    .transform(({ time, delta }) => ({ time, coin: delta.coin, amount: delta.usdc })),
);

const fee = numeric.default(0);
const inUsdc = { usdc: numeric };
const inToken = { token: name, amount: numeric };
const parties = { user: lowerText, destination: lowerText, fee };

const knownChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['deposit', 'vaultDistribution', 'vaultLeaderCommission']), ...inUsdc }),
  z.object({ type: z.literal(['withdraw', 'vaultCreate', 'vaultDeposit']), ...inUsdc, fee }),
  z.object({ type: z.literal('vaultWithdraw'), netWithdrawnUsd: numeric }),
  z.object({ type: z.literal('accountClassTransfer'), ...inUsdc, toPerp: z.boolean() }),
  z.object({ type: z.literal(['internalTransfer', 'subAccountTransfer']), ...inUsdc, ...parties }),
  z.object({
    type: z.literal(['send', 'spotTransfer']),
    ...inToken,
    ...parties,
    feeToken: optionalText,
    nativeTokenFee: fee,
    sourceDex: z.string().default('spot'),
    destinationDex: z.string().default('spot'),
  }),
  z.object({ type: z.literal('cStakingTransfer'), ...inToken, isDeposit: z.boolean() }),
  z.object({
    type: z.literal('borrowLend'),
    ...inToken,
    operation: z.enum(['supply', 'withdraw', 'borrow', 'repay']),
    interestAmount: fee,
  }),
  z.object({ type: z.literal('activateDexAbstraction'), ...inToken, dex: z.string() }),
  z.object({ type: z.literal(['spotGenesis', 'deployGasAuction']), ...inToken }),
  z.object({ type: z.literal('rewardsClaim'), amount: numeric, token: optionalText }),
  z.object({ type: z.literal('liquidation') }),
]);

const KNOWN_TYPES = new Set<string>(knownChange.options.flatMap(({ shape }) => [...shape.type.values]));

/** A known type with the wrong fields must not pass for an unknown one, which no total counts. */
const unknownChange = z
  .object({
    type: name.refine((type) => !KNOWN_TYPES.has(type), 'lacks the fields of its type'),
    usdc: numeric.optional(),
    amount: numeric.optional(),
    token: optionalText,
  })
  .transform(({ type, usdc, amount, token }) => ({
    type: 'unknown' as const,
    venueType: type,
    amount: amount ?? usdc,
    token,
  }));

const update = z.object({ time: epochMs, delta: z.union([knownChange, unknownChange]) });
export type Change = z.output<typeof update>['delta'];

export const updatesReply = rowsOf(update);
