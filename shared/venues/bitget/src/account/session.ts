import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import type { Answer, Params, VenueClient } from '@marketglass/gate/client';
import { lowerText } from '@marketglass/gate/reply-fields';
import { cacheOf, KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { accountEndpoint } from '../endpoint.ts';
import { venueCodeOf } from '../failures.ts';
import { optionalCode } from '../fields.ts';

export type AccountMode = 'classic' | 'unified';

const NO_PERMISSION = '40014';
const IS_CLASSIC = '40084';
export const IS_UNIFIED = '40085';

const unifiedProbe = accountEndpoint(
  'v3/account/settings',
  20,
  z.object({ accountMode: z.string(), holdMode: optionalCode }),
);
export const classicInfo = accountEndpoint(
  'v2/spot/account/info',
  1,
  z.object({ authorities: z.array(lowerText).nullish().catch(null) }),
);

export const MODE_ENDPOINTS = [unifiedProbe, classicInfo];

/** Makes the signed reads of one key, and knows whether its account is a classic or a unified one. */
export class Session {
  readonly publicClient: VenueClient;
  readonly #client: VenueClient;
  readonly #runtime: Runtime;
  #modeChanges = 0;

  constructor(client: VenueClient, publicClient: VenueClient, runtime: Runtime) {
    this.publicClient = publicClient;
    this.#client = client;
    this.#runtime = runtime;
  }

  /** The time by Bitget's clock, as its replies have shown it. */
  now(): number {
    return this.#client.clock.now();
  }

  read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    return this.#client.read(endpoint, params);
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

  /** Asks a unified route, then a classic one if the refusal was unclear. A temporary failure says nothing of the mode. */
  async #detectMode(): Promise<AccountMode> {
    try {
      await this.read(unifiedProbe);
      return 'unified';
    } catch (error) {
      if (venueCodeOf(error) === IS_CLASSIC) return 'classic';
      if (!(error instanceof CodedError) || error.retryable || error.code === 'auth') throw error;
    }
    try {
      await this.read(classicInfo);
      return 'classic';
    } catch (error) {
      if (venueCodeOf(error) === IS_UNIFIED) return 'unified';
      if (venueCodeOf(error) === NO_PERMISSION) return 'classic';
      throw error;
    }
  }
}
