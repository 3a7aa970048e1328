import { epochMs, identifier, numeric, optionalText, present } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';

const asset = z.string().min(1);

/** Such as `2024-05-06 07:08:09`, in UTC. */
const textTime = z
  .string()
  .transform((text) => Date.parse(`${text.replace(' ', 'T')}Z`))
  .pipe(z.number());

export const incomeReply = rowsOf(
  z.object({
    tranId: identifier,
    tradeId: present(z.union([identifier, optionalText])),
    symbol: present(optionalText),
    incomeType: z.string(),
    income: numeric,
    asset,
    time: epochMs,
  }),
);

export const billsReply = rowsOf(
  z.object({ id: identifier, asset, amount: numeric, type: z.string(), createDate: epochMs }),
);

export const marginFlowReply = rowsOf(
  z.object({ id: identifier, asset, symbol: optionalText, amount: numeric, type: z.string(), timestamp: epochMs }),
);

const interestRow = z.object({
  txId: identifier,
  asset,
  interest: numeric,
  type: z.string(),
  interestAccuredTime: epochMs,
});
export type InterestCharge = z.output<typeof interestRow>;

/** A reply whose total is 0 needs no `rows`. */
export const interestReply = z
  .object({ rows: rowsOf(interestRow).optional(), total: numeric })
  .refine(({ rows, total }) => rows !== undefined || total === 0, 'rows are missing');

export const depositsReply = rowsOf(
  z.object({ id: identifier, coin: asset, amount: numeric, status: numeric, insertTime: epochMs }),
);

export const withdrawalsReply = rowsOf(
  z.object({
    id: identifier,
    coin: asset,
    amount: numeric,
    transactionFee: numeric,
    status: numeric,
    applyTime: textTime,
  }),
);
