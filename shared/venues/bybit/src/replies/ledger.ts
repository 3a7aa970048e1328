import { SECOND } from '@marketglass/core/time';
import { epochMs, numeric, optionalNumeric, optionalText, upperText } from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { pageOf } from './envelope.ts';

/** `change` is `cashFlow` plus `funding` less `fee`. */
const logRow = z.object({
  id: optionalText,
  tradeId: optionalText,
  transactionTime: epochMs,
  type: z.string().min(1),
  category: optionalText,
  symbol: optionalText,
  side: optionalText,
  currency: upperText,
  change: numeric,
  cashFlow: optionalNumeric,
  funding: optionalNumeric,
  fee: optionalNumeric,
  cashBalance: optionalNumeric,
});
export type LogRow = z.output<typeof logRow>;
export const logReply = pageOf(logRow);

const fundingWalletRow = z.object({
  currcCursor: optionalText,
  createTime: numeric.transform((seconds) => seconds * SECOND).pipe(z.number().min(0).max(8.64e15)),
  currency: upperText,
  ioDirection: z.enum(['I', 'O']),
  txnAmt: numeric,
  afterAmt: optionalNumeric,
  showBusiTypeEn: z.string(),
  descriptionEn: optionalText,
});
export type FundingWalletRow = z.output<typeof fundingWalletRow>;
export const fundingWalletLogReply = pageOf(fundingWalletRow);
