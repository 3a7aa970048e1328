// Reads the results, logs and exports that LEAN and QuantConnect leave on a user's disk.
export { findRuns } from './find-runs.ts';
export { openLocalRun, readLocalBacktest, readLocalCurves } from './local-run.ts';
export { readLocalLog } from './log-file.ts';
export { nameOf } from './read-file.ts';
export { locateLeanFile } from './zipped.ts';
