import { LIMITS } from '../limits.ts';
import type { StrategyError } from '../sandbox/messages.ts';
import { type EndReason, runError, type StopReason } from './outcome.ts';
import { Timers } from './timers.ts';

/** How long a strategy that is told to stop may take to reach its next pause. */
const NOTICE_SECONDS = 1;
/** In a replay, seconds of grace would let a loop that ignores the stop trade thousands of times on the last price. */
const MAX_REPLAY_PAUSES_AFTER_STOP = 10;

interface SupervisedRun {
  maxSeconds: number;
  isReplay: boolean;
  /** Whether Python is blocked on a reply, so that the time which passes is not its own computing. */
  isAwaitingReply(): boolean;
  /** Cuts short the pause that the strategy is in. */
  wake(): void;
  interrupt(): void;
  warn(warning: string): void;
  end(reason: EndReason, error?: StrategyError): void;
}

/**
 * Enforces a run's time limits, and stops it in steps: cancel its tasks, interrupt Python, then kill the process.
 * The timers are kept outside the sandbox, because Python can catch any interrupt.
 */
export class Supervisor {
  hasBegun = false;
  stopReason: StopReason | undefined;

  readonly #run: SupervisedRun;
  readonly #timers = new Timers();
  #isStopSent = false;
  #pausesSinceStop = 0;
  /** Why Python was interrupted. It replaces the KeyboardInterrupt that Python reports. */
  #timeLimitError: StrategyError | undefined;

  constructor(run: SupervisedRun) {
    this.#run = run;
    this.#timers.set('start', LIMITS.startSeconds, () =>
      run.end('error', runError('SandboxError', `The run did not start in ${LIMITS.startSeconds} s.`)),
    );
  }

  /** Whether a stop was asked for that the strategy has not been told of. */
  get isStopPending(): boolean {
    return this.stopReason !== undefined && !this.#isStopSent;
  }

  begin(): void {
    this.hasBegun = true;
    this.#timers.clear('start');
    this.#timers.set('run', this.#run.maxSeconds, () => this.stop('max_seconds'));
    this.#timers.set('busy', LIMITS.busySeconds, () => {
      if (this.#run.isAwaitingReply()) return this.restartBusyTimer();
      const problem = `The strategy computed for ${LIMITS.busySeconds} s without a pause.`;
      const error = runError('TimeLimit', `${problem} Await asyncio.sleep in every loop.`);
      this.#interrupt(error);
      this.#timers.set('kill', NOTICE_SECONDS, () => this.#run.end('error', error));
    });
  }

  restartBusyTimer(): void {
    this.#timers.restart('busy');
  }

  stop(reason: StopReason): void {
    if (this.stopReason) return;
    this.stopReason = reason;
    if (!this.hasBegun) return void this.#run.end(reason);
    this.#run.wake();
    this.#timers.set('notice', NOTICE_SECONDS, () => {
      if (this.#isStopSent || this.#run.isAwaitingReply()) return;
      const message = `The strategy was still computing after max_seconds (${this.#run.maxSeconds} s).`;
      this.#interrupt(reason === 'max_seconds' ? runError('TimeLimit', message) : undefined);
    });
    this.#timers.set('grace', LIMITS.graceSeconds, () => this.#kill(reason));
  }

  markStopSent(): void {
    this.#isStopSent = true;
  }

  /** Ends the run and returns false if a replay has paused too often since it was told to stop. */
  allowPause(): boolean {
    if (!this.stopReason || !this.#isStopSent || !this.#run.isReplay) return true;
    if (++this.#pausesSinceStop <= MAX_REPLAY_PAUSES_AFTER_STOP) return true;
    this.#kill(this.stopReason);
    return false;
  }

  /** Ends the run once Python has reported that the strategy is over. */
  finish(error: StrategyError | null): void {
    const isOurInterrupt = error?.type === 'KeyboardInterrupt' && this.stopReason;
    if (this.#timeLimitError) {
      this.#run.end('error', { ...this.#timeLimitError, line: error?.line ?? null, traceback: error?.traceback ?? '' });
    } else if (error && !isOurInterrupt) this.#run.end('error', error);
    else this.#run.end(this.stopReason ?? 'returned');
  }

  close(): void {
    this.#timers.clearAll();
  }

  #interrupt(error: StrategyError | undefined): void {
    this.#timeLimitError ??= error;
    this.#run.interrupt();
  }

  #kill(reason: StopReason): void {
    this.#run.warn('The strategy went on after it was told to stop, and was killed. Let CancelledError through.');
    this.#run.end(this.#timeLimitError ? 'error' : reason, this.#timeLimitError);
  }
}
