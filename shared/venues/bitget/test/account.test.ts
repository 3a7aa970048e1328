import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { expect, test } from 'vitest';
import { bitget } from '../src/index.ts';
import { createSimulator } from '../src/simulator/index.ts';

function accountsOf({ env = {}, answer = (_request) => undefined } = {}) {
  const { environment, venue } = createSimulator();
  const simulatedVenue = (request) => answer(request) ?? venue(request);
  const settings = new Settings({ ...environment, ...env });
  return bitget.accounts({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue });
}

test('there is only the default account, whatever other variables are set', () => {
  const accounts = accountsOf({ env: { BITGET_BOT_API_KEY: 'another-key' } });
  expect(accounts.all().map(({ id, hasKey }) => ({ id, hasKey }))).toEqual([{ id: 'default', hasKey: true }]);
  expect(() => accounts.get('bot')).toThrow(/only the default/);
});

test('a symbol gives the tickers of every market that it could mean', async () => {
  const { items, complete } = await accountsOf().get().tickers({ symbol: 'ETHUSDT' });
  expect(items.map(({ symbol, market }) => `${symbol} ${market}`)).toEqual(['ETHUSDT spot', 'ETHUSDT perpetual']);
  expect(complete).toBe(true);
});

test('balances can be had for one wallet, and an unknown wallet is refused', async () => {
  const account = accountsOf().get();
  const all = (await account.balances({})).items;
  const spot = (await account.balances({ wallet: 'spot' })).items;
  expect(spot).toEqual(all.filter(({ wallet }) => wallet === 'spot'));
  expect(spot.length).toBeGreaterThan(0);
  expect(spot.length).toBeLessThan(all.length);
  await expect(account.balances({ wallet: 'savings' })).rejects.toMatchObject({ code: 'invalid_input' });
});

test('spot has no positions', async () => {
  expect(await accountsOf().get().positions({ market: 'spot' })).toMatchObject({ items: [], complete: true });
});

test.each(['access-key', 'access-sign', 'access-passphrase'])('an echo of the %s header is hidden', async (header) => {
  let sent = '';
  const answer = ({ headers }) => {
    sent = headers.get(header);
    return Response.json({ code: '40009', msg: `Refused ${sent}` }, { status: 400 });
  };
  const error = await accountsOf({ answer })
    .get()
    .positions({})
    .catch((thrown) => thrown);
  expect(error.message).toContain('Refused');
  expect(error.message).not.toContain(sent);
});
