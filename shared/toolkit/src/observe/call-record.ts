import type { ErrorCode } from '@marketglass/core/errors';
import type { ToolEntry } from '../manifest.ts';

/** What observers learn about a finished call. It has no arguments or messages, which could hold secrets or a strategy's source. */
export interface CallRecord {
  caller: string;
  tool: ToolEntry;
  /** Whether the policy let it run. */
  admitted: boolean;
  errorCode: ErrorCode | undefined;
  durationMs: number;
  venueRequests: number;
  cacheHits: number;
}
