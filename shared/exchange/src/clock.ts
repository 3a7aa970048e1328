import { CodedError } from '@marketglass/core/errors';

/** The finding of a `doctor` check of this machine's clock against a venue's. */
export function describeClock(venueTime: number | undefined, ourTime: number, toleranceMs: number): string {
  if (venueTime === undefined) return 'not compared, since the venue did not give its time';
  const drift = ourTime - venueTime;
  const finding = `${(Math.abs(drift) / 1000).toFixed(1)} s ${drift > 0 ? 'ahead of' : 'behind'} the venue`;
  if (Math.abs(drift) <= toleranceMs) return finding;
  throw new CodedError('not_configured', `This machine's clock is ${finding}. Turn on automatic time (NTP).`);
}
