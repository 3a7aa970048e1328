// The bytes of heap that parsed data takes on 64-bit Node, as measured after a full collection and rounded up.
import type { Series } from '../lean/chart.ts';
import { MAX_INTERNED, MAX_KEY_LENGTH } from '../lean/interning.ts';
import type { LeanOrder } from '../lean/order.ts';
import type { ReportedTrade } from '../lean/reported-trade.ts';

const BYTES = { order: 320, event: 260, trade: 330, point: 80, security: 160, text: 24, character: 2 };

/** Counts what rows share once, as long as it recurs soon enough to have been shared. */
function firstSight() {
  const seen = new Set<unknown>();
  return (value: unknown) => {
    if (seen.has(value)) return false;
    if (seen.size === MAX_INTERNED) seen.clear();
    seen.add(value);
    return true;
  };
}

export function sizeOfOrders(orders: readonly LeanOrder[]): number {
  const isNew = firstSight();
  const ownSize = (text: string | null) =>
    text && (text.length > MAX_KEY_LENGTH || isNew(text)) ? sizeOfText(text) : 0;
  let bytes = 0;
  for (const { security, tag, events } of orders) {
    bytes += BYTES.order + ownSize(tag) + (isNew(security) ? BYTES.security : 0);
    for (const { message } of events ?? []) bytes += BYTES.event + ownSize(message);
  }
  return bytes;
}

export const sizeOfText = (text: string) => BYTES.text + text.length * BYTES.character;

export const sizeOfTrades = (trades: readonly ReportedTrade[]) => trades.length * BYTES.trade;

export const sizeOfChart = (chart: readonly Series[]) =>
  chart.reduce((bytes, { points }) => bytes + points.length * BYTES.point, 0);
