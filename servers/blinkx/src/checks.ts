import { describeClock } from '@marketglass/exchange/clock';
import type { Check } from '@marketglass/toolkit/server';
import type { BlinkX } from './adapter/blinkx.ts';
import { endpoints } from './adapter/endpoints.ts';
import { listInstruments } from './adapter/instruments.ts';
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
