// The bytes of heap that parsed data takes on 64-bit Node, as measured after a full collection and rounded up.
import type { Series } from '../lean/chart.ts';
import type { LeanOrder } from '../lean/order.ts';
import type { ReportedTrade } from '../lean/reported-trade.ts';

const BYTES = { order: 300, event: 240, trade: 330, point: 80, security: 160, text: 24, character: 2 };

/** Equal texts and securities are shared between rows, so each counts once. */
export function sizeOfOrders(orders: readonly LeanOrder[]): number {
  const texts = new Set<string>();
  const securities = new Set<object>();
  let bytes = orders.length * BYTES.order;
  for (const { security, tag, events } of orders) {
    securities.add(security);
    if (tag) texts.add(tag);
    for (const { message } of events ?? []) if (message) texts.add(message);
    bytes += (events?.length ?? 0) * BYTES.event;
  }
  for (const text of texts) bytes += sizeOfText(text);
  return bytes + securities.size * BYTES.security;
}

export const sizeOfText = (text: string) => BYTES.text + text.length * BYTES.character;

export const sizeOfTrades = (trades: readonly ReportedTrade[]) => trades.length * BYTES.trade;

export const sizeOfChart = (chart: readonly Series[]) =>
  chart.reduce((bytes, { points }) => bytes + points.length * BYTES.point, 0);
