import { expectedFailure } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError } from '@marketglass/core/errors';
import type { BlinkxAccount } from '@marketglass/venue-blinkx';

const LOOKUP_MS = 8000;

/** Whether the list was read and simply lacks what was asked for. */
export const isUnlisted = ({ code }: CodedError) => code === 'not_found' || code === 'invalid_input';

/** One run's look-ups in BlinkX's instrument list. A failure is returned, not thrown. */
export class InstrumentList {
  readonly #venue: BlinkxAccount;
  readonly #isReplay: boolean;
  #failure: CodedError | undefined;

  constructor(venue: BlinkxAccount, isReplay: boolean) {
    this.#venue = venue;
    this.#isReplay = isReplay;
  }

  async ask<Answer>(lookUp: (venue: BlinkxAccount) => Promise<Answer>): Promise<Answer | CodedError> {
    const timeoutError = () => new CodedError('timeout', 'The instrument list did not come in time.');
    try {
      return this.#failure ?? (await withDeadline(LOOKUP_MS, timeoutError, () => lookUp(this.#venue)));
    } catch (error) {
      const failure = expectedFailure(error);
      // A replay that got the list only on a later try would not be repeatable.
      if (this.#isReplay && !isUnlisted(failure)) this.#failure = failure;
      return failure;
    }
  }
}
