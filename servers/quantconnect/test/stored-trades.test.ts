import { hash } from 'node:crypto';
import { records } from '@marketglass/testing/results';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { quantconnect, sent } from './support.ts';

const CHECKSUM_LENGTH = 64;
const storeOf = (entries) => ({
  get: async (key) => entries.get(key) ?? null,
  set: async (key, value) => entries.set(key, value),
  pttl: async () => -2,
  eval: async () => 0,
});

/** The same entries with each closed trade as earlier releases stored it. */
function withShortTrades(entries) {
  const shorten = ({ securityId, entryTime, exitTime, quantity, pnl }) => ({
    securityId,
    entryTime,
    exitTime,
    quantity,
    pnl,
  });
  return new Map(
    [...entries].map(([key, text]) => {
      const value = JSON.parse(text.slice(CHECKSUM_LENGTH), (name, held) =>
        name === 'trades' ? held.map(shorten) : held,
      );
      const json = JSON.stringify(value);
      return [key, hash('sha256', key + json) + json];
    }),
  );
}

test("a stored backtest opens with no request, and its trades' excursions are fetched once when asked for", async () => {
  const entries = new Map();
  const fresh = await quantconnect({ sharedStore: storeOf(entries) });
  const { equity_change, gross_pnl, total_fees } = await fresh.call('analyze_backtest_orders', BACKTEST_EXAMPLE);
  const trades = records((await fresh.call('read_backtest_trades', BACKTEST_EXAMPLE)).trades);
  expect(trades[0].mae).toEqual(expect.any(Number));
  const stored = withShortTrades(entries);

  const offline = await quantconnect({ sharedStore: storeOf(stored), venue: () => new Response('', { status: 401 }) });
  const analysis = await offline.call('analyze_backtest_orders', BACKTEST_EXAMPLE);
  expect(analysis).toMatchObject({ equity_change, gross_pnl, total_fees, complete: true });
  expect(offline.requests).toEqual([]);
  const without = await offline.call('read_backtest_trades', BACKTEST_EXAMPLE);
  expect(records(without.trades)[0]).toMatchObject({ pnl: trades[0].pnl, fees: trades[0].fees });
  expect([records(without.trades)[0].mae ?? null, without.warnings.join()]).toEqual([
    null,
    expect.stringMatching(/MAE and MFE could not be fetched \(auth\)/),
  ]);

  for (const fetches of [1, 0]) {
    const { call, requests } = await quantconnect({ sharedStore: storeOf(stored) });
    expect(records((await call('read_backtest_trades', BACKTEST_EXAMPLE)).trades)).toEqual(trades);
    expect([requests.length, sent(requests, 'backtests/read').length]).toEqual([fetches, fetches]);
  }
});
