// What servers and workers tell each other. It is all data, in V8's serialization, which keeps every bit of a number.
import type { ErrorCode } from '@marketglass/core/errors';
import { HOUR } from '@marketglass/core/time';
import type { Range } from '../slices.ts';

/** How long Redis keeps work whose server never came back for it. */
export const ABANDONED_MS = HOUR;

export interface Offer {
  plan: Buffer;
  /** The large part, such as candles. A worker fetches it once, and knows it again by its hash. */
  data: Buffer;
  dataHash: string;
}

/** The data of a BullMQ job. */
export interface QueuedSlice extends Range {
  work: string;
}

export interface SliceFailure {
  code: ErrorCode;
  message: string;
}

export type SliceResult = Range & ({ value: unknown } | SliceFailure);
