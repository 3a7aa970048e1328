import type { Environment } from '@marketglass/core/settings';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { DEMO_KEYS } from '@marketglass/venue-bitget/simulator';
import { DEMO_SECOND_DEPLOYMENT } from '@marketglass/venue-quantconnect/simulator/ids';

/** A call that takes a tool to routes that its example does not reach. */
export interface Variant {
  tool: string;
  label: string;
  /** Laid over the example; `undefined` removes an argument. */
  args?: RawArguments | undefined;
  environment?: Environment;
}

const unified = (tool: string): Variant => ({
  tool: `bitget_get_${tool}`,
  label: 'unified',
  environment: { BITGET_API_KEY: DEMO_KEYS.unified },
});

const coinMargined = (tool: string, args: RawArguments): Variant => ({
  tool: `bitget_get_${tool}`,
  label: 'coin-margined',
  args,
});

const perpetualOn = (exchange: string, tool = 'backtest'): Variant => ({
  tool,
  label: `${exchange} perpetual`,
  args: {
    exchange,
    period: '20d',
    strategy_config: {
      symbols: ['BTC/USDT:USDT'],
      entry_conditions: [{ indicator: 'close', operator: 'gt', value: 'open' }],
    },
  },
});

const WATCH_AND_BUY = `
for _ in range(5):
    logger.info(LTP_STORE["2885_NSE"])
    await func_place_order("RELIANCE", transaction_type="BUY", quantity=1)
    await asyncio.sleep(3600)`;

/** BTSE's simulated account makes 200 entries a day. Nine days still take two of the venue's windows. */
const NINE_DAYS = { period: '9d' };

/** With fewer, a market that the truth does not hold would take the place of a lost one. */
const EVERY_MARKET = { top: 10 };

/** Laid over a tool's example. */
export const EXAMPLE_CHANGES: Record<string, RawArguments> = {
  btse_get_pnl: NINE_DAYS,
  btse_get_ledger: NINE_DAYS,
  bitget_screen_markets: EVERY_MARKET,
  exchanges_screen_markets: EVERY_MARKET,
};

export const VARIANTS: Record<string, Variant[]> = {
  bitget: [
    ...['open_orders', 'positions', 'balances', 'fills', 'order_history'].map(unified),
    ...['bitget', 'binance', 'btse'].map((exchange) => perpetualOn(exchange)),
    ...['candles', 'order_book', 'trades', 'funding_history'].map((tool) =>
      coinMargined(tool, { symbol: 'BTCUSD_CM' }),
    ),
    ...['funding_rates', 'open_interest'].map((tool) => coinMargined(tool, { symbols: ['BTCUSD_CM'] })),
    {
      tool: 'backtest',
      label: 'report',
      args: { action: 'report', run_id: '<run_id>', strategy_config: undefined, period: undefined },
    },
    { tool: 'bitget_screen_markets', label: 'perpetuals', args: { market: 'futures' } },
    { tool: 'bitget_get_tickers', label: 'every market', args: { symbols: undefined } },
    { tool: 'bitget_get_order_book', label: 'spot', args: { symbol: 'BTC/USDT' } },
  ],
  exchanges: [
    ...[
      'search_markets',
      'get_order_book',
      'get_trades',
      'get_candles',
      'get_funding_history',
      'get_open_interest',
      'screen_markets',
      'get_correlations',
    ].map((tool) => ({ tool: `exchanges_${tool}`, label: 'through ccxt', args: { exchange: 'hitbtc' } })),
    ...['tickers', 'funding_rates'].map((tool) => ({
      tool: `exchanges_get_${tool}`,
      label: 'through ccxt',
      args: { exchanges: ['hitbtc'] },
    })),
    { tool: 'exchanges_get_fills', label: 'futures', args: { symbol: undefined, market: 'futures' } },
    { tool: 'exchanges_get_pnl', label: 'in BTC', args: { currency: 'BTC', group_by: 'day' } },
    ...['pnl', 'ledger'].map((tool) => ({
      tool: `exchanges_get_${tool}`,
      label: 'every account',
      args: { accounts: undefined, ...NINE_DAYS },
    })),
    ...['bybit', 'okx', 'hitbtc'].map((exchange) => perpetualOn(exchange, 'exchanges_backtest')),
  ],
  quantconnect: [
    ...['read_live_orders', 'read_live_logs'].map((tool) => ({
      tool,
      label: 'one deployment',
      args: { algorithm_id: DEMO_SECOND_DEPLOYMENT },
    })),
    { tool: 'read_backtest_logs', label: 'a search', args: { query: 'spy' } },
  ],
  blinkx: [
    {
      tool: 'run_strategy',
      label: "the venue's candles",
      args: { code: WATCH_AND_BUY, symbols: undefined, replay_json: undefined, replay_start: '2026-06-16' },
    },
  ],
};
