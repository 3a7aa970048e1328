import { uniqueBy } from '@marketglass/core/collections';
import type { VenueApi } from '@marketglass/gate/api';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { Venue } from '@marketglass/markets/venue';
import { openAccount, type PublicAccount } from './account.ts';
import { hostsOf } from './apis.ts';
import { Session } from './session.ts';
import type { ExchangeSpec } from './spec.ts';

export const loadSimulator = () => import('./simulator/index.ts');

/** `futures` is given where ccxt has a separate class for them, and `ownApis` where the exchange has a package. */
export function venueOf(
  spec: ExchangeSpec,
  futures?: ExchangeSpec,
  ownApis: readonly VenueApi[] = [],
): Venue<PublicAccount> {
  const hosts = hostsOf(spec, ownApis);
  const futuresHosts = futures ? hostsOf(futures, ownApis) : [];
  const apis = [...hosts, ...futuresHosts].map(({ api }) => api);
  const routes = apis.flatMap(({ endpoints }) => endpoints);
  return {
    id: spec.id,
    name: spec.name,
    variables: uniqueBy(apis.map(baseUrlVariable), ({ name }) => name),
    apis,
    routes: {
      markets: routes,
      tickers: routes,
      orderBook: routes,
      trades: routes,
      candles: routes,
      fundingRates: routes,
      fundingHistory: routes,
      openInterest: routes,
    },
    accounts: accountsFromVariables({
      prefix: spec.id.toUpperCase(),
      secrets: [],
      open(_variables, runtime) {
        const spot = new Session(spec, hosts, runtime);
        return openAccount(spec.name, { spot, futures: futures ? new Session(futures, futuresHosts, runtime) : spot });
      },
    }),
    checks: [],
    loadSimulator,
  };
}
