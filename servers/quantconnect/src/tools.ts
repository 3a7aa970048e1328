import { analyzeBacktestOrders } from './tools/analyze-backtest-orders.ts';
import { listObjectStoreFiles, readAccount, readLeanVersions, readObjectProperties } from './tools/cloud/account.ts';
import { readBacktestInsights, readLiveInsights } from './tools/cloud/insights.ts';
import { readLiveChart, readLiveLogs, readLiveOrders } from './tools/cloud/live-history.ts';
import { listLiveAlgorithms, readLiveAlgorithm, readLivePortfolio } from './tools/cloud/live-state.ts';
import { listOptimizations, readOptimization } from './tools/cloud/optimizations.ts';
import {
  listProjects,
  readCompile,
  readProject,
  readProjectCollaborators,
  readProjectNodes,
} from './tools/cloud/projects.ts';
import { readFile } from './tools/cloud/read-file.ts';
import { compareBacktests } from './tools/compare-backtests.ts';
import { listBacktests } from './tools/list-backtests.ts';
import { readBacktest } from './tools/read-backtest.ts';
import { readBacktestChart } from './tools/read-backtest-chart.ts';
import { readBacktestLogs } from './tools/read-backtest-logs.ts';
import { readBacktestOrders } from './tools/read-backtest-orders.ts';
import { readBacktestTrades } from './tools/read-backtest-trades.ts';

export const tools = [
  ...[analyzeBacktestOrders, readBacktestOrders, readBacktestTrades, compareBacktests],
  ...[listBacktests, readBacktest, readBacktestChart, readBacktestLogs, readBacktestInsights],
  ...[listProjects, readProject, readProjectCollaborators, readProjectNodes, readFile, readCompile],
  ...[listOptimizations, readOptimization],
  ...[listLiveAlgorithms, readLiveAlgorithm, readLivePortfolio],
  ...[readLiveOrders, readLiveLogs, readLiveChart, readLiveInsights],
  ...[readAccount, listObjectStoreFiles, readObjectProperties, readLeanVersions],
];
