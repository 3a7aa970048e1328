import type { ErrorCode } from '@marketglass/core/errors';
import type { Environment } from '@marketglass/core/settings';
import type { Capabilities } from '@marketglass/markets/capabilities';
import type { SentRequest } from '@marketglass/testing/connect';
import type { Row } from '@marketglass/toolkit/table';
import type { RawArguments, Tool } from '@marketglass/toolkit/tool';
import type { RawRows } from './raw-rows.ts';

/** What the suite must know of one read, in the venue's own terms. */
export interface ReadSpec {
  /** Arguments for which the simulator has at least two rows in one reply. */
  args?: RawArguments;
  /**
   * Matches the path of the requests whose replies hold the rows. Where the body tells routes apart, their fixed fields
   * follow the path, as in `/info type=openOrders`.
   */
  path: RegExp;
  rows: RawRows;
  /**
   * The columns that a raw row must give: those that identify it, and its figures in our units. Work them out from the
   * raw row, never with the venue's own code. Return nothing for a row that is rightly left out.
   */
  expected(raw: unknown, request: SentRequest): Row | undefined;
  /** For a list that the venue pages: arguments that take several requests, and how many rows the simulator has. */
  paging?: { args: RawArguments; total: number };
  /** Set where the venue sends no rows only by mistake, so that an empty reply must not pass for a whole answer. */
  isNeverEmpty?: boolean;
  /** Set where the rows make sense only together, as a book's levels do, so that one bad row may fail the reply. */
  isIndivisible?: boolean;
}

/** What the suite must know of a tool's result. */
export interface ResultShape {
  /** The key of its table. */
  table: string;
  /** The columns that tell its rows apart and stay the same from call to call. */
  keyColumns: string[];
  /** The column that `expected` must state, since it is the one that a wrong unit would spoil. */
  figure: string;
}

/** A read that only this venue has. Build its tool with `venueTool`. */
export interface OwnReadSpec extends ReadSpec, ResultShape {
  tool: Tool<unknown>;
}

/** A failure as the venue words it, and the code that callers must get for it. */
export interface Refusal {
  status: number;
  body: unknown;
  code: ErrorCode;
}

export interface ContractSpec {
  /** Laid over the simulator's environment, to pick another of its accounts. */
  env?: Environment;
  /** One entry for each capability that the venue declares. */
  reads: { [Name in keyof Capabilities]?: ReadSpec };
  ownReads?: Record<string, OwnReadSpec>;
  /** At least one. They replace the suite's own case for the same HTTP status. */
  refusals: Refusal[];
}
