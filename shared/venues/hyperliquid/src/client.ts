import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import { type Answer, type Params, VenueClient } from '@marketglass/gate/client';
import type { WireRequest } from '@marketglass/gate/gate';
import { loadMarketList } from '@marketglass/gate/kept-replies';
import { countSent, type Rows } from '@marketglass/gate/rows';
import { waitForTurn } from '@marketglass/gate/throttle';
import { api } from './api.ts';

function buildRequest({ path, body }: Endpoint, params: Params, baseUrl: string): WireRequest {
  // The route for candles takes its parameters inside one field.
  const fields = body?.fields.includes('req') ? { req: params } : params;
  const headers = { 'content-type': 'application/json' };
  return { url: baseUrl + path, method: 'POST', headers, body: JSON.stringify({ ...body?.fixed, ...fields }) };
}

/** One client serves every account, since an address is only a parameter and the rate limit is the machine's. */
export class InfoClient extends VenueClient {
  readonly runtime: Runtime;
  /** A long reply weighs more, which is known only once it has come. The next request waits for that weight too. */
  #weightOwed = 0;
  readonly #weighed = new WeakSet<object>();

  constructor(runtime: Runtime) {
    super(api, runtime, { identity: '', buildRequest });
    this.runtime = runtime;
  }

  override async read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    const weight = this.#weightOwed;
    this.#weightOwed = 0;
    try {
      if (weight > 0) await waitForTurn(api, { ...endpoint, weight }, this.runtime);
    } catch (error) {
      this.#weightOwed += weight;
      throw error;
    }
    return super.read(endpoint, params);
  }

  /** Reads a route that weighs 1 more for every so many rows in its reply. */
  async readHistory<Data extends unknown[] | Rows<unknown>>(
    endpoint: Endpoint<Data>,
    params: Params,
    rowsPerWeight = 20,
  ): Promise<Answer<Data>> {
    const answer = await this.read(endpoint, params);
    const data: unknown[] | Rows<unknown> = answer.data;
    const count = Array.isArray(data) ? data.length : countSent(data);
    if (!this.#weighed.has(answer)) this.#weightOwed += Math.floor(count / rowsPerWeight);
    this.#weighed.add(answer);
    return answer;
  }

  /** The market list at the start of a reply. It is kept for longer than the prices that come with it. */
  readTerms<Terms>(endpoint: Endpoint<[Terms, unknown]>, params: Params = {}): Promise<Answer<Terms>> {
    const key = `${this.cacheScope} terms ${JSON.stringify([endpoint.body?.fixed, params])}`;
    return loadMarketList(this.runtime, key, async () => {
      const { data, asOf, isFlawed } = await this.read(endpoint, params);
      return { data: data[0], asOf, isFlawed };
    });
  }
}

export const clientOf = perRuntime((runtime) => new InfoClient(runtime));
