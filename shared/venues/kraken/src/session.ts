import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { type CcxtAccount, CcxtClient } from '@marketglass/gate/ccxt-client';
import { type AccountVariables, perKey } from '@marketglass/markets/accounts';
import type { MarketKind } from '@marketglass/markets/model/market';
import { futuresApi, historyApi, SIGNING_OPTIONS } from './futures/api.ts';
import { publicApi } from './spot/api.ts';
import { SpotKey } from './spot/key.ts';

/** Spot and Futures are separate services. These are the suffixes of the variables that hold each one's key. */
export const KEY_PAIRS = {
  spot: ['API_KEY', 'API_SECRET'],
  futures: ['FUTURES_API_KEY', 'FUTURES_API_SECRET'],
} as const;

export const KINDS = ['spot', 'futures'] as const;

const publicSpotOf = perKey((key: CcxtAccount, runtime) => new CcxtClient(publicApi, runtime, key));
const spotOf = perKey((key: CcxtAccount, runtime) => new SpotKey(key, runtime));
const futuresOf = perKey((key: CcxtAccount, runtime) => new CcxtClient(futuresApi, runtime, key));
const historyOf = perKey((key: CcxtAccount, runtime) => new CcxtClient(historyApi, runtime, key));

/** The clients of one account. Each is made on first use, and the public ones never hold a key. */
export class Session {
  readonly runtime: Runtime;
  readonly #variables: AccountVariables;

  constructor(variables: AccountVariables, runtime: Runtime) {
    this.runtime = runtime;
    this.#variables = variables;
  }

  get publicSpot(): CcxtClient {
    return publicSpotOf({}, this.runtime);
  }

  get publicFutures(): CcxtClient {
    return futuresOf({}, this.runtime);
  }

  get spot(): SpotKey {
    return spotOf(this.#requireKey('spot'), this.runtime);
  }

  get futures(): CcxtClient {
    return futuresOf({ ...this.#requireKey('futures'), options: SIGNING_OPTIONS }, this.runtime);
  }

  get futuresHistory(): CcxtClient {
    return historyOf(this.#requireKey('futures'), this.runtime);
  }

  variablesOf(kind: MarketKind): [key: string, secret: string] {
    const [key, secret] = KEY_PAIRS[kind];
    return [this.#variables.nameOf(key), this.#variables.nameOf(secret)];
  }

  /**
   * Those of `kinds` that the user has set up. Half a key counts, so that its read fails and names the other half.
   * With no key for any of them, it throws.
   */
  keyedKinds(kinds: readonly MarketKind[] = KINDS): MarketKind[] {
    const { settings } = this.runtime;
    const isSet = (name: string) => settings.text(name) ?? settings.text(`${name}_FILE`);
    const keyed = kinds.filter((kind) => this.variablesOf(kind).some(isSet));
    if (keyed.length === 0) this.#requireKey(kinds[0] ?? 'spot');
    return keyed;
  }

  #requireKey(kind: MarketKind): CcxtAccount {
    const names = this.variablesOf(kind);
    const [apiKey, secret] = this.runtime.settings.requireSecrets(...names);
    if (!/^[A-Za-z\d+/]+={0,2}$/.test(secret)) {
      throw new CodedError('not_configured', `${names[1]} must be the Base64 text that Kraken calls the private key.`);
    }
    // ccxt refuses Base64 that has lost its padding.
    return { apiKey, secret: Buffer.from(secret, 'base64').toString('base64') };
  }
}
