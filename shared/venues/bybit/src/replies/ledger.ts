import { SECOND } from '@marketglass/core/time';
import { epochMs, numeric, optionalNumeric, optionalText, present, upperText } from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { pageOf } from './envelope.ts';

/** An entry's id is made from all of its row's fields, so none may be left out. */
const blankableText = present(optionalText);
const blankableNumeric = present(optionalNumeric);

/** `change` is `cashFlow` plus `funding` less `fee`. */
const logRow = z.object({
  id: blankableText,
  tradeId: blankableText,
  transactionTime: epochMs,
  type: z.string().min(1),
  category: blankableText,
  symbol: blankableText,
  side: blankableText,
  currency: upperText,
  change: numeric,
  cashFlow: blankableNumeric,
  funding: blankableNumeric,
  fee: blankableNumeric,
  cashBalance: blankableNumeric,
});
export type LogRow = z.output<typeof logRow>;
export const logReply = pageOf(logRow);

const fundingWalletRow = z.object({
  currcCursor: optionalText,
  createTime: numeric.transform((seconds) => seconds * SECOND).pipe(z.number().min(0).max(8.64e15)),
  currency: upperText,
  ioDirection: z.enum(['I', 'O']),
  txnAmt: numeric,
  afterAmt: blankableNumeric,
  showBusiTypeEn: z.string(),
  descriptionEn: blankableText,
});
export type FundingWalletRow = z.output<typeof fundingWalletRow>;
export const fundingWalletLogReply = pageOf(fundingWalletRow);
