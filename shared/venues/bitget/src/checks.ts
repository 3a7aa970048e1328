import type { Check } from '@marketglass/core/check';
import { SECOND } from '@marketglass/core/time';
import { clockCheck } from '@marketglass/gate/clock';
import { accounts } from './accounts.ts';
import { publicClient } from './market/market-data.ts';
import { serverTime } from './market/server-time.ts';
import { KEY_SUFFIXES } from './variables.ts';

const CLOCK_TOLERANCE_MS = 30 * SECOND;
const KEY_VARIABLES = KEY_SUFFIXES.map((suffix) => `BITGET_${suffix}`);

export const checks: Check<unknown>[] = [
  clockCheck('Reach and clock', CLOCK_TOLERANCE_MS, (runtime) => publicClient(runtime).read(serverTime)),
  {
    name: 'Key',
    async run(_venue, runtime) {
      // A key that is only partly set is tried too, so that the error names what is missing.
      const isSet = KEY_VARIABLES.some((name) => runtime.settings.secret(name));
      if (isSet) return `accepted, for a ${await accounts(runtime).get().accountMode()} account`;
      return `none; only the account tools need ${KEY_VARIABLES.join(', ')}`;
    },
  },
];
