import type { StrategyError } from '../sandbox/messages.ts';

/** A run's status for each reason that it can end for. */
export const FINAL_STATUS = {
  returned: 'finished',
  data_ended: 'finished',
  stop_strategy: 'stopped',
  max_seconds: 'stopped',
  error: 'failed',
} as const;

export type EndReason = keyof typeof FINAL_STATUS;
export type RunStatus = (typeof FINAL_STATUS)[EndReason] | 'running';
export type StopReason = Exclude<EndReason, 'returned' | 'error'>;

/** An error that the server found, in the shape of one that Python reports. */
export const runError = (type: string, message: string): StrategyError => ({
  type,
  message,
  line: null,
  traceback: '',
});
