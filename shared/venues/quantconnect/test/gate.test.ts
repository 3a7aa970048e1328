import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { QuantConnectClient } from '../src/client.ts';
import { live } from '../src/endpoints/live.ts';
import { endpoint } from '../src/endpoints/schemas.ts';

test.each(['/live/auth0/read', '/object/get', '/live/update/liquidate', '/backtests/create'])(
  'the gate stops %s with nothing sent',
  async (path) => {
    const simulatedVenue = vi.fn();
    const settings = new Settings({ QUANTCONNECT_USER_ID: '1', QUANTCONNECT_API_TOKEN: 'a-token' });
    const venue = new QuantConnectClient({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue });
    await expect(venue.read(endpoint(path, [], z.unknown()))).rejects.toMatchObject({ code: 'policy_denied' });
    expect(simulatedVenue).not.toHaveBeenCalled();
  },
);

test('the gate stops a listed read whose body has a field that is not listed', async () => {
  const simulatedVenue = vi.fn();
  const settings = new Settings({ QUANTCONNECT_USER_ID: '1', QUANTCONNECT_API_TOKEN: 'a-token' });
  const venue = new QuantConnectClient({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue });
  await expect(venue.read(live.read, { projectId: 1, command: 'stop' })).rejects.toMatchObject({
    code: 'policy_denied',
  });
  expect(simulatedVenue).not.toHaveBeenCalled();
});
