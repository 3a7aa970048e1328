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
   * raw row, never with the venue's own code. Return nothing for a row that is rightly left out, and a list for one
   * that gives several.
   */
  expected(raw: unknown, request: SentRequest): Row | Row[] | undefined;
  /** For a list that the venue pages: arguments that take several requests, and how many rows the simulator has. */
  paging?: { args: RawArguments; total: number };
  /** Set where the venue sends no rows only by mistake, so that an empty reply must not pass for a whole answer. */
  isNeverEmpty?: boolean;
  /** Set where the rows make sense only together, as a book's levels do, so that one bad row may fail the reply. */
  isIndivisible?: boolean;
  /** Set where each row takes a request of its own, so that no reply has two. */
  hasOneRowPerReply?: boolean;
  /**
   * For a read that the venue's API can never give whole: every warning that it always has, word for word. The read must
   * say that it is incomplete, and any other warning counts as another gap.
   */
  standingWarnings?: string[];
}

/** How a venue is asked what a key may do. The simulator's key must be one that cannot trade. */
export interface AskedKeySpec extends Pick<ReadSpec, 'path'> {
  /** The field of the reply that says whether the key can trade. */
  field: RawRows;
  /** What that field holds for a key that can. */
  tradingValue: unknown;
}

/** Where no key is sent, the answer is always false if the account has no key, and null if the venue does not say. */
type KeySpec = AskedKeySpec | { always: false | null };

/** What the suite must know of a tool's result. */
export interface ResultShape {
  /** The key of its table. */
  table: string;
  /** The columns that tell its rows apart and stay the same from call to call. */
  keyColumns: string[];
  /** The column that `expected` must state, since it is the one that a wrong unit would spoil. */
  figure: string;
  /** Set where the rows are added up, so that a whole answer may not differ in any of them. */
  isSummed?: boolean;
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
  reads: { [Name in keyof Capabilities]?: Name extends 'keyPermissions' ? KeySpec : ReadSpec };
  ownReads?: Record<string, OwnReadSpec>;
  /** At least one. They replace the suite's own case for the same HTTP status. */
  refusals: Refusal[];
}
