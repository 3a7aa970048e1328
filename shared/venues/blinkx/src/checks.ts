import type { Check } from '@marketglass/core/check';
import { describeClock } from '@marketglass/gate/clock';
import { BlinkxClient } from './client.ts';
import { endpoints } from './endpoints.ts';
import { readInstrumentList } from './instruments.ts';

const CLOCK_TOLERANCE_MS = 30_000;

export const checks: Check<unknown>[] = [
  {
    name: 'Reach',
    async run(_, runtime) {
      const { items } = await readInstrumentList(new BlinkxClient(runtime), 'NSE');
      return `NSE lists ${items.length} instruments`;
    },
  },
  {
    name: 'Token and clock',
    async run(_, runtime) {
      const answer = await new BlinkxClient(runtime).read(endpoints.profile);
      return `accepted; the clock is ${describeClock({ ...answer, data: answer.venueTime }, CLOCK_TOLERANCE_MS)}`;
    },
  },
];
