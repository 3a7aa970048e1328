import { existsSync } from 'node:fs';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import type { Endpoint } from '@marketglass/gate/api';
import { type Answer, type Connection, type Params, VenueClient } from '@marketglass/gate/client';
import { clockOf } from '@marketglass/gate/clock';
import { api, LOGIN_ADVICE, openApi } from './api.ts';

export const TOKEN_FILE_VARIABLE = 'BLINKX_ACCESS_TOKEN_FILE';
export const VERSION_HEADERS = { 'x-version': '3', 'x-blinkx-version': '3' };

interface Keys {
  api_key: string;
  access_token: string;
}

function connection(authorization = ''): Connection {
  return {
    identity: authorization,
    buildRequest({ method, path }, params, baseUrl) {
      const url = new URL(baseUrl + path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(params[name]))));
      for (const [name, values] of Object.entries(params).filter(([name]) => !path.includes(`{${name}}`))) {
        for (const value of [values].flat()) url.searchParams.append(name, String(value));
      }
      return { url: url.href, method, headers: { ...VERSION_HEADERS, ...(authorization && { authorization }) } };
    },
  };
}

/** Sends requests to BlinkX with the current access token. */
export class BlinkxClient {
  readonly runtime: Runtime;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  /** Reads the keys afresh. The token file comes before the variable, because `login` can renew only the file. */
  keys(): Keys {
    const { settings } = this.runtime;
    const file = settings.text(TOKEN_FILE_VARIABLE);
    const fromFile =
      file && existsSync(file) && new Settings({ [TOKEN_FILE_VARIABLE]: file }).secret('BLINKX_ACCESS_TOKEN');
    const access_token = fromFile || (settings.text('BLINKX_ACCESS_TOKEN') && settings.secret('BLINKX_ACCESS_TOKEN'));
    const api_key = settings.secret('BLINKX_API_KEY');
    if (api_key && access_token) return { api_key, access_token };
    const missing = [!api_key && 'BLINKX_API_KEY', !access_token && `BLINKX_ACCESS_TOKEN (or ${TOKEN_FILE_VARIABLE})`];
    const alternatives = 'A replay or backtest on supplied prices needs no key, and --demo gives simulated data.';
    throw new CodedError(
      'not_configured',
      `This needs ${missing.filter(Boolean).join(' and ')}. ${LOGIN_ADVICE} ${alternatives}`,
    );
  }

  /** The time by BlinkX's clock, as its latest reply showed it. */
  now(): number {
    return clockOf(this.runtime, api.name).now();
  }

  /** A start for cache keys that leaves out the access token, which changes every day. */
  lastingCacheScope(): string {
    return this.#signedClient({ ...this.keys(), access_token: '' }).cacheScope;
  }

  async read<Data>(endpoint: Endpoint<Data>, params?: Params): Promise<Answer<Data>> {
    if (!endpoint.signed) return new VenueClient(openApi, this.runtime, connection()).read(endpoint, params);
    const keys = this.keys();
    try {
      return await this.#signedClient(keys).read(endpoint, params);
    } catch (error) {
      const isRenewed =
        error instanceof CodedError && error.code === 'auth' && this.keys().access_token !== keys.access_token;
      if (isRenewed) return this.#signedClient().read(endpoint, params);
      throw error;
    }
  }

  #signedClient({ api_key, access_token } = this.keys()): VenueClient {
    return new VenueClient(api, this.runtime, connection(`token ${api_key}:${access_token}`));
  }
}
