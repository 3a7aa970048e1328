import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Answer, Params, VenueClient } from '@marketglass/gate/client';
import { cacheOf, KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { bitgetEndpoint, venueCodeOf } from '../api.ts';
import { optionalCode } from '../fields.ts';
import { publicClient, serverTime } from '../market/market-data.ts';
import { BITGET_MARKET_ENDPOINTS } from '../market/markets.ts';

export type AccountMode = 'classic' | 'unified';

const STALE_TIMESTAMP = '40008';
const NO_PERMISSION = '40014';
const IS_CLASSIC = '40084';
const IS_UNIFIED = '40085';

export function accountEndpoint<Data>(path: string, perSecond: number, data: z.ZodType<Data>): Endpoint<Data> {
  return bitgetEndpoint(path, data, { perSecond, signed: true, keepMs: KEEP.live });
}

const unifiedProbe = accountEndpoint(
  'v3/account/settings',
  20,
  z.object({ accountMode: z.string(), holdMode: optionalCode }),
);
const classicProbe = accountEndpoint('v2/spot/account/info', 1, z.object({}));

export const MODE_ENDPOINTS = [unifiedProbe, classicProbe];

/** What any account tool may need: the account's mode, the venue's clock, and the markets that a symbol means. */
export const SESSION_ROUTES = [...MODE_ENDPOINTS, serverTime, ...BITGET_MARKET_ENDPOINTS];

/** One key's signed reads. */
export class Session {
  readonly publicClient: VenueClient;
  readonly #client: CcxtClient;
  readonly #runtime: Runtime;
  #followedAt = 0;
  #modeChanges = 0;

  constructor(client: CcxtClient, runtime: Runtime) {
    this.publicClient = publicClient(runtime);
    this.#client = client;
    this.#runtime = runtime;
  }

  /** By the venue's clock, as its replies have shown it. */
  now(): number {
    return this.#client.clock.now();
  }

  async read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    try {
      return await this.#client.read(endpoint, params);
    } catch (error) {
      if (venueCodeOf(error) !== STALE_TIMESTAMP) throw error;
      const time = await this.publicClient.read(serverTime);
      if (time.asOf !== this.#followedAt) this.#client.followClock(time);
      this.#followedAt = time.asOf;
      return this.#client.read(endpoint, params);
    }
  }

  mode(): Promise<AccountMode> {
    const key = `${this.#client.cacheScope} mode ${this.#modeChanges}`;
    return cacheOf(this.#runtime).load(key, KEEP.markets, () => this.#detectMode());
  }

  /** A unified account's `hedge_mode` or `one_way_mode`. Null when the key may not read the account's settings. */
  async holdMode(): Promise<string | null> {
    try {
      return (await this.read(unifiedProbe)).data.holdMode;
    } catch (error) {
      if (error instanceof CodedError && error.code === 'permission') return null;
      throw error;
    }
  }

  /** The owner can switch modes at any time. When that shows, the mode is found again and `use` runs once more. */
  async inMode<Result>(use: (mode: AccountMode) => Promise<Result>): Promise<Result> {
    const changes = this.#modeChanges;
    const mode = await this.mode();
    try {
      return await use(mode);
    } catch (error) {
      if (venueCodeOf(error) !== (mode === 'classic' ? IS_UNIFIED : IS_CLASSIC)) throw error;
      this.#modeChanges = changes + 1;
      return use(mode === 'classic' ? 'unified' : 'classic');
    }
  }

  /** A passing failure says nothing about the mode. An unclear refusal is settled by asking the other API. */
  async #detectMode(): Promise<AccountMode> {
    try {
      await this.read(unifiedProbe);
      return 'unified';
    } catch (error) {
      if (venueCodeOf(error) === IS_CLASSIC) return 'classic';
      if (!(error instanceof CodedError) || error.retryable || error.code === 'auth') throw error;
    }
    try {
      await this.read(classicProbe);
      return 'classic';
    } catch (error) {
      if (venueCodeOf(error) === IS_UNIFIED) return 'unified';
      if (venueCodeOf(error) === NO_PERMISSION) return 'classic';
      throw error;
    }
  }
}
