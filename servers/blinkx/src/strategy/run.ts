import { randomBytes } from 'node:crypto';
import { withScope } from '@marketglass/core/call-scope';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { LIMITS } from '../limits.ts';
import type { PriceSource } from '../prices/source.ts';
import type { Installation } from '../sandbox/installation.ts';
import type { Message, StrategyError } from '../sandbox/messages.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { type EndReason, FINAL_STATUS, type RunStatus, runError, type StopReason } from './outcome.ts';
import { RunLog } from './run-log.ts';
import type { StrategyApi } from './strategy-api.ts';
import { Supervisor } from './supervisor.ts';

export interface RunPlan {
  caller: string;
  /** What its report is titled. */
  name: string;
  code: string;
  /** What a traceback calls the code. */
  fileName: string;
  sessionId: string;
  maxSeconds: number;
  source: PriceSource;
  api: StrategyApi;
  installation: Installation;
  snapshot(): Promise<Uint8Array>;
}

/** One run of a strategy: it starts the sandbox, replies to its messages and records how it ended. */
export class Run {
  readonly id = `run_${randomBytes(8).toString('hex')}`;
  readonly startedAt = Date.now();
  readonly log = new RunLog();
  readonly plan: RunPlan;
  /** Settles once the run has ended and its process is gone. */
  readonly ended: Promise<void>;
  endReason: EndReason | undefined;
  error: StrategyError | undefined;

  readonly #lifetime = new AbortController();
  readonly #supervisor: Supervisor;
  #wake = new AbortController();
  #sandbox: Sandbox | undefined;
  #markEnded = () => {};
  #isReplyPending = false;

  constructor(plan: RunPlan) {
    this.plan = plan;
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve;
    });
    this.#supervisor = new Supervisor({
      maxSeconds: plan.maxSeconds,
      isReplay: plan.source.mode === 'replay',
      isAwaitingReply: () => this.#isReplyPending,
      wake: () => this.#wake.abort(),
      interrupt: () => this.#sandbox?.interrupt(),
      warn: (warning) => plan.source.warnings.add(warning),
      end: (reason, error) => this.#end(reason, error),
    });
    withScope({ signal: this.#lifetime.signal }, () => this.#launch()).catch((error: unknown) =>
      this.#failWithError(error),
    );
  }

  get status(): RunStatus {
    return this.endReason ? FINAL_STATUS[this.endReason] : 'running';
  }

  /** Cancels the strategy's tasks at their next pause, and gives their `finally` blocks a little time. */
  stop(reason: StopReason): void {
    if (!this.endReason) this.#supervisor.stop(reason);
  }

  kill(): void {
    this.#end('stop_strategy');
  }

  async #launch(): Promise<void> {
    const { source, api, installation, snapshot } = this.plan;
    const [memory] = await Promise.all([
      snapshot(),
      source.start(
        (tick) => api.onTick(tick),
        (error) => this.#failWithError(error),
      ),
    ]);
    if (this.endReason) return;
    this.#sandbox = new Sandbox(installation, memory, {
      onMessage: (message) => this.#handleMessage(message),
      onFailure: (type, message) => this.#fail(type, message),
    });
  }

  #handleMessage(message: Message): void {
    const { source, api } = this.plan;
    const isOutOfTurn = this.#isReplyPending || (message[0] === 'start') === this.#supervisor.hasBegun;
    if (isOutOfTurn) return void this.#fail('SandboxError', 'The sandbox spoke out of turn.');
    switch (message[0]) {
      case 'log':
        return void this.log.add([source.now(), message[1], message[2]]);
      case 'wait':
        return void this.#pause(message[1] ?? Infinity);
      case 'spin':
        return void this.#pause(undefined);
      case 'start':
        return void this.#begin();
      case 'subscribe':
        return void this.#replyWithResult(() => api.subscribe(message[1], message[2]));
      case 'unsubscribe':
        return void this.#reply(api.unsubscribe(message[1], message[2]));
      case 'order':
        return void this.#placeOrder(() => api.placeOrder(message[1]));
      case 'sdk':
        if (message[1] === 'place_order') return void this.#placeOrder(() => api.sdk.call(message[1], message[2]));
        return void this.#replyWithResult(() => api.sdk.call(message[1], message[2]));
      case 'quotes':
        return void this.#replyWithResult(() => api.sdk.quotes(message[1], message[2]));
      case 'end':
        return void this.#supervisor.finish(message[1]);
    }
  }

  #begin(): void {
    const { code, fileName, sessionId, source } = this.plan;
    this.#supervisor.begin();
    const clock = { is_replay: source.mode === 'replay', clock_offset_ms: source.now() - Date.now() };
    this.#reply({ code, file_name: fileName, session_id: sessionId, ...clock });
  }

  #pause(ms: number | undefined): void {
    if (!this.#supervisor.allowPause()) return;
    const waited = this.#supervisor.isStopPending || this.plan.source.wait(ms, this.#wake.signal);
    if (typeof waited === 'boolean') return void this.#resume(waited);
    this.#isReplyPending = true;
    waited.then((hasMore) => this.#resume(hasMore)).catch((error: unknown) => this.#failWithError(error));
  }

  #resume(hasMore: boolean): void {
    if (this.endReason) return;
    const { source, api } = this.plan;
    if (!hasMore) this.stop('data_ended');
    api.broker.advanceTo(source.now());
    const { isStopPending } = this.#supervisor;
    if (isStopPending) {
      this.#supervisor.markStopSent();
      // The pauses in `finally` blocks must not be cut short.
      this.#wake = new AbortController();
    }
    this.#reply(undefined, isStopPending || undefined);
    this.#supervisor.restartBusyTimer();
  }

  #placeOrder(work: () => Promise<unknown>): void {
    // A busy server makes a burst of orders slow, which is not the strategy's fault. Orders have their own limit.
    this.#supervisor.restartBusyTimer();
    if (this.plan.api.broker.entries.length < LIMITS.orders) this.#replyWithResult(work);
    else this.#fail('OrderLimit', `The strategy placed over ${LIMITS.orders} orders.`);
  }

  #replyWithResult(work: () => Promise<unknown>): void {
    this.#isReplyPending = true;
    withScope({ signal: this.#lifetime.signal }, work)
      .then((result) => this.#reply(result))
      .catch((error: unknown) => this.#failWithError(error));
  }

  /** The sandbox reads `now` from the start of the line. */
  #reply(result: unknown, stop?: true): void {
    this.#isReplyPending = false;
    this.#sandbox?.reply({ now: this.plan.source.now(), prices: this.plan.api.takePriceUpdates(), result, stop });
  }

  #failWithError(error: unknown): void {
    this.#fail(error instanceof CodedError ? error.code : 'internal', messageOf(error));
  }

  #fail(type: string, message: string): void {
    this.#end('error', runError(type, message));
  }

  #end(endReason: EndReason, error?: StrategyError): void {
    if (this.endReason) return;
    this.endReason = endReason;
    this.error = error;
    this.#supervisor.close();
    this.#lifetime.abort();
    this.#wake.abort();
    const { source, api } = this.plan;
    api.broker.advanceTo(source.now());
    for (const key of source.keys()) {
      const staleWarning = source.staleWarning(key);
      if (staleWarning) source.warnings.add(staleWarning);
    }
    source.close();
    this.#sandbox?.kill();
    void Promise.resolve(this.#sandbox?.exited).then(this.#markEnded);
  }
}
