import { runBacktest } from '@marketglass/backtest/report/report';
import { conclude } from '@marketglass/backtest/sweep/conclusion';
import { search } from '@marketglass/backtest/sweep/search';
import { MAX_CANDLE_FILE_BYTES } from '@marketglass/candles/limits';
import { type CandleReading, readCandles } from '@marketglass/candles/read';
import { type AllowedFile, readTextFile } from '@marketglass/core/allowed-files';

async function readSupplied(source: string | AllowedFile, reading: CandleReading) {
  return readCandles(typeof source === 'string' ? source : await readTextFile(source, MAX_CANDLE_FILE_BYTES), reading);
}

/** The work that would stall the server if it ran on the main thread. */
export const JOBS = { readSupplied, runBacktest, search, conclude };

export type Jobs = typeof JOBS;
