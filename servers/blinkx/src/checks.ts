import type { Check } from '@marketglass/core/check';
import { describeClock } from '@marketglass/gate/clock';
import type { BlinkX } from '@marketglass/venue-blinkx/blinkx';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { listInstruments } from '@marketglass/venue-blinkx/instruments';
import { findSandbox } from './sandbox/installation.ts';

const CLOCK_TOLERANCE_MS = 30_000;

export const checks: Check<BlinkX>[] = [
  {
    name: 'Reach',
    run: async (venue) => `NSE lists ${(await listInstruments(venue, 'NSE')).items.length} instruments`,
  },
  {
    name: 'Token and clock',
    async run(venue) {
      const answer = await venue.read(endpoints.profile);
      return `accepted; the clock is ${describeClock({ ...answer, data: answer.venueTime }, CLOCK_TOLERANCE_MS)}`;
    },
  },
  { name: 'Sandbox', run: async () => `installed, with Pyodide ${findSandbox().pyodideVersion}` },
];
