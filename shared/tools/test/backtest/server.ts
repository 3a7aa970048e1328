import { connect } from '@marketglass/testing/connect';
import { sampleServer } from '@marketglass/testing/sample-server';
import { unlimited } from '@marketglass/testing/scratch';
import { backtestTools } from '../../src/backtest/tools.ts';
import { memoryVenue } from '../memory-venue.ts';

export const server = sampleServer(
  ...backtestTools({
    venues: [memoryVenue('sample')],
    exampleSymbol: 'BTC/USDT',
    defaultTimeframe: '4h',
    zoneMinutes: 0,
    wholeShares: false,
  }),
);

/** An MCP client on a server that has only the backtest tools, with no limit on calls. */
export const backtester = ({ args = [] } = {}) => connect(server, { args: [...unlimited(), ...args] });
