import { DAY } from '@marketglass/core/time';
import type { TimeRange } from '@marketglass/markets/paging/by-time';
import type { z } from 'zod';
import { options } from '../endpoints.ts';
import type { incomeReply } from '../replies/ledger.ts';
import type { Session } from '../session.ts';
import { PAGE_ROWS, readKept, readPagedWindows, readWindows, THREE_MONTHS, WEEK } from './paging.ts';
import { type Futures, futuresRoutesOf } from './parts.ts';

type Income = z.output<typeof incomeReply>['rows'][number];

/** The longest range that COIN-M takes on portfolio margin. */
const INCOME_WINDOW = 200 * DAY;

/** Every option is settled in it. */
const OPTIONS_ASSET = 'USDT';

/** `tranId` is unique only within a type. */
export const incomeKey = (row: Income) =>
  [row.incomeType, row.tranId, row.asset, row.symbol, row.tradeId].filter(Boolean).join(':');

export async function readIncome(session: Session, product: Futures, range: TimeRange) {
  const { income } = await futuresRoutesOf(session, product);
  const name = `${product} income records`;
  const read = (kept: TimeRange) =>
    readPagedWindows<Income>(kept, (times, page) => session.read(income, { ...times, page, limit: PAGE_ROWS }), {
      name,
      windowMs: INCOME_WINDOW,
      timeOf: ({ time }) => time,
      keyOf: incomeKey,
    });
  return readKept(session, range, { name, keptMs: product === 'USD-M' ? THREE_MONTHS : Infinity }, read);
}

/** The option bills of a range, and its option fills. Every fill has a bill, so without one no fills are asked for. */
export async function readOptionHistory(session: Session, range: TimeRange) {
  const name = 'option bills';
  const bills = await readKept(session, range, { name, keptMs: THREE_MONTHS }, (kept) =>
    readWindows(session, options.bills, { currency: OPTIONS_ASSET }, kept, {
      name,
      windowMs: WEEK,
      timeOf: ({ createDate }) => createDate,
      keyOf: ({ id }) => id,
    }),
  );
  const hasTraded = bills.items.some(({ type }) => type !== 'TRANSFER');
  const start = hasTraded ? (bills.wholeFrom ?? range.start) : range.end;
  const readFills = () =>
    readWindows(
      session,
      options.fills,
      {},
      { start, end: range.end },
      {
        name: 'option fills',
        windowMs: WEEK,
        timeOf: ({ time }) => time,
        keyOf: ({ id }) => id,
      },
    );
  return { bills, hasTraded, readFills };
}
