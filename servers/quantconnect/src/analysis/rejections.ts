import { groupBy } from '@marketglass/core/collections';
import { clip, type Row } from '@marketglass/toolkit/table';
import { type LeanOrder, messageOn } from '@marketglass/venue-quantconnect/lean';

/** LEAN's message without the ids, amounts and symbol that make each one differ. A tag is the algorithm's label, not a reason. */
function reasonOf(order: LeanOrder): string {
  const message = messageOn(order);
  if (!message) return 'Not recorded in this source';
  const general = clip(message, 1000)
    .replaceAll(order.security.ticker.length > 1 ? order.security.ticker : '\0', '<symbol>')
    .replace(/^Order Error: ids?: \[?[\d, ]+\]?,? ?/i, '')
    .replace(/ \(Value:.*/is, '')
    .replace(/-?\d+([.,:/-]\d+)*/g, '#');
  return clip(general, 150);
}

export function rejections(orders: LeanOrder[]): Row[] {
  const rejected = orders.filter(({ status }) => status === 'rejected');
  return [...groupBy(rejected, reasonOf)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason, own]) => {
      const [{ id, tag }] = own;
      return {
        reason,
        orders: own.length,
        first_order_id: id === null ? null : String(id),
        first_order_tag: tag && clip(tag, 150),
      };
    });
}
