import { expectedFailure } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { firstWarnings } from '@marketglass/core/warnings';
import type { PortfolioAccount } from '../capabilities.ts';
import type { Listing } from '../listing.ts';
import type { Member } from './members.ts';

/**
 * The shares of a call's time by which its reads must end. The first outlasts a stalled request, so that a venue can
 * still give its other wallets. The second leaves time to fetch prices for what was read.
 */
const DEADLINES = { accounts: 0.7, prices: 0.9 };
const MAX_WARNINGS_EACH = 8;

type Stage = keyof typeof DEADLINES;

/** One call's reads of several accounts or exchanges. It keeps what went wrong, so that the rest can still answer. */
export class Inquiry {
  readonly #callMs: number;
  readonly #startedAt = performance.now();
  readonly #warningsBySource = new Map<string, Set<string>>();
  readonly #incomplete = new Set<string>();
  #asOf: number | undefined;

  /** Warnings are given in the order of `sources`, whichever answers first. */
  constructor({ callMs }: Timing, sources: readonly { name: string }[]) {
    this.#callMs = callMs;
    for (const { name } of sources) this.#warningsBySource.set(name, new Set());
  }

  /** The result of `read`, or the reason why it failed or did not end in time. */
  attempt<Result>(read: () => Promise<Result>, stage: Stage = 'accounts'): Promise<Result | CodedError> {
    const allowedMs = this.#callMs * DEADLINES[stage];
    const late = () => new CodedError('timeout', `There was no answer in ${Math.ceil(allowedMs / 1000)} s. Try again.`);
    const leftMs = Math.max(0, this.#startedAt + allowedMs - performance.now());
    return withDeadline(leftMs, late, async () => read()).catch(expectedFailure);
  }

  /** Reads a listing that the answer needs. `subject` is a plural such as "positions". */
  async list<Result extends Listing<unknown>>(
    source: string,
    subject: string,
    read: () => Promise<Result>,
  ): Promise<Result | CodedError> {
    const outcome = await this.attempt(read);
    this.record(source, subject, outcome);
    return outcome;
  }

  /** As `list`, for a read that needs the account's key. */
  async ask<Result extends Listing<unknown>>(
    member: Member,
    subject: string,
    read: (account: PortfolioAccount) => Promise<Result>,
  ): Promise<Result | CodedError> {
    const outcome = await this.askQuietly(member, read);
    this.record(member.name, subject, outcome);
    return outcome;
  }

  /** As `ask`, but the caller records the outcome. Nothing is sent if the key is missing. */
  askQuietly<Result extends Listing<unknown>>(
    member: Member,
    read: (account: PortfolioAccount) => Promise<Result>,
  ): Promise<Result | CodedError> {
    return this.attempt(async () => {
      const account = member.open();
      account.requireKey?.();
      const listing = await read(account);
      return { ...listing, warnings: [...listing.warnings, ...(account.warnings ?? [])] };
    });
  }

  record(source: string, subject: string, outcome: Listing<unknown> | CodedError): void {
    if (outcome instanceof CodedError) {
      this.addGap(source, `Its ${subject} are missing (${outcome.code}): ${outcome.message}`);
      return;
    }
    this.#asOf = Math.min(this.#asOf ?? Infinity, outcome.asOf);
    if (!outcome.complete) this.#incomplete.add(source);
    for (const warning of outcome.warnings) this.warn(source, warning);
  }

  warn(source: string, warning: string): void {
    this.#warningsBySource.set(source, (this.#warningsBySource.get(source) ?? new Set<string>()).add(warning));
  }

  /** Makes the answer incomplete. `warning` says what is missing. */
  addGap(source: string, warning: string): void {
    this.#incomplete.add(source);
    this.warn(source, warning);
  }

  isComplete(source: string): boolean {
    return !this.#incomplete.has(source);
  }

  /** The items, with all that was learned about how far they can be trusted. */
  listingOf<Item>(items: Item[]): Listing<Item> {
    const warnings = [...this.#warningsBySource].flatMap(([source, own]) =>
      firstWarnings([...own], MAX_WARNINGS_EACH, 'it').map((warning) => `${source}: ${warning}`),
    );
    return { items, asOf: this.#asOf ?? Date.now(), complete: this.#incomplete.size === 0, warnings };
  }
}

export const itemsOf = <Item>(outcome: Listing<Item> | CodedError | undefined): Item[] =>
  outcome && !(outcome instanceof CodedError) ? outcome.items : [];

/** Why a listing that the answer can do without is missing or partial. Undefined if it is whole. */
export function shortfallOf(outcome: Listing<unknown> | CodedError | undefined): string | undefined {
  if (outcome instanceof CodedError) return `(${outcome.code}): ${outcome.message}`;
  return outcome && !outcome.complete ? `(in part): ${outcome.warnings.join(' ')}` : undefined;
}

/** Throws if every source failed, naming each with its cause. */
export function requireAnAnswer(outcomes: readonly (readonly [source: string, outcome: unknown])[]): void {
  const failures = outcomes.flatMap(([source, error]) => (error instanceof CodedError ? [{ source, error }] : []));
  const [first] = failures;
  if (!first || failures.length < outcomes.length) return;
  const causes = failures.map(({ source, error }) => `${source} (${error.code}): ${error.message}`);
  throw new CodedError(first.error.code, causes.join(' '), first.error);
}
