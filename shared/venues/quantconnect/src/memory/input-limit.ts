// A call cannot know how large its input is before it has looked. So it starts under a limit, and a caller that
// catches `OverInputLimit` runs it again where its work holds up nobody else.
import { currentScope, type Usage } from '@marketglass/core/call-scope';
import type { LeanOrder } from '../lean/order.ts';
import { sizeOfOrders } from './sizes.ts';

/** It is no `CodedError`, so that no reader takes it for a part that the answer can do without. */
export class OverInputLimit extends Error {}

/** By call, each of which has a usage of its own. */
const allowances = new WeakMap<Usage, { bytesLeft: number; counted: Map<string, number> }>();

export async function withInputLimit<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
  const { usage } = currentScope();
  allowances.set(usage, { bytesLeft: bytes, counted: new Map() });
  return work().finally(() => allowances.delete(usage));
}

/** Counts an input before any work is done on it. One that is counted twice has the larger of its two sizes. */
export function countInput(key: string, bytes: number): void {
  const allowance = allowances.get(currentScope().usage);
  const added = bytes - (allowance?.counted.get(key) ?? 0);
  if (!allowance || added <= 0) return;
  if (added > allowance.bytesLeft) throw new OverInputLimit();
  allowance.bytesLeft -= added;
  allowance.counted.set(key, bytes);
}

/** Orders from the API are already parsed, so the work left is less than that for a file of their size. */
const INPUT_PER_HEAP_BYTE = 0.6;

export function countOrders(key: string, orders: readonly LeanOrder[]): void {
  if (allowances.has(currentScope().usage)) countInput(`orders ${key}`, INPUT_PER_HEAP_BYTE * sizeOfOrders(orders));
}

const readsOfCall = new WeakMap<Usage, Map<string, Promise<unknown>>>();

/** Reads once in a call, so that a call which starts again elsewhere does not fetch twice what no cache may keep. */
export function onceInCall<Value>(key: string, read: () => Promise<Value>): Promise<Value> {
  const { usage } = currentScope();
  const reads = readsOfCall.get(usage) ?? new Map<string, Promise<unknown>>();
  const reading = reads.get(key) ?? read();
  readsOfCall.set(usage, reads.set(key, reading));
  return reading as Promise<Value>;
}
