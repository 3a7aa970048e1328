import type { Runtime } from '@marketglass/core/runtime';
import type { Endpoint } from '@marketglass/gate/api';
import { type CcxtApi, CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Answer, Params } from '@marketglass/gate/client';
import { btseCandles } from './candles.ts';
import { liveApi, testnetApi } from './endpoints.ts';

/** One set of BTSE_* variables. Its key is read, and sent, only for the routes that need it. */
export class Account {
  readonly id: string;
  readonly testnet: boolean;
  readonly candles: ReturnType<typeof btseCandles>;
  readonly #prefix: string;
  readonly #runtime: Runtime;
  readonly #api: CcxtApi;
  readonly #keyless: CcxtClient;
  readonly #signers: Map<string, CcxtClient>;
  #signer: CcxtClient | undefined;

  /** `signers` is shared, so that two accounts with one key draw on one run of nonces. */
  constructor(id: string, prefix: string, runtime: Runtime, signers: Map<string, CcxtClient>) {
    this.id = id;
    this.testnet = runtime.settings.flag(`${prefix}_TESTNET`);
    this.#prefix = prefix;
    this.#runtime = runtime;
    this.#signers = signers;
    this.#api = this.testnet ? testnetApi : liveApi;
    this.#keyless = new CcxtClient(this.#api, runtime);
    this.candles = btseCandles(this.#keyless, runtime);
  }

  get baseUrl(): string {
    return this.#keyless.gate.baseUrl;
  }

  get hasKey(): boolean {
    return this.#keyNames().every((name) => this.#runtime.settings.secret(name));
  }

  /** By BTSE's clock, as its replies have shown it. */
  now(): number {
    return this.#keyless.clock.now();
  }

  /** What the user should hear with any result. */
  get warnings(): string[] {
    return this.#signer?.signingClock.warnings ?? [];
  }

  async read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    return (endpoint.signed ? this.requireKey() : this.#keyless).read(endpoint, params);
  }

  /** Read afresh each time, so that a key in a file can be changed without a restart. */
  requireKey(): CcxtClient {
    const [apiKey, secret] = this.#runtime.settings.requireSecrets(...this.#keyNames());
    const identity = JSON.stringify([this.testnet, apiKey, secret]);
    this.#signer = this.#signers.get(identity) ?? new CcxtClient(this.#api, this.#runtime, { apiKey, secret });
    this.#signers.set(identity, this.#signer);
    return this.#signer;
  }

  #keyNames() {
    return [`${this.#prefix}_API_KEY`, `${this.#prefix}_API_SECRET`] as const;
  }
}
