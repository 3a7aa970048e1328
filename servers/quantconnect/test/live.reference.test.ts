import { readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { ok, quantconnect } from './support.ts';

const folder = referencePath('quantconnect');
const textOf = (path) => readFileSync(`${folder}/${path}`, 'utf8');
const { holdings, cash } = JSON.parse(textOf('made-live-layout/L-1863255748.json'));

test("holdings in LEAN's layout are read", async () => {
  const { call } = await quantconnect({ venue: () => ok({ portfolio: { holdings, cash } }) });
  const result = await call('read_live_portfolio', PROJECT_EXAMPLE);
  expect(records(result.holdings)).toMatchObject([
    { security_id: 'GOOG T1AZ164W5VTX', quantity: 6, average_price: 1348, value: 8088, unrealized_pnl: 0 },
    { security_id: 'SPY R735QTJ8XC9X', quantity: -26, average_price: 318.06, value: -8269.55, unrealized_pnl: 0 },
  ]);
  expect(records(result.cash)).toEqual([{ currency: 'USD', amount: 100_277, conversion_rate: 1, value: 100_277 }]);
});
