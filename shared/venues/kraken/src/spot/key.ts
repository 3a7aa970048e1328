import { sleep } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { routeId } from '@marketglass/core/route';
import type { Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import { type CcxtAccount, CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Answer, Params } from '@marketglass/gate/client';
import { cacheOf, KEEP } from '@marketglass/store/cache';
import { privateApi } from './api.ts';

/** Kraken's lowest tier lets the counter reach 15. The rest is left for retries. */
const MAX_COUNT = 12;
const DRAINED_A_SECOND = 0.33;

/** Sends one spot key's requests one at a time, since nonces must arrive in order, and within its rate counter. */
export class SpotKey {
  readonly #client: CcxtClient;
  readonly #runtime: Runtime;
  #lastInLine: Promise<unknown> = Promise.resolve();
  /** When the counter will have drained to zero, on the clock of `performance.now()`. */
  #emptyAt = 0;

  constructor(key: CcxtAccount, runtime: Runtime) {
    this.#client = new CcxtClient(privateApi, runtime, key);
    this.#runtime = runtime;
  }

  /** The cache is asked first, so that a kept answer neither waits in line nor adds to the counter. */
  read<Data>(endpoint: Endpoint<Data>, params: Params = {}): Promise<Answer<Data>> {
    const cacheKey = `${this.#client.cacheScope} queued ${routeId(endpoint)} ${JSON.stringify(params)}`;
    return cacheOf(this.#runtime).load(cacheKey, KEEP.live, () => {
      const answer = this.#lastInLine.then(() => this.#send(endpoint, params));
      this.#lastInLine = answer.catch(() => undefined);
      return answer;
    });
  }

  async #send<Data>(endpoint: Endpoint<Data>, params: Params): Promise<Answer<Data>> {
    const { weight = 1 } = endpoint;
    const msPerCount = this.#runtime.timing.throttleWindowMs / DRAINED_A_SECOND;
    const waitMs = this.#emptyAt - (MAX_COUNT - weight) * msPerCount - performance.now();
    if (waitMs > 0) await sleep(waitMs);
    this.#emptyAt = Math.max(this.#emptyAt, performance.now()) + weight * msPerCount;
    try {
      return await this.#client.read(endpoint, params);
    } catch (error) {
      // Another program has filled the counter.
      const isFull = error instanceof CodedError && error.code === 'rate_limited';
      if (isFull) this.#emptyAt = performance.now() + MAX_COUNT * msPerCount;
      throw error;
    }
  }
}
