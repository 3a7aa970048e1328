import { analyzeBacktestOrders } from './tools/analyze-backtest-orders.ts';
import { listLiveAlgorithms } from './tools/cloud/list-live-algorithms.ts';
import { listObjectStoreFiles } from './tools/cloud/list-object-store-files.ts';
import { listOptimizations } from './tools/cloud/list-optimizations.ts';
import { listProjects } from './tools/cloud/list-projects.ts';
import { readAccount } from './tools/cloud/read-account.ts';
import { readBacktestInsights } from './tools/cloud/read-backtest-insights.ts';
import { readCompile } from './tools/cloud/read-compile.ts';
import { readFile } from './tools/cloud/read-file.ts';
import { readLeanVersions } from './tools/cloud/read-lean-versions.ts';
import { readLiveAlgorithm } from './tools/cloud/read-live-algorithm.ts';
import { readLiveChart } from './tools/cloud/read-live-chart.ts';
import { readLiveInsights } from './tools/cloud/read-live-insights.ts';
import { readLiveLogs } from './tools/cloud/read-live-logs.ts';
import { readLiveOrders } from './tools/cloud/read-live-orders.ts';
import { readLivePortfolio } from './tools/cloud/read-live-portfolio.ts';
import { readObjectProperties } from './tools/cloud/read-object-properties.ts';
import { readOptimization } from './tools/cloud/read-optimization.ts';
import { readProject } from './tools/cloud/read-project.ts';
import { readProjectCollaborators } from './tools/cloud/read-project-collaborators.ts';
import { readProjectNodes } from './tools/cloud/read-project-nodes.ts';
import { compareBacktests } from './tools/compare-backtests.ts';
import { listBacktests } from './tools/list-backtests.ts';
import { readBacktest } from './tools/read-backtest.ts';
import { readBacktestChart } from './tools/read-backtest-chart.ts';
import { readBacktestHoldings } from './tools/read-backtest-holdings.ts';
import { readBacktestLogs } from './tools/read-backtest-logs.ts';
import { readBacktestOrders } from './tools/read-backtest-orders.ts';
import { readBacktestPerformance } from './tools/read-backtest-performance.ts';
import { readBacktestTrades } from './tools/read-backtest-trades.ts';

export const tools = [
  analyzeBacktestOrders,
  readBacktestPerformance,
  readBacktestOrders,
  readBacktestTrades,
  readBacktestHoldings,
  compareBacktests,
  listBacktests,
  readBacktest,
  readBacktestChart,
  readBacktestLogs,
  readBacktestInsights,
  listProjects,
  readProject,
  readProjectCollaborators,
  readProjectNodes,
  readFile,
  readCompile,
  listOptimizations,
  readOptimization,
  listLiveAlgorithms,
  readLiveAlgorithm,
  readLivePortfolio,
  readLiveOrders,
  readLiveLogs,
  readLiveChart,
  readLiveInsights,
  readAccount,
  listObjectStoreFiles,
  readObjectProperties,
  readLeanVersions,
];
