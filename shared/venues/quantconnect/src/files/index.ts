// Reads the results, logs and exports that LEAN and QuantConnect leave on a user's disk.
export { findRuns } from './find-runs.ts';
export { readLocalPortfolio } from './live-orders.ts';
export { readLocalBacktest } from './local-backtest.ts';
export { chartNamesOf, readLocalChart, readLocalCurves, thinnedChartWarning } from './local-charts.ts';
export { openLiveRun, openLocalRun, stateWarnings } from './local-run.ts';
export { readLocalLog } from './log-file.ts';
export { nameOf } from './read-file.ts';
export { locateLeanFile } from './zipped.ts';
