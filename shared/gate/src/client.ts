import { hash } from 'node:crypto';
import { CodedError } from '@marketglass/core/errors';
import { routeId } from '@marketglass/core/route';
import type { Runtime } from '@marketglass/core/runtime';
import { cacheOf, KEEP } from '@marketglass/store/cache';
import type { Endpoint, TimeRefusal, VenueApi } from './api.ts';
import { clockOf, offsetOf, type VenueClock } from './clock.ts';
import { Gate, type WireRequest } from './gate.ts';
import { giveWay } from './give-way.ts';
import { isLoadingMarkets, isWorthKeeping, keptOrSent, loadMarketList } from './kept-replies.ts';
import { badReply, type Reply, readBody, statusFailure } from './reply.ts';
import { retryAfterMs, withRetries } from './retry.ts';
import { flawOf } from './rows.ts';
import { SigningClock } from './signing-clock.ts';
import { pauseRequests, waitForTurn } from './throttle.ts';

export type Params = Readonly<Record<string, string | number | boolean | null | readonly string[] | undefined>>;

export interface Answer<Data> {
  data: Data;
  /** When the venue answered, in epoch milliseconds by its own clock. */
  asOf: number;
  /** The same moment by this machine's clock. */
  receivedAt?: number;
  /** The reply's Date header, where it had one. */
  venueTime?: number | undefined;
  /** Set where the route's `isPlausible` doubts it. */
  isFlawed?: boolean;
}

export interface Connection {
  /** A value that is unique to the account, such as its key. It is empty for public data. */
  identity: string;
  /** Called for every try, just before it leaves, so that each has a fresh signature. `now` is the time to sign by. */
  buildRequest(endpoint: Endpoint, params: Params, baseUrl: string, now: number): WireRequest | Promise<WireRequest>;
}

/** With no Retry-After to go by, a rate limit stops requests for this many backoff steps. */
const DEFAULT_PAUSE_STEPS = 8;

/** Reads one API for one account. A request passes the cache, retries, throttle and gate, and its reply is checked. */
export class VenueClient {
  readonly gate: Gate;
  readonly clock: VenueClock;
  readonly signingClock: SigningClock;
  /** The start of every cache key for this account at this address. */
  readonly cacheScope: string;
  readonly #api: VenueApi;
  readonly #runtime: Runtime;
  readonly #connection: Connection;

  constructor(api: VenueApi, runtime: Runtime, connection: Connection) {
    this.gate = new Gate(api, runtime);
    this.clock = clockOf(runtime, api.name);
    this.signingClock = new SigningClock(api.name);
    this.cacheScope = `${api.id}:${hash('sha256', `${runtime.demo} ${this.gate.baseUrl} ${connection.identity}`)}`;
    this.#api = api;
    this.#runtime = runtime;
    this.#connection = connection;
  }

  /** If the venue refuses a signed request's time, the request is sent once more, signed by the venue's own clock. */
  async read<Data>(endpoint: Endpoint<Data>, params: Params = {}): Promise<Answer<Data>> {
    const refusal = this.#api.timeRefusal;
    if (!refusal || !endpoint.signed) return this.#read(endpoint, params);
    const keepTimeRefusal = (error: unknown) => {
      if (error instanceof CodedError && refusal.matches(error)) return error;
      throw error;
    };
    const first = await this.#read(endpoint, params).catch(keepTimeRefusal);
    if (!(first instanceof CodedError)) return first;
    await this.#followVenueClock(refusal);
    const second = await this.#read(endpoint, params).catch(keepTimeRefusal);
    if (!(second instanceof CodedError)) return second;
    const tried = `It did so again after the clocks were compared. ${this.signingClock.describeDrift()}.`;
    throw new CodedError('auth', `${second.message} ${tried} ${refusal.advice ?? 'Turn on automatic time (NTP).'}`);
  }

  async #followVenueClock({ timeRoute }: TimeRefusal): Promise<void> {
    if (timeRoute) {
      const toldTime = await this.#read(timeRoute, {}).catch((error: unknown) => {
        if (!(error instanceof CodedError)) throw error;
        const problem = `${this.#api.name} refused the request's time, and its own clock could not be read`;
        throw new CodedError(error.code, `${problem}. Check this machine's clock. ${error.message}`, error);
      });
      this.clock.follow(offsetOf(toldTime));
    }
    this.signingClock.follow(this.clock.offsetMs);
  }

  #read<Data>(endpoint: Endpoint<Data>, params: Params): Promise<Answer<Data>> {
    const given = Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined));
    const key = `${this.cacheScope} ${routeId(endpoint)} ${JSON.stringify(given)}`;
    const send = async () => {
      await waitForTurn(this.#api, endpoint, this.#runtime);
      const now = this.signingClock.now();
      return this.#send(await this.#connection.buildRequest(endpoint, given, this.gate.baseUrl, now));
    };
    const load = () =>
      withRetries(this.#runtime.timing, async () => {
        const reply = await (endpoint.signed ? send() : keptOrSent(key, this.clock, send));
        await giveWay(this.#api, reply.text);
        const data = readBody(this.#api.name, endpoint.path, endpoint.reply, reply);
        // The caller will encode it for the store.
        await giveWay(this.#api, reply.text);
        const venueTime = Date.parse(reply.headers.get('date') ?? '') || undefined;
        const doubt = endpoint.isPlausible?.(data) === false && { isFlawed: true };
        return { data, asOf: this.clock.timeAt(reply.asOf), receivedAt: reply.asOf, venueTime, ...doubt };
      });
    if (endpoint.keepMs === KEEP.markets && !endpoint.signed) return loadMarketList(this.#runtime, key, load);
    const { keepMs = 0 } = endpoint;
    // A faulty answer may be right the next time.
    const isFaulty = (answer: Answer<Data>) =>
      keepMs === KEEP.markets ? !isWorthKeeping(this.#runtime, key, answer) : flawOf(answer) !== undefined;
    const lifeOf = (answer: Answer<Data>) => (keepMs > KEEP.live && isFaulty(answer) ? KEEP.live : keepMs);
    return isLoadingMarkets() ? load() : cacheOf(this.#runtime).load(key, lifeOf, load);
  }

  /**
   * Sends a request that a library built, under the same rules, and gives back only a reply that passed the check.
   * `cost` replaces the route's own, where the library knows what this very request counts for.
   */
  async relay(request: WireRequest, cost: Pick<Endpoint, 'weight' | 'perSecond'> = {}): Promise<Reply> {
    const endpoint = this.gate.admit(request);
    const reply = await keptOrSent(`${request.method} ${request.url} ${request.body}`, this.clock, async () => {
      await waitForTurn(this.#api, { ...endpoint, ...cost }, this.#runtime);
      return this.#send(request);
    });
    if (reply.json === undefined) throw badReply(this.#api.name, endpoint.path, 'is not whole JSON');
    readBody(this.#api.name, endpoint.path, endpoint.reply, reply);
    return reply;
  }

  async #send(request: WireRequest): Promise<Reply> {
    const sentAt = Date.now();
    const reply = await this.gate.send(request);
    this.clock.observe(reply.headers, sentAt, reply.asOf);
    const byStatus = statusFailure(this.#api.name, reply);
    const failure = this.#api.readFailure(reply) ?? byStatus;
    if (!failure) return reply;
    // BTSE has sent "Order not found" under status 429, which must not stop every other call.
    if (failure.code === 'not_found') throw failure;
    const isLimited = failure.code === 'rate_limited' || byStatus?.code === 'rate_limited';
    const requestedWaitMs = isLimited || failure.retryable ? retryAfterMs(reply.headers, reply.asOf) : undefined;
    const pauseMs = failure.retryAfterMs ?? this.#runtime.timing.backoffMs * DEFAULT_PAUSE_STEPS;
    const waitMs = requestedWaitMs ?? (isLimited ? pauseMs : undefined);
    if (waitMs === undefined) throw failure;
    await pauseRequests(this.#api, waitMs, this.#runtime);
    const message = `${failure.message} Nothing will be sent to it for ${Math.ceil(waitMs / 1000)} s.`;
    throw new CodedError(isLimited ? 'rate_limited' : failure.code, message, { retryAfterMs: waitMs });
  }
}
