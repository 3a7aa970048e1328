import { DAY, HOUR } from '@marketglass/core/time';

export interface KindRules {
  /** Raise it when the shape of the kind's values changes. An entry on disk with another number is not opened. */
  format: number;
  /** How long an entry lasts on disk. */
  lifeMs: number;
  /** The most room that the kind takes on disk. */
  maxBytes: number;
}

/** What outlives the process. Each kind has its own cap, so that none evicts another. */
export const KINDS = {
  candles: { format: 1, lifeMs: Infinity, maxBytes: 1000e6 },
  funding: { format: 1, lifeMs: Infinity, maxBytes: 100e6 },
  markets: { format: 1, lifeMs: HOUR, maxBytes: 200e6 },
  lean: { format: 1, lifeMs: Infinity, maxBytes: 250e6 },
  runs: { format: 1, lifeMs: 30 * DAY, maxBytes: 250e6 },
  jobs: { format: 1, lifeMs: 30 * DAY, maxBytes: 250e6 },
  strategies: { format: 1, lifeMs: 30 * DAY, maxBytes: 250e6 },
  /** The candles and plots of runs' figures, which running again brings back. */
  charts: { format: 1, lifeMs: 30 * DAY, maxBytes: 250e6 },
} satisfies Record<string, KindRules>;

export type Kind = keyof typeof KINDS;

/** Whether a kind holds callers' own work, which cannot be fetched again. */
export const isCallersWork = (kind: Kind) => kind === 'runs' || kind === 'jobs' || kind === 'strategies';
