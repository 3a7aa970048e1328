import { CodedError, messageOf } from '@marketglass/core/errors';
import pino from 'pino';
import { log } from '../log.ts';
import type { CallRecord } from './call-record.ts';

const STDERR_BACKLOG_BYTES = 16e6;

function openDestination(target: string) {
  // A reader of stderr that stalls must not stall the server; a file gets every line before its call is answered.
  if (target === 'stderr') return pino.destination({ dest: 2, sync: false, maxLength: STDERR_BACKLOG_BYTES });
  try {
    const file = pino.destination({ dest: target, sync: true, mode: 0o600 });
    return file.on('error', (error: Error) => log(`The audit log cannot be written: ${error.message}`));
  } catch (error) {
    throw new CodedError('not_configured', `The audit log cannot be opened: ${messageOf(error)}`);
  }
}

/** Writes one JSON line for each call, to `stderr` or to the end of a file. */
export function openAuditLog(target: string, server: string): (record: CallRecord) => void {
  const logger = pino({ base: { server }, timestamp: pino.stdTimeFunctions.isoTime }, openDestination(target));
  return ({ caller, tool, admitted, errorCode, durationMs, venueRequests, cacheHits }) =>
    logger.info({
      caller,
      tool: tool.name,
      risk: tool.risk,
      decision: admitted ? 'allow' : 'deny',
      outcome: errorCode ?? 'ok',
      duration_ms: Math.round(durationMs),
      venue_requests: venueRequests,
      cache_hits: cacheHits,
    });
}
