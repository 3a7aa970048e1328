// What the balance routes share: each gives one wallet's coins, Bitget's value of wallets, or both.
import { sum } from '@marketglass/core/decimal';
import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { numeric, optionalNumeric, upperText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import type { Balance } from '@marketglass/markets/model/balance';
import { z } from 'zod';
import { presentAmount } from '../fields.ts';

/** Bitget's own valuation of a whole wallet. Null where it gives none. */
export interface WalletValue {
  wallet: string;
  usdtValue: number | null;
  /** What Bitget's total counts beyond the wallet's coins, or below them if it is negative. */
  unlistedUsd?: number;
}

/** A row names its wallet only where one route lists several. */
export type Holding = Omit<Balance, 'wallet'> & { wallet?: string };

export interface WalletReply {
  holdings?: Holding[];
  /** What is wrong with each row that could not be read. */
  faults?: string[];
  values?: WalletValue[];
  /** Says what money the holdings leave out. */
  gap?: string;
}

export interface Wallet {
  /** Starts the sentence "… are missing". */
  name: string;
  wallet: string;
  endpoint: Endpoint<WalletReply>;
  params?: Params;
}

export const holdingsOf = (row: z.ZodType<Holding>) =>
  rowsOf(row).transform(({ rows, faults }): WalletReply => ({ holdings: rows, faults }));

export const cashRow = z
  .object({ coin: upperText, available: numeric, frozen: presentAmount, locked: optionalNumeric })
  .transform(({ coin, available, frozen, locked }): Holding => {
    const held = sum([frozen ?? 0, locked ?? 0]);
    return { asset: coin, total: sum([available, held]), available, locked: held, unrealizedPnl: null };
  });
