import type { Runtime } from '@marketglass/core/runtime';
import { cacheOf, KEEP } from '@marketglass/exchange/cache';
import type { VenueClient } from '@marketglass/exchange/client';
import { epochMs, numeric } from '@marketglass/exchange/reply-fields';
import { z } from 'zod';
import { mergePayments, type Payment } from '../funding.ts';
import { bitgetEndpoint } from './api.ts';
import type { BitgetMarket } from './markets.ts';

const paymentRow = z
  .object({ fundingTime: epochMs, fundingRate: numeric })
  .transform((row): Payment => ({ time: row.fundingTime, rate: row.fundingRate }));

export const bitgetFundingHistory = bitgetEndpoint('v2/mix/market/history-fund-rate', z.array(paymentRow), {
  keepMs: KEEP.live,
});

const PAGE_SIZE = 100;
const MAX_PAGES = 100;

/**
 * Payments from the newest back to `start`, or to the end of Bitget's history, oldest first. The route has page numbers
 * and no time filter, so the unbroken run already fetched is kept and its pages are skipped.
 */
export async function readBitgetPayments(
  client: VenueClient,
  runtime: Runtime,
  { symbol, productType }: BitgetMarket,
  range: { start: number; end: number },
): Promise<Payment[]> {
  const key = `${client.cacheScope} ${productType} ${symbol} funding`;
  const kept = (await cacheOf(runtime).get<Payment[]>(key)) ?? [];
  const newestKept = kept.at(-1)?.time ?? -Infinity;
  const oldestOf = (payments: Payment[]) => payments[0]?.time ?? Infinity;
  if (oldestOf(kept) <= range.start && newestKept >= range.end) return kept;

  let payments: Payment[] = [];
  let pageLength = 0;
  for (let pageNo = 1; pageNo <= MAX_PAGES && oldestOf(payments) > range.start; ) {
    const { data } = await client.read(bitgetFundingHistory, { symbol, productType, pageSize: PAGE_SIZE, pageNo });
    const before = payments.length;
    const meetsKept = data.some(({ time }) => time <= newestKept);
    payments = mergePayments(meetsKept ? kept : [], payments, data);
    if (payments.length === before) break;
    pageLength ||= data.length;
    pageNo = Math.max(pageNo, Math.floor(payments.length / pageLength)) + 1;
  }
  if (payments.length > 0) await cacheOf(runtime).set(key, payments, KEEP.forever);
  return payments;
}
