import type { Check } from '@marketglass/core/check';
import { HOUR } from '@marketglass/core/time';
import { describeClock } from '@marketglass/gate/clock';
import { account } from '@marketglass/venue-quantconnect/endpoints/account';
import type { QuantConnect } from '@marketglass/venue-quantconnect/quantconnect';

/** How old a timestamp QuantConnect accepts. */
const CLOCK_TOLERANCE_MS = 2 * HOUR;

export const checks: Check<QuantConnect>[] = [
  { name: 'Keys', run: async (venue) => `set, for ${venue.client.gate.baseUrl}` },
  {
    name: 'Reach and sign-in',
    async run(venue) {
      await venue.read(account.authenticate);
      return 'QuantConnect answers and accepts the token';
    },
  },
  {
    name: 'Clock',
    async run(venue) {
      const answer = await venue.read(account.authenticate);
      return describeClock({ ...answer, data: answer.venueTime }, CLOCK_TOLERANCE_MS);
    },
  },
];
