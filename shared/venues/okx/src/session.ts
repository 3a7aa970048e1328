import type { Runtime } from '@marketglass/core/runtime';
import { type CcxtAccount, CcxtClient } from '@marketglass/gate/ccxt-client';
import { type AccountVariables, perKey } from '@marketglass/markets/accounts';
import { api } from './api.ts';

export const SECRETS = ['API_KEY', 'API_SECRET', 'PASSPHRASE'] as const;
type Variables = AccountVariables<(typeof SECRETS)[number]>;

const clientOf = perKey(
  ({ variable, ...key }: CcxtAccount & { variable: string }, runtime) =>
    new CcxtClient({ ...api, baseUrl: { ...api.baseUrl, variable } }, runtime, key),
);

/** The clients of one account. Each is made on first use, and the public one never holds a key. */
export class Session {
  readonly runtime: Runtime;
  readonly #variables: Variables;

  constructor(variables: Variables, runtime: Runtime) {
    this.runtime = runtime;
    this.#variables = variables;
  }

  get public(): CcxtClient {
    return clientOf({ variable: this.#baseUrlVariable }, this.runtime);
  }

  get signed(): CcxtClient {
    const { API_KEY: apiKey, API_SECRET: secret, PASSPHRASE: password } = this.#variables.requireKey();
    return clientOf({ variable: this.#baseUrlVariable, apiKey, secret, password }, this.runtime);
  }

  /** A key works only at its own region's address, so each account may have an address of its own. */
  get #baseUrlVariable(): string {
    const own = this.#variables.nameOf('API_BASE_URL');
    return this.runtime.settings.text(own) ? own : api.baseUrl.variable;
  }
}
