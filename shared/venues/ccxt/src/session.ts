import { AsyncLocalStorage } from 'node:async_hooks';
import { currentScope } from '@marketglass/core/call-scope';
import { isRecord } from '@marketglass/core/collections';
import { CodedError, type ErrorCode, messageOf } from '@marketglass/core/errors';
import { lazy } from '@marketglass/core/lazy';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { type Answer, VenueClient } from '@marketglass/gate/client';
import { clockOf, type VenueClock } from '@marketglass/gate/clock';
import type { WireRequest } from '@marketglass/gate/gate';
import type { Reply } from '@marketglass/gate/reply';
import { withRetries } from '@marketglass/gate/retry';
import { pauseRequests } from '@marketglass/gate/throttle';
import { cacheOf } from '@marketglass/store/cache';
import type { Host } from './apis.ts';
import type { Exchange } from './ccxt.ts';
import { SIMULATION_HEADER } from './simulation-header.ts';
import type { ExchangeSpec } from './spec.ts';

/** What happened to the requests of one call of ccxt. */
interface CallRecord {
  replies: Reply[];
  failures: unknown[];
}

export interface Outcome<Data> extends Answer<Data> {
  /** The JSON of each reply that the data was read from. */
  bodies: unknown[];
}

const records = new AsyncLocalStorage<CallRecord>();
const costs = new AsyncLocalStorage<number>();

/** ccxt's error classes, the most specific first. Any other means that the reply could not be read. */
const ERROR_CODES: Record<string, ErrorCode> = {
  BadSymbol: 'not_found',
  BadRequest: 'invalid_input',
  NotSupported: 'invalid_input',
  ArgumentsRequired: 'invalid_input',
  RateLimitExceeded: 'rate_limited',
  DDoSProtection: 'rate_limited',
  RestrictedLocation: 'permission',
  PermissionDenied: 'permission',
  AuthenticationError: 'permission',
  OnMaintenance: 'venue_unavailable',
  ExchangeNotAvailable: 'venue_unavailable',
  RequestTimeout: 'timeout',
};

/** How long requests stop when a reply's body, rather than its status, reports a rate limit. */
const PAUSE_STEPS = 8;

/** Options are left out of the market list, so their requests are saved. */
function leaveOutOptions({ options }: Exchange): void {
  const setting: unknown = options.fetchMarkets;
  if (!isRecord(setting) || !Array.isArray(setting.types)) return;
  setting.types = setting.types.filter((type) => type !== 'option');
}

/** ccxt would cut a reply to the span that was asked for, and so drop any row whose time it could not read. */
function keepEveryCandle(exchange: Exchange): void {
  const parse = exchange.parseOHLCVs.bind(exchange);
  exchange.parseOHLCVs = (rows, market, timeframe) => parse(rows, market, timeframe);
}

/** One ccxt exchange with no credentials. Every request that it makes passes the gate. */
export class Session {
  readonly spec: ExchangeSpec;
  readonly runtime: Runtime;
  readonly exchange = lazy(() => this.#connect());
  /** The name in messages, which is also the name of the clock. */
  readonly name: string;
  readonly clock: VenueClock;
  readonly cacheScope: string;
  readonly #hosts: (Host & { client: VenueClient })[];

  constructor(spec: ExchangeSpec, hosts: readonly Host[], runtime: Runtime) {
    const buildRequest = () => {
      throw new Error('ccxt builds every request');
    };
    this.spec = spec;
    this.runtime = runtime;
    this.name = hosts[0]?.api.name ?? spec.name;
    this.clock = clockOf(runtime, this.name);
    this.#hosts = hosts.map((host) => ({
      ...host,
      client: new VenueClient({ ...host.api, name: this.name }, runtime, { identity: 'ccxt', buildRequest }),
    }));
    this.cacheScope = this.#hosts.map(({ client }) => client.cacheScope).join(' ');
  }

  /** Runs methods of ccxt. It fails if any of their requests did, since ccxt hides some failures and answers in part. */
  async run<Data>(use: (exchange: Exchange) => Promise<Data>): Promise<Outcome<Data>> {
    const exchange = await this.exchange();

    const record: CallRecord = { replies: [], failures: [] };
    const data = await records.run(record, () => use(exchange)).catch((error) => void record.failures.push(error));
    currentScope().signal.throwIfAborted();
    if (record.failures.length > 0) throw this.#asCoded(record.failures[0]);
    const asOf = this.clock.timeAt(Math.min(Date.now(), ...record.replies.map((reply) => reply.asOf)));
    return { data: data as Data, asOf, bodies: record.replies.map(({ json }) => json) };
  }

  /** Shares one load between calls, and keeps its result for `keepMs`. */
  cached<Value>(key: string, keepMs: number, load: () => Promise<Value>): Promise<Value> {
    return cacheOf(this.runtime).load(`${this.cacheScope} ${key}`, keepMs, load);
  }

  /** The error for a reply that ccxt read without complaint but that cannot be right. */
  badReply(problem: string): CodedError {
    const advice = "Try again; if it persists, the exchange's API may have changed.";
    return new CodedError('bad_reply', `${this.name} ${problem}. ${advice}`);
  }

  #asCoded(error: unknown): CodedError {
    if (error instanceof CodedError) return error;
    const code = (error instanceof Error && ERROR_CODES[error.name]) || 'bad_reply';
    return new CodedError(code, `${this.name} could not be read: ${quote(messageOf(error))}.`);
  }

  async #connect(): Promise<Exchange> {
    const ExchangeClass = await this.spec.loadClass();
    const exchange: Exchange = new ExchangeClass({
      enableRateLimit: false,
      fetchImplementation: (url: string, request: WireRequest) =>
        this.#relay({ ...request, url }, Number(exchange.rateLimit)),
    });
    leaveOutOptions(exchange);
    keepEveryCandle(exchange);
    if (exchange.has.spot) exchange.options.defaultType = 'spot';
    const send = exchange.fetch2.bind(exchange);
    exchange.fetch2 = async (path, section = ['public'], method = 'GET', params = {}, config = {}) => {
      const cost = Number(exchange.calculateRateLimiterCost(section, method, path, params, config)) || 1;
      return this.#attempt(() => costs.run(cost, () => send(path, section, method, params, config)));
    };
    return exchange;
  }

  /** Sends one request, with retries, and records its failure where ccxt cannot hide it. */
  async #attempt<Body>(send: () => Promise<Body>): Promise<Body> {
    const { timing } = this.runtime;
    const sendOnce = () =>
      send().catch(async (error: unknown) => {
        const failure = this.#asCoded(error);
        if (failure !== error && failure.code === 'rate_limited') {
          await Promise.all(
            this.#hosts.map(({ api }) => pauseRequests(api, timing.backoffMs * PAUSE_STEPS, this.runtime)),
          );
        }
        throw failure;
      });
    return withRetries(timing, sendOnce).catch((error: unknown) => {
      records.getStore()?.failures.push(error);
      throw error;
    });
  }

  async #relay({ url, method, headers, body }: WireRequest, msPerCost: number): Promise<Response> {
    const { origin, pathname, search } = new URL(url);
    const host = this.#hosts.find((candidate) => candidate.origin === origin);
    if (!host) {
      const refused = `${method} ${origin}${pathname}`;
      throw new CodedError('policy_denied', `${refused} is not on the read-only allow-list, so nothing was sent.`);
    }
    const request = {
      url: host.client.gate.baseUrl + pathname + search,
      method,
      headers: this.runtime.simulatedVenue ? { ...headers, [SIMULATION_HEADER]: this.spec.id } : headers,
      body,
    };
    const price = host.priceOf(costs.getStore() ?? 1, msPerCost, host.client.gate.admit(request));
    const reply = await host.client.relay(request, price);
    records.getStore()?.replies.push(reply);
    return new Response(reply.text, { headers: reply.headers });
  }
}
