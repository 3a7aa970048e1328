import type { Runtime } from './runtime.ts';

/** One line of `doctor`. */
export interface Check<Venue> {
  name: string;
  /** Gives what it found, or throws a `CodedError` that says how to mend it. */
  run(venue: Venue, runtime: Runtime): Promise<string>;
}
