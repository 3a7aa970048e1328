import { randomBytes } from 'node:crypto';
import { withScope } from '@marketglass/core/call-scope';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { LIMITS } from '../limits.ts';
import type { PriceSource } from '../prices/source.ts';
import type { Installation } from '../sandbox/installation.ts';
import type { Message, StrategyError } from '../sandbox/messages.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import type { Desk } from './desk.ts';
import { RunLog } from './run-log.ts';
import { Watch } from './watch.ts';

export interface RunPlan {
  caller: string;
  code: string;
  sessionId: string;
  maxSeconds: number;
  source: PriceSource;
  desk: Desk;
  installation: Installation;
  snapshot(): Promise<Uint8Array>;
}

const STATUS_AFTER = {
  returned: 'finished',
  data_ended: 'finished',
  stop_strategy: 'stopped',
  max_seconds: 'stopped',
  error: 'failed',
} as const;
export type Ending = keyof typeof STATUS_AFTER;
type StopCause = Exclude<Ending, 'returned' | 'error'>;

/** How long a strategy that is told to stop may take to reach its next pause. */
const NOTICE_SECONDS = 1;
/** In a replay, seconds of grace would let a loop that swallows the stop trade thousands of times on the last price. */
const GRACE_PAUSES = 10;

const fault = (type: string, message: string): StrategyError => ({ type, message, line: null, traceback: '' });

/** One strategy, from its start to its end. */
export class Run {
  readonly id = `run_${randomBytes(8).toString('hex')}`;
  readonly startedAt = Date.now();
  readonly log = new RunLog();
  readonly plan: RunPlan;
  /** Settles once the run has ended and its process is gone. */
  readonly ended: Promise<void>;
  ending: Ending | undefined;
  error: StrategyError | undefined;

  readonly #life = new AbortController();
  readonly #watch = new Watch();
  #wake = new AbortController();
  #sandbox: Sandbox | undefined;
  #markEnded = () => {};
  #hasBegun = false;
  #isAnswering = false;
  #stopCause: StopCause | undefined;
  #isStopTold = false;
  #pausesSinceStop = 0;
  /** Why Python was interrupted, to stand in for the KeyboardInterrupt that it reports. */
  #overrun: StrategyError | undefined;

  constructor(plan: RunPlan) {
    this.plan = plan;
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve;
    });
    this.#watch.set('start', LIMITS.startSeconds, () =>
      this.#fail('SandboxError', `The run did not start in ${LIMITS.startSeconds} s.`),
    );
    withScope({ signal: this.#life.signal }, () => this.#launch()).catch((error: unknown) => this.#failBy(error));
  }

  get status() {
    return this.ending ? STATUS_AFTER[this.ending] : 'running';
  }

  /** Cancels the strategy's tasks at their next pause, and gives their `finally` blocks a little time. */
  stop(cause: StopCause): void {
    if (this.ending || this.#stopCause) return;
    this.#stopCause = cause;
    if (!this.#hasBegun) this.#end(cause);
    if (this.ending) return;
    this.#wake.abort();
    this.#watch.set('notice', NOTICE_SECONDS, () => {
      if (this.#isStopTold || this.#isAnswering) return;
      const overrun = `The strategy was still computing after max_seconds (${this.plan.maxSeconds} s).`;
      this.#interrupt(cause === 'max_seconds' ? fault('TimeLimit', overrun) : undefined);
    });
    this.#watch.set('grace', LIMITS.graceSeconds, () => this.#endByForce(cause));
  }

  kill(): void {
    this.#end('stop_strategy');
  }

  async #launch(): Promise<void> {
    const { source, desk, installation, snapshot } = this.plan;
    const [memory] = await Promise.all([
      snapshot(),
      source.start(
        (tick) => desk.onTick(tick),
        (error) => this.#failBy(error),
      ),
    ]);
    if (this.ending) return;
    this.#sandbox = new Sandbox(installation, memory, {
      onMessage: (message) => this.#hear(message),
      onFault: (type, message) => this.#fail(type, message),
    });
  }

  #hear(message: Message): void {
    const { source, desk } = this.plan;
    const isOutOfTurn = this.#isAnswering || (message[0] === 'start') === this.#hasBegun;
    if (isOutOfTurn) return void this.#fail('SandboxError', 'The sandbox spoke out of turn.');
    switch (message[0]) {
      case 'log':
        if (this.log.add({ time: source.now(), level: message[1], message: message[2] })) return;
        return void this.#fail(
          'LogLimit',
          `The strategy logged over ${LIMITS.logLines} lines or ${LIMITS.logCharacters} characters.`,
        );
      case 'wait':
        return void this.#pause(message[1] ?? Infinity);
      case 'waited':
        if (source.ahead) source.wait(message[1], this.#wake.signal);
        return void this.#watch.restart('busy');
      case 'spin':
        return void this.#pause(undefined);
      case 'start':
        return void this.#begin();
      case 'subscribe':
        return void this.#answerLater(() => desk.subscribe(message[1], message[2]));
      case 'unsubscribe':
        return void this.#answer({ result: desk.unsubscribe(message[1], message[2]) });
      case 'order':
        if (desk.broker.orders.length < LIMITS.orders) return void this.#answerLater(() => desk.placeOrder(message[1]));
        return void this.#fail('OrderLimit', `The strategy placed over ${LIMITS.orders} orders.`);
      case 'end':
        return void this.#conclude(message[1]);
    }
  }

  #begin(): void {
    const { code, sessionId, source, maxSeconds } = this.plan;
    this.#hasBegun = true;
    this.#watch.clear('start');
    this.#watch.set('run', maxSeconds, () => this.stop('max_seconds'));
    this.#watch.set('busy', LIMITS.busySeconds, () => {
      if (this.#isAnswering) return this.#watch.restart('busy');
      const overrun = fault(
        'TimeLimit',
        `The strategy computed for ${LIMITS.busySeconds} s without a pause. Await asyncio.sleep in every loop.`,
      );
      this.#interrupt(overrun);
      this.#watch.set('kill', NOTICE_SECONDS, () => this.#end('error', overrun));
    });
    this.#answer({
      result: { code, session_id: sessionId, is_replay: source.mode === 'replay' },
    });
  }

  #pause(ms: number | undefined): void {
    const isLingering =
      this.#isStopTold && this.plan.source.mode === 'replay' && ++this.#pausesSinceStop > GRACE_PAUSES;
    if (isLingering && this.#stopCause) return void this.#endByForce(this.#stopCause);
    const resume = (hasMore: boolean) => {
      if (!hasMore) this.stop('data_ended');
      this.#watch.restart('busy');
      if (!this.#stopCause) return { ahead: this.plan.desk.pricesAhead() };
      if (this.#isStopTold) return {};
      this.#isStopTold = true;
      this.#wake = new AbortController();
      return { stop: true };
    };
    const mustStop = this.#stopCause && !this.#isStopTold;
    const waited = mustStop || this.plan.source.wait(ms, this.#wake.signal);
    if (typeof waited === 'boolean') this.#answer(resume(waited));
    else this.#answerWhen(waited.then(resume));
  }

  #answerLater(work: () => Promise<unknown>): void {
    this.#answerWhen(withScope({ signal: this.#life.signal }, work).then((result) => ({ result })));
  }

  #answerWhen(answer: Promise<object>): void {
    this.#isAnswering = true;
    answer.then((ready) => this.#answer(ready)).catch((error: unknown) => this.#failBy(error));
  }

  #answer(answer: object): void {
    this.#isAnswering = false;
    this.#sandbox?.reply({ now: this.plan.source.now(), prices: this.plan.desk.takeNews(), ...answer });
  }

  #interrupt(overrun: StrategyError | undefined): void {
    this.#overrun ??= overrun;
    this.#sandbox?.interrupt();
  }

  #conclude(error: StrategyError | null): void {
    const isOurs = error?.type === 'KeyboardInterrupt' && this.#stopCause;
    if (this.#overrun)
      this.#end('error', { ...this.#overrun, line: error?.line ?? null, traceback: error?.traceback ?? '' });
    else if (error && !isOurs) this.#end('error', error);
    else this.#end(this.#stopCause ?? 'returned');
  }

  #endByForce(cause: StopCause): void {
    this.plan.source.warnings.add(
      'The strategy went on after it was told to stop, and was killed. Let CancelledError through.',
    );
    this.#end(this.#overrun ? 'error' : cause, this.#overrun);
  }

  #failBy(error: unknown): void {
    this.#fail(error instanceof CodedError ? error.code : 'internal', messageOf(error));
  }

  #fail(type: string, message: string): void {
    this.#end('error', fault(type, message));
  }

  #end(ending: Ending, error?: StrategyError): void {
    if (this.ending) return;
    this.ending = ending;
    this.error = error;
    this.#watch.clearAll();
    this.#life.abort();
    this.#wake.abort();
    const { source } = this.plan;
    for (const key of source.keys()) {
      const staleness = source.staleness(key);
      if (staleness) source.warnings.add(staleness);
    }
    source.close();
    this.#sandbox?.kill();
    void Promise.resolve(this.#sandbox?.exited).then(this.#markEnded);
  }
}
