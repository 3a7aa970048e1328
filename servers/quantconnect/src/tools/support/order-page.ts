import { sum } from '@marketglass/core/decimal';
import { redact } from '@marketglass/core/secrets';
import { PAGE_CHARACTERS } from '@marketglass/toolkit/paging';
import { type Row, tableSchema, toTable } from '@marketglass/toolkit/table';
import { orderRow } from '@marketglass/tools';
import { type Completeness, mergeWarnings, notice, type RunList } from '@marketglass/venue-quantconnect';
import {
  addFees,
  feesOf,
  fillsOf,
  hasUnknownFills,
  isExercise,
  type LeanOrder,
  messageOn,
} from '@marketglass/venue-quantconnect/lean';
import { z } from 'zod';
import type { Context } from './context.ts';
import { type ListRequest, listPage, listPageOutput } from './list-page.ts';
import { type orderFilter, orderMatcher, sideOf } from './order-filter.ts';

export const orderPageOutput = z.object({ orders: tableSchema, ...listPageOutput });

/** With the rest of the result, 100 orders stay under 16,000 characters. */
const HUNDRED_ROWS_CHARACTERS = 15_000;
/** These lengths are tried in turn until the page fits. Tags are cut first, since a message may be the reason for a rejection. */
const TEXT_LENGTHS = [
  { tag: 1900, message: 1900 },
  { tag: 60, message: 300 },
  { tag: 24, message: 300 },
  { tag: 24, message: 60 },
  { tag: 10, message: 20 },
];

export function leanOrderRow(order: LeanOrder): Row {
  const fills = fillsOf(order);
  const own = fills.filter((fill) => fill.security.id === order.security.id);
  const delivery = fills.find((fill) => !own.includes(fill));
  const fees = feesOf(order);
  const fee = addFees(fees);
  const row = orderRow({
    id: String(order.id),
    clientId: null,
    symbol: order.security.ticker,
    market: order.security.market,
    side: sideOf(order),
    type: order.type,
    status: order.status,
    price: order.limitPrice,
    triggerPrice: order.triggerPrice,
    averagePrice: isExercise(order) ? null : order.price || null,
    quantity: Math.abs(order.quantity),
    quoteQuantity: null,
    filled: hasUnknownFills(order) ? null : Math.abs(sum(own.map((fill) => fill.quantity))),
    fee: fee?.amount ?? null,
    createdAt: order.createdAt,
    filledAt: order.filledAt ?? (order.events && own.at(-1)?.time) ?? null,
  });
  return {
    ...row,
    id: order.id === null ? null : row.id,
    // USD is left out, which keeps the usual page small.
    currency: order.currency === 'USD' ? null : order.currency,
    fee_currency: fee?.currency === order.currency ? null : fee?.currency,
    fees: fee ? null : fees?.map(({ amount, currency }) => `${amount} ${currency}`).join(' + '),
    combo_id: order.groupId === null ? null : String(order.groupId),
    delivered: delivery && `${delivery.quantity} ${delivery.security.ticker} at ${delivery.price}`,
    tag: order.tag,
    message: messageOn(order),
  };
}

function shorten(text: Row[string], length: number) {
  return typeof text === 'string' && text.length > length ? `${redact(text).slice(0, length)}…` : text;
}

function fitTexts(rows: Row[]): { rows: Row[]; isCut: boolean } {
  const room = rows.length > 100 ? PAGE_CHARACTERS : HUNDRED_ROWS_CHARACTERS;
  // Past 100 rows the page is made shorter instead.
  const lengths = rows.length > 100 ? TEXT_LENGTHS.slice(0, 2) : TEXT_LENGTHS;
  let fitted = rows;
  for (const { tag, message } of lengths) {
    fitted = rows.map((row) => ({ ...row, tag: shorten(row.tag, tag), message: shorten(row.message, message) }));
    if (JSON.stringify(toTable(fitted)).length <= room) break;
  }
  return {
    rows: fitted,
    isCut: fitted.some((row, index) => row.tag !== rows[index]?.tag || row.message !== rows[index]?.message),
  };
}

function toRows(orders: LeanOrder[]): { rows: Row[]; completeness: Completeness } {
  const deployments = new Set(orders.map((order) => order.algorithmId).filter(Boolean));
  const toRow = (order: LeanOrder) => ({
    ...leanOrderRow(order),
    deploy_id: deployments.size > 1 ? order.algorithmId : null,
  });
  const { rows, isCut } = fitTexts(orders.map(toRow));
  const completeness = mergeWarnings(
    isCut && notice('Long tags or messages are cut at "…". A smaller limit shows more of them.'),
    orders.some((order) => order.status === 'filled' && !feesOf(order)) &&
      notice('Fees are unknown, not zero, where the source has no order events.'),
  );
  return { rows, completeness };
}

export async function orderPage(
  { list, completeness }: RunList<LeanOrder>,
  args: ListRequest & z.output<typeof orderFilter>,
  context: Context,
): Promise<z.input<typeof orderPageOutput>> {
  const filter = orderMatcher(args);
  const layout = {
    matches: filter?.matches,
    completeness,
    toRows: (found: { row: LeanOrder }[]) => toRows(found.map(({ row }) => row)),
  };
  const { table, ...page } = await listPage(list, args, layout, context);
  return { orders: table, ...page, ...mergeWarnings(page, filter?.completeness()) };
}
