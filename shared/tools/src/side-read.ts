import { expectedFailure } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import type { Listing } from '@marketglass/markets/listing';

/** The share of a call's time for which rows that are already read may wait for one more column. A stalled request gets its second try. */
const SHARE_OF_CALL = 0.25;

/** Reads the data behind one column. A failure or a stall gives no listing, and warnings that say why. */
export async function sideRead<Item>(
  { callMs }: Timing,
  read: () => Promise<Listing<Item>>,
): Promise<{ listing?: Listing<Item>; causes: string[] }> {
  const late = () => new CodedError('timeout', 'There was no answer in time. Try again.');
  const outcome = await withDeadline(callMs * SHARE_OF_CALL, late, read).catch(expectedFailure);
  if (outcome instanceof CodedError) return { causes: [`The read failed (${outcome.code}): ${outcome.message}`] };
  return { listing: outcome, causes: outcome.complete ? [] : outcome.warnings };
}
