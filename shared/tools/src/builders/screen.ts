import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import type { Tool } from '@marketglass/toolkit/tool';
import {
  type CorrelationsRequest,
  correlationsInput,
  correlationsOutput,
  DEADLINE_MS,
  DEFAULT_TOP,
  type ScreenRequest,
  screenInput,
  screenOutput,
  translateScreen,
} from '../screen/arguments.ts';
import type { Screenable } from '../screen/universe.ts';
import { capabilityTool, type ToolOptions } from './capability-tool.ts';

export function screenTool(venue: Venue<Screenable>, options: ToolOptions<ScreenRequest> = {}): Tool<unknown> {
  const tool = capabilityTool(venue, options, {
    name: `${venue.id}_screen_markets`,
    title: 'Screener',
    description:
      `Screens the top (${DEFAULT_TOP}) markets by turnover, or symbols, on the last closed bar. where, sort (highest first) ` +
      'and columns are Pine expressions: ta.rsi(close, 14) < 30 and close > ta.sma(close, 200). See skipped.',
    routes: [...new Set([...venue.routes.markets, ...venue.routes.tickers, ...venue.routes.candles])],
    input: screenInput,
    translate: translateScreen,
    output: screenOutput,
    example: { top: 3, timeframe: '1h', where: 'ta.rsi(close, 14) > 5', sort: 'ta.roc(close, 24)' },
    run: async (args, account, context) =>
      (await import('../screen/screen.ts')).screenMarkets(venue.id, account, args, context),
  });
  const riskReason = "Runs the caller's Pine expressions on this machine, over many markets. It changes nothing.";
  return { ...tool, risk: 'execute', riskReason, deadlineMs: DEADLINE_MS, isLong: true };
}

export function correlationsTool(
  venue: Venue<CandleSource>,
  options: ToolOptions<CorrelationsRequest> = {},
): Tool<unknown> {
  const tool = capabilityTool(venue, options, {
    name: `${venue.id}_get_correlations`,
    title: 'Correlations',
    description: 'Correlations of returns, with yearly volatility and beta to the first symbol.',
    routes: venue.routes.candles,
    input: correlationsInput,
    output: correlationsOutput,
    example: { symbols: ['BTC/USDT', 'ETH/USDT', 'SOL/USDT'], timeframe: '1d', period: '90d' },
    run: async (args, account, context) =>
      (await import('../screen/correlations.ts')).readCorrelations(account.candles, args, context),
  });
  return { ...tool, deadlineMs: DEADLINE_MS, isLong: true };
}
