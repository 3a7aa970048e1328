import type { Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import { type CcxtAccount, CcxtClient } from '@marketglass/gate/ccxt-client';
import { type Answer, type Params, VenueClient } from '@marketglass/gate/client';
import { clockOf } from '@marketglass/gate/clock';
import type { WireRequest } from '@marketglass/gate/gate';
import type { Rows } from '@marketglass/gate/rows';
import { type AccountVariables, perKey } from '@marketglass/markets/accounts';
import type { Listing } from '@marketglass/markets/listing';
import { listingOf } from '@marketglass/markets/row-listing';
import { APIS } from './apis.ts';

function publicRequest({ method, path }: Endpoint, params: Params, baseUrl: string): WireRequest {
  const url = new URL(baseUrl + path);
  for (const [name, value] of Object.entries(params)) url.searchParams.set(name, String(value));
  return { url: url.href, method };
}

/** Public reads need no signer. Their identity is that of a keyless `CcxtClient`, so both share the kept candles. */
const PUBLIC_CONNECTION = { identity: '{}', buildRequest: publicRequest };

const clientOf = perKey(({ apiId, key }: { apiId: string; key: CcxtAccount | undefined }, runtime) => {
  const api = APIS.find(({ id }) => id === apiId);
  if (!api) throw new Error(`Binance has no API ${apiId}.`);
  return key ? new CcxtClient(api, runtime, key) : new VenueClient(api, runtime, PUBLIC_CONNECTION);
});

/** Sends each of an account's requests to its route's host, with the key only where the route is signed. */
export class Session {
  readonly #variables: AccountVariables<'API_KEY' | 'API_SECRET'>;
  readonly #runtime: Runtime;

  constructor(variables: AccountVariables<'API_KEY' | 'API_SECRET'>, runtime: Runtime) {
    this.#variables = variables;
    this.#runtime = runtime;
  }

  now(): number {
    return clockOf(this.#runtime, 'Binance').now();
  }

  clientFor({ api, signed }: Endpoint): VenueClient {
    const secrets = signed ? this.#variables.requireKey() : undefined;
    const key = secrets && { apiKey: secrets.API_KEY, secret: secrets.API_SECRET };
    return clientOf({ apiId: api, key }, this.#runtime);
  }

  async read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    return this.clientFor(endpoint).read(endpoint, params);
  }

  /** The good rows of a reply. `name` is plural, as in "spot orders". */
  async list<Row>(endpoint: Endpoint<Rows<Row>>, name: string, params?: Params): Promise<Listing<Row>> {
    return listingOf(await this.read(endpoint, params), 'Binance', name);
  }
}
