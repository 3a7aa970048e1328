// Checks answers about crypto markets against the prices and rates from which every simulated venue is made.
import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedCandle, simulatedPrice } from '@marketglass/markets/simulation/prices';
import { fundingHoursOf, simulatedFundingRate } from '@marketglass/markets/simulation/series';
import { NOW } from '../clock.ts';
import type { Row } from '../judge/answer.ts';
import type { Subject } from '../subjects.ts';
import type { Check } from './check.ts';

/** Marks, indices and best quotes are a few ticks from the price. */
const NEAR = 5e-4;
/** Some venues round a volume to whole contracts, or give it only in the quote coin. */
const VOLUME = 0.03;
const BAR_MS: Record<string, number> = { '1h': HOUR, '4h': 4 * HOUR, '1d': DAY };

function coinOf(symbol: unknown) {
  const coin = Object.values(COINS).find(({ name }) => String(symbol).replace('XBT', 'BTC').includes(name));
  if (!coin) throw new Error(`No simulated coin is in ${symbol}.`);
  return coin;
}

export const priceAt = (symbol: unknown, time: number) => simulatedPrice(coinOf(symbol), time);

export const timeOf = (text: unknown) => Date.parse(String(text));

/** Those of the figures that the row has. Venues differ in which they give. */
const given = (row: Row, figures: Row) => Object.fromEntries(Object.entries(figures).filter(([name]) => name in row));

const nextFundingAt = (everyMs: number) => Math.ceil(NOW / everyMs) * everyMs;

function checkTicker(row: Row, check: Check): void {
  const coin = coinOf(row.symbol);
  const [, open, high, low, last, volume] = simulatedCandle(coin, NOW - DAY, NOW);
  const name = `the ticker of ${row.symbol}`;
  const rate = simulatedFundingRate(coin, nextFundingAt(fundingHoursOf(coin) * HOUR));
  check.row(name, row, { last, ...given(row, { high, low, funding_rate: rate }) });
  check.row(name, row, given(row, { bid: last, ask: last, mark_price: last, index_price: last }), NEAR);
  check.row(
    name,
    row,
    given(row, { volume, quote_volume: volume * last, change_pct: 100 * (last / open - 1) }),
    VOLUME,
  );
  if (row.bid && row.ask) check.value(`${name} has its bid under its ask`, row.bid < row.ask, true);
}

function checkCandles(rows: Row[], { truth: { fields }, example }: Subject, check: Check): void {
  const barMs = BAR_MS[String(fields.get('timeframe'))] ?? Number.NaN;
  const count = Number(example.limit);
  check.value('the number of candles', rows.length, count);
  for (const [index, row] of rows.entries()) {
    const time = (Math.floor(NOW / barMs) - count + index) * barMs;
    const [, open, high, low, close, volume] = simulatedCandle(coinOf(fields.get('symbol')), time, time + barMs);
    check.row(`candle ${index}`, row, { time: isoTime(time), open, high, low, close });
    check.row(`candle ${index}`, row, { volume, ...given(row, { quote_volume: volume * close }) }, VOLUME);
  }
  check.value('the forming close', fields.get('forming.close'), priceAt(fields.get('symbol'), NOW));
}

/** A history runs back from the latest payment with no hole. Current rates are those of the next. */
function checkFunding(rows: Row[], isHistory: boolean, check: Check): void {
  for (const [index, row] of rows.entries()) {
    const hours = fundingHoursOf(coinOf(row.symbol));
    const time = nextFundingAt(hours * HOUR) - (isHistory ? (index + 1) * hours * HOUR : 0);
    const rate = simulatedFundingRate(coinOf(row.symbol), time);
    const terms = given(row, { interval_hours: hours, annualized_pct: (100 * rate * 365 * 24) / hours });
    check.row(`the funding of ${row.symbol}`, row, { time: isoTime(time), rate, ...terms });
  }
}

function checkBookSide(levels: Row[], direction: number, symbol: unknown, check: Check): void {
  const tick = 10 ** -coinOf(symbol).priceDecimals;
  const mid = priceAt(symbol, NOW);
  check.value('the best price', levels[0]?.price, mid + direction * tick, 1e-8);
  let cumulative = 0;
  for (const [index, level] of levels.entries()) {
    cumulative += Number(level.quantity);
    check.value(`the cumulative size at level ${index}`, level.cumulative, cumulative);
    check.value(
      `the direction of level ${index}`,
      Math.sign(Number(level.price) - Number(levels[index - 1]?.price ?? mid)),
      direction,
    );
  }
}

function checkCorrelations(rows: Row[], { truth: { fields } }: Subject, check: Check): void {
  const start = timeOf(fields.get('start'));
  function deviations(symbol: unknown): number[] {
    const length = (timeOf(fields.get('end')) - start) / DAY;
    const returns = Array.from(
      { length },
      (_, day) => priceAt(symbol, start + (day + 1) * DAY) / priceAt(symbol, start + day * DAY) - 1,
    );
    const mean = returns.reduce((sum, value) => sum + value) / length;
    return returns.map((value) => value - mean);
  }
  const dot = (a: number[], b: number[]) => a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
  for (const { symbol, ...others } of rows) {
    for (const [other, correlation] of Object.entries(others)) {
      const [a, b] = [deviations(symbol), deviations(other)];
      check.value(
        `${symbol} with ${other}`,
        1 + Number(correlation),
        1 + dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)),
        0.005,
      );
    }
  }
}

function checkMarket(row: Row, check: Check): void {
  const name = `the market ${row.symbol}`;
  const close = (barsAgo: number) => priceAt(row.symbol, (Math.floor(NOW / HOUR) - barsAgo) * HOUR);
  const { name: base, priceDecimals } = coinOf(row.symbol);
  const screened = { close: close(0), 'ta.roc(close, 24)': 100 * (close(0) / close(24) - 1) };
  check.row(name, row, given(row, { base, price_step: 10 ** -priceDecimals, ...screened }));
}

export function checkMarkets(subject: Subject, check: Check): void {
  const { name, example, truth } = subject;
  const symbol = truth.fields.get('symbol');
  for (const [table, rows] of truth.allRows) {
    if (table === 'tickers' || table === 'price') for (const row of rows) checkTicker(row, check);
    if (table === 'candles') checkCandles(rows, subject, check);
    if (/^funding(_history)?$/.test(table)) checkFunding(rows, !name.endsWith('rates'), check);
    if (/(bids|asks)$/.test(table)) checkBookSide(rows, table.endsWith('bids') ? -1 : 1, symbol, check);
    if (/^(bids|asks)$/.test(table)) check.value(`the number of ${table}`, rows.length, Number(example.depth));
    if (table === 'correlations') checkCorrelations(rows, subject, check);
    if (table === 'markets') for (const row of rows) checkMarket(row, check);
    if (table === 'values')
      for (const row of rows) check.value('close', row.close, priceAt(symbol, timeOf(row.time) + 4 * HOUR));
    if (table === 'trades' && name.endsWith('get_trades')) {
      for (const row of rows) check.value(`the price of trade ${row.id}`, row.price, priceAt(symbol, timeOf(row.time)));
    }
    if (table === 'open_interest' || table === 'positions') {
      for (const row of rows.filter((one) => one.symbol !== 'HYPE' && !/-CDE$/.test(String(one.symbol)))) {
        const price = priceAt(row.symbol, NOW);
        check.row(
          `${table} of ${row.symbol}`,
          row,
          given(row, { mark_price: price, value: Number(row.quantity) * price }),
          NEAR,
        );
      }
    }
  }
}

/** The examples' strategies fill at the next bar's open, with no slippage, unless a stop ends the trade. */
export function checkBacktest({ truth: { fields, allRows } }: Subject, check: Check): void {
  for (const trade of allRows.get('trades') ?? []) {
    check.value('a trade entry', trade.entry_price, priceAt('BTC', timeOf(trade.entry_time)));
    if (trade.exit_reason === 'signal')
      check.value('a trade exit', trade.exit_price, priceAt('BTC', timeOf(trade.exit_time)));
  }
  if (!fields.has('bars')) return;
  const barMs = BAR_MS[String(fields.get('timeframe'))] ?? Number.NaN;
  const [start, end] = [timeOf(fields.get('period_start')), timeOf(fields.get('period_end'))];
  check.value('period_end', end, (Math.floor(NOW / barMs) - 1) * barMs, 0);
  check.value('bars', fields.get('bars'), (end - start) / barMs + 1);
  // Holding starts at the first open at which a signal could be filled. It pays a fee, and may pay funding.
  const growth = priceAt('BTC', end + barMs) / priceAt('BTC', start + barMs);
  check.value('the growth of holding', 1 + Number(fields.get('benchmark_return_pct')) / 100, growth, 0.01);
}
