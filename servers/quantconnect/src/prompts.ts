import { type Prompt, STATE_LIMITS } from '@marketglass/toolkit/server';

export const prompts: Prompt[] = [
  {
    name: 'morning_check',
    description: 'The state of each live algorithm, and what needs attention',
    arguments: [],
    text:
      'Call list_live_algorithms. For each that is running or has failed, call read_live_algorithm, read_live_portfolio ' +
      'and read_live_orders for the last day. Begin with what needs attention: runtime errors and rejected orders. ' +
      `Then give the equity, the holdings and the latest fills of each. ${STATE_LIMITS}`,
  },
  {
    name: 'review_backtest',
    description: 'Judge a LEAN backtest: its returns, its drawdowns and its weak points',
    arguments: [{ name: 'backtest', description: "A result's path, or the name or id of a backtest and its project" }],
    text:
      'Review this backtest: {backtest}. Unless that is a path, find its ids with list_projects and list_backtests. ' +
      'Call analyze_backtest_orders and read_backtest_performance on it. Give its change in equity and its deepest drawdown, ' +
      "beside the benchmark's. Say which symbols and months made or lost the money, and what fees and spread cost. " +
      `Point out rejected orders, margin calls and stale fills. ${STATE_LIMITS}`,
  },
];
