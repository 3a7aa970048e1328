// A call cannot know how large its input is before it has looked. So it starts under a limit, and a caller that
// catches `OverInputLimit` runs it again where its work holds up nobody else.
import { currentScope, type Usage } from '@marketglass/core/call-scope';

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
