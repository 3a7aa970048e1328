import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, M } from './support.ts';

/** The simulated venue, with `fields` laid over one row of its market list. */
const withRow = (id, fields) =>
  btse({
    async [`${M}/markets`](_, simulated) {
      const body = await (await simulated()).json();
      Object.assign(
        body.data.symbols.find(({ symbol }) => symbol === id),
        fields,
      );
      return body;
    },
  });

const BAD = { baseCurrency: {} };
const coinsOf = ({ positions }) => records(positions).map(({ symbol, base, quote }) => [symbol, base, quote]);

test('one bad row costs a portfolio only what that market gives', async () => {
  const whole = await (await btse()).call('btse_get_portfolio');
  const result = await (await withRow('SOL-PERP-USDT', BAD)).call('btse_get_portfolio');
  expect(coinsOf(whole)).toContainEqual(['BTC-PERP', 'BTC', 'USDT']);
  expect(coinsOf(result)).toEqual(coinsOf(whole).map((row) => (row[0] === 'SOL-PERP' ? [row[0], null, null] : row)));
  expect(result).toMatchObject({ net_worth: expect.any(Number), complete: false });
  expect(result.warnings).toEqual([
    expect.stringMatching(/^btse: Its funding rates could not be read .* It may be one that is missing/),
    'btse: BTSE gave no contract size for some rows, so they have a number of contracts and no quantity.',
    expect.stringMatching(/^btse: Its markets, which give base, quote and prices, .* 1 of BTSE's markets could not/),
    'btse: The totals take USDT as 1 USD while some prices cannot be read, so they may be off.',
    'btse: exposure leaves out the positions on SOL-PERP, whose size in the coin is not known.',
  ]);
});

test('a market with a bad row is not called unlisted, and the others can be read', async () => {
  const { call, failure } = await withRow('SOL-PERP-USDT', BAD);
  expect(await failure('btse_get_orderbook', { symbol: 'SOL-PERP' })).toMatchObject({ code: 'bad_reply' });
  expect(await call('btse_get_orderbook', { symbol: 'BTC-PERP' })).toMatchObject({ symbol: 'BTC-PERP' });
});

test("a coin's orders keep those of a market with a bad row", async () => {
  const ofBtc = async ({ call }) => records((await call('btse_get_open_orders', { symbol: 'BTC' })).orders);
  const namesOf = (orders) => orders.map(({ id, symbol }) => [symbol, id]);
  const whole = namesOf(await ofBtc(await btse()));
  expect(whole).toContainEqual(['BTC-PERP', expect.any(String)]);
  expect(namesOf(await ofBtc(await withRow('BTC-PERP-USDT', BAD)))).toEqual(whole);
});

test('a contract keeps its symbol when its row has no tradeCurrency', async () => {
  const { call } = await withRow('BTC-PERP-USDT', { tradeCurrency: undefined });
  const { funding, complete } = await call('btse_get_funding_history', { symbol: 'BTC-PERP', count: 1 });
  expect([records(funding), complete]).toMatchObject([[{ symbol: 'BTC-PERP', interval_hours: 8 }], true]);
});
