import { readFileSync } from 'node:fs';
import { isoTime } from '@marketglass/core/time';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { blinkx, NO_KEYS, START, ticks } from './support.ts';

const read = (name) => readFileSync(referencePath('blinkx', name), 'utf8');
const filled = (side, quantity, average_price, second) => ({
  side,
  quantity,
  average_price,
  status: 'filled',
  filled_at: isoTime(START + second * 1000),
});

// In ma_cross, 20 samples of 100 end at second 100. The 110 at 105 crosses up, and the 50 at 110 back down.
test.each([
  ['threshold_buy', { '-1_NSE': ticks([26000, 26150.5, 26200]) }, [filled('buy', 1, 26150.5, 1)]],
  ['polling_loop', { '1594_NSE': ticks([1500, 1495, 1489.5, 1480]) }, [filled('buy', 5, 1489.5, 2)]],
  [
    'ma_cross',
    { '2885_NSE': ticks([...Array(21).fill(100), 110, 50, 50], 5) },
    [filled('buy', 10, 110, 105), filled('sell', 10, 50, 110)],
  ],
  [
    'two_symbols',
    { '1594_NSE': ticks([1000, 999, 996, 994], 2), '11536_NSE': ticks([3000, 2980, 3000, 3000], 2) },
    [filled('buy', 2, 2980, 2), filled('buy', 2, 994, 6)],
  ],
  [
    'stop_loss',
    { '3045_NSE': ticks([800, 799, 795.5, 790]) },
    [filled('buy', 20, 800, 0), filled('sell', 20, 795.5, 2)],
  ],
  [
    'helpers_main',
    { '11536_NSE': ticks([3000, 3010, 3005, 3020, 3020], 30) },
    [{ ...filled('buy', 16, 3020, 90), price: 3023 }],
  ],
])('%s runs unchanged', async (name, replay_json, orders) => {
  const run = await (await blinkx({ env: NO_KEYS })).run(read(`strategies/${name}.py`), { replay_json });
  expect(run).toMatchObject({ status: 'finished', orders, warnings: [] });
});

test('the documented holding and instrument list', async () => {
  const lines = JSON.parse(read('instruments-csv-lines.json'));
  const { call } = await blinkx({
    venue: ({ path }) => new Response(path.includes('instruments') ? lines.join('\n') : read('holdings.json')),
  });
  expect(records((await call('blinkx_get_holdings')).holdings)).toEqual([
    {
      symbol: 'AARON',
      exchange: 'NSE',
      product: 'cnc',
      isin: 'INE721Z01010',
      quantity: 1,
      average_price: 161,
      last_price: 352.95,
      pnl: 191.95,
      day_change_pct: 0.1703,
      mtf_quantity: 1000,
      mtf_average_price: 100,
    },
  ]);
  const { instruments, complete } = await call('blinkx_search_instruments', { query: 'I' });
  expect([complete, records(instruments)]).toMatchObject([
    true,
    [
      { symbol: 'INFY', price_key: '1594_NSE', instrument_token: '408065', market: 'equity', tick_size: 0.05 },
      { symbol: 'NIFTY159500CE', market: 'option', strike: 9500, lot_size: 75 },
      { symbol: 'NIFTY15DECFUT', market: 'future', expiry: '2015-12-31' },
      { symbol: 'SILVER15DECFUT', exchange: 'MCX', price_key: '' },
    ],
  ]);
});
