import { nameField } from '@marketglass/toolkit/fields';
import { incomplete, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import { type LeanOrder, ORDER_TYPES, readStatus, securityFilter } from '@marketglass/venue-quantconnect/lean';
import { z } from 'zod';
import { period, periodTest } from './arguments.ts';

/** LEAN's own words, such as Invalid and Submitted, are accepted too. */
function normalizeStatus(given: unknown): unknown {
  const word = typeof given === 'string' && given ? readStatus(given) : undefined;
  return word && !word.startsWith('unknown_') ? word : given;
}

export const symbolFilter = nameField.optional().describe('A root also matches its options and futures');

export const tagFilter = nameField.optional().describe('Text in the tag');

/** Finds text in a tag, whatever its case. */
export function tagTest(wanted: string): (tag: string | null | undefined) => boolean {
  const text = wanted.toLowerCase();
  return (tag) => tag?.toLowerCase().includes(text) ?? false;
}

export const orderFilter = z.object({
  symbol: symbolFilter,
  side: z.enum(['buy', 'sell']).optional(),
  status: z
    .preprocess(normalizeStatus, z.enum(['open', 'partially_filled', 'filled', 'canceled', 'rejected']))
    .optional(),
  type: z.enum(ORDER_TYPES).optional(),
  tag: tagFilter,
  ...period,
});

export const sideOf = (order: LeanOrder) => (order.quantity < 0 ? 'sell' : 'buy');

/** Undefined when nothing is filtered. */
export function orderMatcher({ symbol, side, status, type, tag, from, to }: z.output<typeof orderFilter>) {
  if ([symbol, side, status, type, tag, from, to].every((part) => part === undefined)) return undefined;
  const isInPeriod = periodTest(from, to);
  const bySymbol = symbol === undefined ? undefined : securityFilter(symbol);
  let hasUntyped = false;
  const hasType = (order: LeanOrder) => {
    hasUntyped ||= order.type === null;
    return order.type === type;
  };
  const isInTag = tagTest(tag ?? '');
  let isFromEvents = false;
  const hasTag = (order: LeanOrder) => {
    isFromEvents ||= order.type === null && order.events !== null;
    return isInTag(order.tag);
  };
  const matches = (order: LeanOrder) =>
    (bySymbol?.matches(order.security) ?? true) &&
    isInPeriod(order.createdAt) &&
    (!status || order.status === status) &&
    (!side || sideOf(order) === side) &&
    (!tag || hasTag(order)) &&
    (!type || hasType(order));
  const completeness = () =>
    mergeWarnings(
      ...(bySymbol?.warnings() ?? []).map(notice),
      isFromEvents && incomplete('Orders known only from their events have no tags, and are left out.'),
      hasUntyped && incomplete('Orders that state no type, such as combo legs in the orders CSV, are left out.'),
    );
  return { matches, completeness };
}
