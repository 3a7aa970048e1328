import type { Check } from '@marketglass/core/check';
import { SECOND } from '@marketglass/core/time';
import { describeClock } from '@marketglass/gate/clock';
import { KEY_VARIABLES } from '@marketglass/venue-bitget/account/account';
import type { Bitget } from './venue.ts';

const CLOCK_TOLERANCE_MS = 30 * SECOND;

export const checks: Check<Bitget>[] = [
  {
    name: 'Reach and clock',
    async run(venue) {
      return describeClock(await venue.serverTime(), CLOCK_TOLERANCE_MS);
    },
  },
  {
    name: 'Key',
    async run(venue, { settings }) {
      const isSet = KEY_VARIABLES.some((name) => settings.secret(name));
      if (isSet) return `accepted, for a ${await venue.accountMode()} account`;
      return `none; only the account tools need ${KEY_VARIABLES.join(', ')}`;
    },
  },
];
