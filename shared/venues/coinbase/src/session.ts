import type { Runtime } from '@marketglass/core/runtime';
import { type CcxtAccount, CcxtClient } from '@marketglass/gate/ccxt-client';
import { type AccountVariables, perKey } from '@marketglass/markets/accounts';
import { privateApi, publicApi } from './api.ts';
import { readPrivateKey } from './private-key.ts';

type Variables = AccountVariables<'API_KEY' | 'API_SECRET'>;

const publicClientOf = perKey((key: CcxtAccount, runtime) => new CcxtClient(publicApi, runtime, key));
const signedClientOf = perKey((key: CcxtAccount, runtime) => new CcxtClient(privateApi, runtime, key));

/** The clients of one account. Each is made on first use, and the public one never holds a key. */
export class Session {
  readonly runtime: Runtime;
  readonly #variables: Variables;
  #signed: CcxtClient | undefined;

  constructor(variables: Variables, runtime: Runtime) {
    this.runtime = runtime;
    this.#variables = variables;
  }

  get public(): CcxtClient {
    return publicClientOf({}, this.runtime);
  }

  get signed(): CcxtClient {
    const { API_KEY, API_SECRET } = this.#variables.requireKey();
    const secret = readPrivateKey(API_SECRET, this.#variables.nameOf('API_SECRET'));
    this.#signed = signedClientOf({ apiKey: API_KEY, secret }, this.runtime);
    return this.#signed;
  }

  get clockWarnings(): string[] {
    return this.#signed?.signingClock.warnings ?? [];
  }
}
