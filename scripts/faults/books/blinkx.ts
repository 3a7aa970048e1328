import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { accountRoutes } from '@marketglass/venue-blinkx/simulator/account';
import { priceOf } from '@marketglass/venue-blinkx/simulator/market';
import { NOW } from '../clock.ts';
import type { Subject } from '../subjects.ts';
import { lower, positive, type Raw, reader } from './account.ts';
import type { Check } from './check.ts';
import { timeOf } from './markets.ts';

/** From midnight in India, at which a daily bar is stamped. */
const OPENS_AFTER = 9 * HOUR + 15 * MINUTE;
const CLOSES_AFTER = 15 * HOUR + 30 * MINUTE;

const read = reader(accountRoutes);
const priceAt = (symbol: unknown, time: number) => priceOf(String(symbol).replace('-EQ', ''), time);
const tradeOf = (raw: Raw) => ({
  symbol: raw.tradingsymbol,
  side: lower(raw.transaction_type),
  quantity: Number(raw.quantity),
});

async function heldRows() {
  return {
    blinkx_get_orders: (await read('/orders')).map((raw) => ({
      ...tradeOf(raw),
      id: raw.order_id,
      price: Number(raw.price),
      trigger_price: positive(raw.trigger_price),
      filled: Number(raw.filled_quantity),
    })),
    blinkx_get_trades: (await read('/trades')).map((raw) => ({
      ...tradeOf(raw),
      id: raw.trade_id,
      price: Number(raw.average_price),
    })),
    blinkx_get_positions: (await read('/portfolio/positions', 'net')).map((raw) => ({
      symbol: raw.tradingsymbol,
      side: Number(raw.quantity) > 0 ? 'long' : 'short',
      quantity: Math.abs(Number(raw.quantity)),
      entry_price: Number(raw.average_price),
      mark_price: Number(raw.last_price),
      unrealized_pnl: Number(raw.unrealised),
    })),
    blinkx_get_holdings: (await read('/portfolio/holdings')).map((raw) => ({
      symbol: raw.tradingsymbol,
      quantity: Number(raw.quantity),
      average_price: Number(raw.average_price),
      last_price: Number(raw.last_price),
      pnl: Number(raw.pnl),
    })),
    blinkx_get_margins: (await read('/user/margins')).map((raw) => ({
      available: Number(raw.net),
      cash: Number(raw.available?.cash),
      locked: Number(raw.utilised?.debits),
    })),
  };
}

export async function checkBlinkx({ name, example, truth: { allRows, fields } }: Subject, check: Check): Promise<void> {
  const held = Object.entries(await heldRows()).find(([tool]) => tool === name)?.[1];
  if (held) check.rows(name, [...allRows.values()][0], held);
  for (const row of allRows.get('instruments') ?? [])
    check.row('the instrument', row, { price_key: '2885_NSE', tick_size: 0.1 });
  for (const row of allRows.get('tickers') ?? []) {
    const [last, before] = [priceAt(row.symbol, NOW), priceAt(row.symbol, NOW - DAY)];
    check.row(`the quote of ${row.symbol}`, row, {
      last,
      previous_close: before,
      change_pct: 100 * (last / before - 1),
    });
  }
  const candles = allRows.get('candles');
  if (candles) check.value('the number of candles', candles.length, Number(example.limit));
  for (const row of candles ?? []) {
    const [open, close] = [OPENS_AFTER, CLOSES_AFTER].map((ms) => priceAt(fields.get('symbol'), timeOf(row.time) + ms));
    check.row(`the candle of ${row.time}`, row, { open, close });
  }
  for (const trade of name.includes('backtest') ? (allRows.get('trades') ?? []) : []) {
    check.value('a trade entry', trade.entry_price, priceAt('RELIANCE', timeOf(trade.entry_time) + OPENS_AFTER));
  }
  if (fields.has('bars') && fields.has('benchmark_return_pct')) {
    const first = priceAt('RELIANCE', timeOf(fields.get('period_start')) + OPENS_AFTER);
    const last = priceAt('RELIANCE', timeOf(fields.get('period_end')) + CLOSES_AFTER);
    check.value('the growth of holding', 1 + Number(fields.get('benchmark_return_pct')) / 100, last / first, 0.01);
  }
  const supplied = JSON.stringify(example.replay_json ?? '')
    .match(/[\d.]+/g)
    ?.map(Number);
  for (const { average_price: fill, price: limit } of supplied ? (allRows.get('orders') ?? []) : []) {
    // A resting order fills at its limit, and a market order at one of the supplied prices.
    check.value('a paper fill', fill, limit ?? supplied?.find((price) => price === fill));
  }
  // A replay fills at the price of a minute's bar, which is within that minute's move of the true one.
  for (const order of example.replay_start ? (allRows.get('orders') ?? []) : []) {
    check.value('a paper fill', order.average_price, priceAt('RELIANCE', timeOf(order.filled_at)), 0.002);
  }
}
