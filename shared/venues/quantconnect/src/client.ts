import { hash } from 'node:crypto';
import { sleep } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import { type Answer, type Connection, type Params, VenueClient } from '@marketglass/gate/client';
import type { ReportProgress } from '@marketglass/markets/paging/by-offset';
import { cacheOf } from '@marketglass/store/cache';
import type { SoundnessCheck } from '@marketglass/store/tier';
import { api } from './api.ts';
import { LOADING, type Loading } from './endpoints/schemas.ts';
import { hideSecretsIn } from './typed-secrets/data.ts';
import { hideSecretsInError } from './typed-secrets/text.ts';

/** The pauses between polls, in backoff steps: about 25 s in all. */
const POLL_STEPS = [1, 2, 4, ...Array<number>(12).fill(8)];

const cleanEntries = new WeakSet<object>();

function connection({ settings }: Runtime): Connection {
  // The id is no secret, and redacting its digits would corrupt any other id that holds them.
  const userId = settings.text('QUANTCONNECT_USER_ID');
  const token = settings.secret('QUANTCONNECT_API_TOKEN');
  if (!userId || !token) {
    const missing = [!userId && 'QUANTCONNECT_USER_ID', !token && 'QUANTCONNECT_API_TOKEN'].filter(Boolean);
    const otherwise = 'Backtest files need no key (pass path), and --demo gives simulated data.';
    const advice = `Set ${missing.join(' and ')} in the server's environment and restart it. ${otherwise}`;
    throw new CodedError('not_configured', `This needs a key. ${advice}`);
  }
  return {
    identity: `${userId}:${token}`,
    buildRequest({ method, path }, params, baseUrl) {
      const timestamp = String(Math.floor(Date.now() / 1000));
      const digest = hash('sha256', `${token}:${timestamp}`);
      const credential = Buffer.from(`${userId}:${digest}`).toString('base64');
      const headers = { authorization: `Basic ${credential}`, timestamp, 'content-type': 'application/json' };
      return { url: baseUrl + path, method, headers, body: JSON.stringify(params), secrets: [digest, credential] };
    },
  };
}

/** Sends signed requests, waits out "loading" replies, and hides the secrets that users typed into their data. */
export class QuantConnectClient {
  readonly runtime: Runtime;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  /** The key is read at each use, so that local files need none, and a token in a file can change without a restart. */
  get signed(): VenueClient {
    return new VenueClient(api, this.runtime, connection(this.runtime));
  }

  async read<Data>(endpoint: Endpoint<Data>, params: Params = {}): Promise<Answer<Data>> {
    return this.signed.read(endpoint, params).catch((error: unknown) => {
      throw hideSecretsInError(error);
    });
  }

  /** Repeats the request, for a bounded time, while QuantConnect is still preparing its answer. */
  async readWhenReady<Data>(
    endpoint: Endpoint<Data | Loading>,
    params: Params,
    report: ReportProgress,
    isReady: (data: Data) => boolean = () => true,
  ): Promise<Answer<Data>> {
    for (const steps of POLL_STEPS) {
      const { data, asOf } = await this.read(endpoint, params);
      if (data !== LOADING && isReady(data)) return { data, asOf };
      report('QuantConnect is preparing the data');
      await sleep(steps * this.runtime.timing.backoffMs);
    }
    const problem = 'QuantConnect is still preparing this data, which does not mean that there is none.';
    throw new CodedError('not_ready', `${problem} Try again in half a minute.`, { retryAfterMs: 30_000 });
  }

  /** Caches an answer for as long as `keepMs` says, given its content. Answers kept for ever go to the disk and Redis. */
  async cached<Value extends object>(
    endpoint: Endpoint,
    key: unknown,
    keepMs: (value: Value) => number,
    load: () => Promise<Value>,
    isValid: SoundnessCheck,
  ) {
    const fullKey = `${this.signed.cacheScope} kept ${endpoint.path} ${JSON.stringify(key)}`;
    const loadClean = async () => {
      // A reply's secrets were hidden as it was read.
      const fresh = await load();
      cleanEntries.add(fresh);
      return fresh;
    };
    const value = await cacheOf(this.runtime).load(fullKey, keepMs, loadClean, { kind: 'lean', isSound: isValid });
    // An entry from Redis was written by whichever release shares it, and may hold a secret.
    if (!cleanEntries.has(value)) cleanEntries.add(hideSecretsIn(value));
    return value;
  }
}
