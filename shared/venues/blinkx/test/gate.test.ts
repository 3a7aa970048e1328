import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { expect, test, vi } from 'vitest';
import { BlinkxClient } from '../src/client.ts';
import { endpoints } from '../src/endpoints.ts';

test.each([
  ['POST', '/orders'],
  ['POST', '/orders/regular'],
  ['PUT', '/portfolio/positions'],
  ['POST', '/session/token'],
])('the gate stops %s %s', async (method, path) => {
  const simulatedVenue = vi.fn();
  const settings = new Settings({ BLINKX_API_KEY: 'a-key-1', BLINKX_ACCESS_TOKEN: 'a-token' });
  const client = new BlinkxClient({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue });
  await expect(client.read({ ...endpoints.orders, method, path })).rejects.toMatchObject({ code: 'policy_denied' });
  expect(simulatedVenue).not.toHaveBeenCalled();
});
