import { readdirSync, readFileSync } from 'node:fs';
import { isoTime } from '@marketglass/core/time';
import { referencePath } from '@marketglass/testing/reference';
import { expect, it } from 'vitest';
import { readCandles } from './read.ts';

const read = (...path) => readCandles(readFileSync(referencePath('candles', ...path), 'utf8')).series;
const saved = (name) => read('as-saved', name)[0].bars;
const slice = (bars, from, to) =>
  Object.fromEntries(Object.entries(bars).map(([field, column]) => [field, column.slice(from, to)]));

const PANDAS = ['columns', 'index', 'records-iso', 'split'].map((orient) => `pandas-${orient}-spy-1d.json`);
const REFUSED = 'headerless-oclh-btcusdt-1h.csv';
/** File, bars, timeframe, and the time, open and close of the first row as the file has it. */
const FILES = [
  ['binance-dump-BTCUSDT-1h.csv', 250, '1h', '2025-07-04T20:00:00Z', 107469.22, 107692.01],
  ['bitget-v2-spot-candles-btcusdt-4h.json', 250, '4h', '2026-04-24T12:00:00Z', 78234.52, 78042.95],
  ['coingecko-market-chart.json', 2, '1d', '2024-03-31T00:00:00Z', 69702.3087473573, 69702.3087473573],
  // Nothing in these rows shows that they are CoinGecko's, so their times stay as written.
  ['coingecko-ohlc.json', 3, '4h', '2024-03-02T16:00:00Z', 61942, 61845],
  ['cryptodatadownload-btcusd-1h.csv', 250, '1h', '2019-10-17T09:00:00Z', 8051, 8035.88],
  ['freqtrade-BTC_USDT-1h.json', 250, '1h', '2022-07-16T07:00:00Z', 20548.15, 20546.18],
  ['pandas-multiindex-aapl-1d.json', 100, '1d', '2020-08-12T00:00:00Z', 107.6048734604, 110.0516052246],
  ['tradingview-iso-eurusd-1h.csv', 250, '1h', '2022-01-02T22:00:00Z', 1.13734, 1.13744],
  // Despite its name, this file holds half-hour bars.
  ['tradingview-unix-eurusd-1h.csv', 200, '30m', '2023-01-02T06:00:00Z', 1.06994, 1.06918],
  ['yahoo-classic-spy-1d.csv', 92, '1d', '2020-09-01T00:00:00Z', 350.209991, 352.600006],
  ['yfinance-history-ewg-1d.csv', 250, '1d', '2022-01-03T05:00:00Z', 33.119998931884766, 33.15999984741211],
  ['yfinance-multiheader-aapl-1d.csv', 250, '1d', '2020-08-12T00:00:00Z', 107.60487346037331, 110.05160522460938],
];

it('covers every saved file', () => {
  const covered = [...FILES.map(([name]) => name), ...PANDAS, REFUSED];
  expect(readdirSync(referencePath('candles', 'as-saved')).sort()).toEqual(covered.sort());
});

it.each(FILES)('reads %s', (name, count, timeframeName, time, open, close) => {
  const [{ bars, timeframe }, ...others] = read('as-saved', name);
  const at = [...bars.time].map(isoTime).indexOf(time);
  expect([others.length, bars.time.length, timeframe.name, bars.open[at], bars.close[at]]).toEqual([
    0,
    count,
    timeframeName,
    open,
    close,
  ]);
});

it.each(PANDAS)('reads %s as the CSV that it was made from', (name) => {
  expect(saved(name)).toEqual(saved('yahoo-classic-spy-1d.csv'));
});

it('reads the freqtrade and Binance layouts as the series that they were made from', () => {
  const [{ bars }] = read('btc.csv');
  expect(saved('freqtrade-BTC_USDT-1h.json')).toEqual(slice(bars, 0, 250));
  // The dump stops before the series' unfinished last bar.
  expect(saved('binance-dump-BTCUSDT-1h.csv')).toEqual(slice(bars, -251, -1));
});

it('refuses columns in another order that no header names', () => {
  expect(() => saved(REFUSED)).toThrow(/^Row 1: .*high.*add a header/);
});
