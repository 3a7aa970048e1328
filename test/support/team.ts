export const TOKENS = { ann: 'ann-token-0123456789', bob: 'bob-token-0123456789', viewer: 'viewer-token-0123456789' };

export const MARKETGLASS_TOKENS = `ann:execute:${TOKENS.ann},bob:execute:${TOKENS.bob},viewer:read:${TOKENS.viewer}`;

/** A small backtest over a closed range of the simulated Bitget's candles. */
export const BACKTEST = {
  start: '2025-03-01',
  end: '2025-03-10',
  strategy_config: {
    symbols: ['BTC/USDT'],
    timeframe: '1h',
    indicators: [{ name: 'rsi' }],
    entry_conditions: [{ indicator: 'rsi', operator: 'lt', value: 40 }],
    exit_conditions: [{ indicator: 'rsi', operator: 'gt', value: 60 }],
  },
};
