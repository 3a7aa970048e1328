import type { Check } from '@marketglass/core/check';
import type { Runtime } from '@marketglass/core/runtime';
import { HOUR } from '@marketglass/core/time';
import { clockCheck } from '@marketglass/gate/clock';
import { QuantConnectClient } from './client.ts';
import { account } from './endpoints/account.ts';

/** How old a timestamp QuantConnect accepts. */
const CLOCK_TOLERANCE_MS = 2 * HOUR;

const authenticate = (runtime: Runtime) => new QuantConnectClient(runtime).read(account.authenticate);

export const checks: Check<unknown>[] = [
  { name: 'Keys', run: async (_, runtime) => `set, for ${new QuantConnectClient(runtime).signed.gate.baseUrl}` },
  {
    name: 'Reach and sign-in',
    async run(_, runtime) {
      await authenticate(runtime);
      return 'QuantConnect answers and accepts the token';
    },
  },
  clockCheck('Clock', CLOCK_TOLERANCE_MS, async (runtime) => {
    const answer = await authenticate(runtime);
    return { ...answer, data: answer.venueTime };
  }),
];
