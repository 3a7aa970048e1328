import { expect, test } from 'vitest';
import { btse, F, position, records, refuse } from '../../test/support.ts';

const TOOL = 'btse_get_wallet_balance';
const walletsOf = (result) => [...new Set(records(result.balances).map(({ wallet }) => wallet))];
const ISOLATED = 'ISOLATED@SOL-PERP-USDT';

test.each([
  [undefined, ['CROSS@', ISOLATED, 'spot']],
  ['Spot', ['spot']],
  ['futures', ['CROSS@', ISOLATED]],
  ['cross', ['CROSS@']],
  ['CROSS@', ['CROSS@']],
  [ISOLATED, [ISOLATED]],
  ['sol-perp', [ISOLATED]],
])('wallet %s gives %j', async (wallet, expected) => {
  const result = await (await btse()).call(TOOL, { wallet });
  expect([walletsOf(result), result.complete]).toEqual([expected, true]);
  expect(records(result.margin).map((row) => row.wallet)).toEqual(expected.filter((name) => name !== 'spot'));
});

test('leaves out empty balances and subtracts exactly', async () => {
  const rows = [
    { currency: 'BTC', total: 0.3, available: 0.1 },
    { currency: 'EUR', total: 0, available: 0 },
  ];
  const result = await (await btse({ '/spot/api/v3.2/user/wallet': rows })).call(TOOL, { wallet: 'spot' });
  expect(records(result.balances)).toEqual([{ wallet: 'spot', asset: 'BTC', total: 0.3, available: 0.1, locked: 0.2 }]);
});

test('asks for no isolated wallet on a unified futures wallet', async () => {
  const held = [position({ marginType: 92, walletName: 'VIRTUAL|1@BTC-PERP-USDT#1' })];
  const { call, sentTo } = await btse({ [`${F}/user/positions`]: held });
  await call(TOOL);
  expect(sentTo(`${F}/user/wallet`).map(({ query }) => query)).toEqual([{ wallet: 'CROSS@' }]);
});

test('counts a wallet once if BTSE answers every name with it', async () => {
  let cross;
  const reply = async (_request, simulated) => {
    cross ??= simulated().then((response) => response.json());
    return cross;
  };
  expect(records((await (await btse({ [`${F}/user/wallet`]: reply })).call(TOOL)).margin)).toHaveLength(1);
});

test('names a wallet that is refused, and refuses one that cannot exist', async () => {
  const { call, failure } = await btse({ '/spot/api/v3.2/user/wallet': refuse(403, -1, 'Forbidden') });
  expect(await call(TOOL)).toMatchObject({ complete: false, warnings: [expect.stringContaining('Spot balances')] });
  expect(await failure(TOOL, { wallet: 'savings' })).toMatchObject({ code: 'invalid_input' });
});
