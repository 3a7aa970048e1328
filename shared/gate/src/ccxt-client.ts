import { CodedError, messageOf } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import type { Exchange } from 'ccxt';
import type { Endpoint, VenueApi } from './api.ts';
import { type Answer, type Params, VenueClient } from './client.ts';
import type { WireRequest } from './gate.ts';
import { withRetries } from './retry.ts';

export interface CcxtApi<Venue extends Exchange = Exchange> extends VenueApi {
  /** Imports a module that holds only `export { x } from 'ccxt'`, which keeps the bundle small and start-up quick. */
  loadExchange(): Promise<new (config: object) => Venue>;
  /** The endpoint as ccxt's `sign` takes it: its path there, and its place in ccxt's table of APIs. */
  locate(endpoint: Endpoint): { path: string; section: string[] };
  /** ccxt's `urls.api`, where its entries are not all the bare base URL. */
  urls?(baseUrl: string): Record<string, string>;
}

export interface CcxtAccount {
  apiKey?: string;
  secret?: string;
  password?: string;
  options?: Record<string, unknown>;
}

/** Keeps a signature out of messages even on a route that does not list its header in `secretFields`. */
function withSignatureAsSecret(request: WireRequest): WireRequest {
  const signatures = Object.entries(request.headers ?? {}).filter(([name]) => /sign/i.test(name));
  return { ...request, secrets: signatures.map(([, value]) => value) };
}

/** A client whose requests ccxt builds and signs. It still sends them, throttles them and checks the replies itself. */
export class CcxtClient<Venue extends Exchange = Exchange> extends VenueClient {
  readonly #api: CcxtApi<Venue>;
  readonly #runtime: Runtime;
  readonly #account: CcxtAccount;
  #exchange: Promise<Venue> | undefined;

  constructor(api: CcxtApi<Venue>, runtime: Runtime, account: CcxtAccount = {}) {
    super(api, runtime, {
      identity: JSON.stringify(account),
      buildRequest: (endpoint, params) => this.#sign(endpoint, params),
    });
    this.#api = api;
    this.#runtime = runtime;
    this.#account = account;
  }

  /** Runs ccxt's own methods, such as `fetchOpenOrders`. Whatever they send passes the gate. */
  async unified<Data>(use: (exchange: Venue) => Promise<Data>): Promise<Answer<Data>> {
    const exchange = await this.#connect();
    return withRetries(this.#runtime.timing, async () => {
      try {
        return { data: await use(exchange), asOf: this.clock.now() };
      } catch (error) {
        // ccxt would otherwise repeat a failed load's error for ever.
        if (!exchange.markets) Object.assign(exchange, { marketsLoading: undefined });
        if (error instanceof CodedError) throw error;
        const code = error instanceof Error && error.name === 'BadSymbol' ? 'not_found' : 'bad_reply';
        throw new CodedError(code, `${this.#api.name} could not be read: ${quote(messageOf(error))}.`);
      }
    });
  }

  async #sign(endpoint: Endpoint, params: Params): Promise<WireRequest> {
    const { path, section } = this.#api.locate(endpoint);
    const exchange = await this.#connect();
    return withSignatureAsSecret(exchange.sign(path, section, endpoint.method, params) as WireRequest);
  }

  #connect(): Promise<Venue> {
    this.#exchange ??= this.#api.loadExchange().then((ExchangeClass) => {
      const exchange = new ExchangeClass({
        ...this.#account,
        enableRateLimit: false,
        fetchImplementation: async (url: string, { method, headers, body }: WireRequest) => {
          const reply = await this.relay(withSignatureAsSecret({ url, method, headers, body }));
          return new Response(reply.text, { headers: reply.headers });
        },
      });
      const { baseUrl } = this.gate;
      const sections = Object.keys(exchange.urls.api ?? {});
      exchange.urls.api = this.#api.urls?.(baseUrl) ?? Object.fromEntries(sections.map((name) => [name, baseUrl]));
      exchange.nonce = () => this.signingClock.nextNonce();
      return exchange;
    });
    return this.#exchange;
  }
}
