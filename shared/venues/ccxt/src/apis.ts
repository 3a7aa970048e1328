import { isRecord } from '@marketglass/core/collections';
import { routeId } from '@marketglass/core/route';
import type { Endpoint, RateWindow, VenueApi } from '@marketglass/gate/api';
import { z } from 'zod';
import { HYPERLIQUID_READS, WEIGHT_PER_COST } from './quirks.ts';
import type { ExchangeSpec } from './spec.ts';

const ROUTE_SET = 'ccxt: the public reads in shared/venues/ccxt/src/allow-list.json, and Hyperliquid POST /info';

/** ccxt gives a request's cost as the time to leave before the next. One unit of our weight is this much of that time. */
const MS_PER_WEIGHT = 10;
/** The longer window holds back requests that cost more than a second. */
const RATE_WINDOWS: RateWindow[] = [1, 5].map((seconds) => ({ weight: (seconds * 1000) / MS_PER_WEIGHT, seconds }));

/** ccxt reads the rest. It would take `{}` or a bare word for an empty answer. */
const reply = z.unknown().refine((body) => Array.isArray(body) || (isRecord(body) && Object.keys(body).length > 0), {
  message: 'expected a list or an object with fields',
});

/** One origin of an exchange. */
export interface Host {
  /** Where ccxt addresses its requests. */
  origin: string;
  api: VenueApi;
  /** What a request counts for, given ccxt's cost for it and ccxt's milliseconds for each unit of cost. */
  priceOf(cost: number, msPerCost: number, endpoint: Endpoint): Pick<Endpoint, 'weight' | 'perSecond'>;
}

function endpointsOf({ id }: ExchangeSpec, api: string, paths: readonly string[]): Endpoint[] {
  const common = { api, reply, set: ROUTE_SET };
  if (id !== 'hyperliquid') return paths.map((path) => ({ ...common, method: 'GET', path }));
  return HYPERLIQUID_READS.map(({ type, fields, weight }) => ({
    ...common,
    method: 'POST',
    path: '/info',
    body: { format: 'json', fixed: { type }, fields },
    weight,
  }));
}

function separateHost(spec: ExchangeSpec, origin: string, paths: readonly string[], apiId: string): Host {
  const api: VenueApi = {
    id: apiId,
    name: spec.name,
    baseUrl: { variable: `${spec.id.toUpperCase()}_API_BASE_URL`, default: origin },
    endpoints: endpointsOf(spec, apiId, paths),
    rateWindows: RATE_WINDOWS,
    readFailure: () => undefined,
  };
  return { origin, api, priceOf: (cost, msPerCost) => ({ weight: (cost * msPerCost) / MS_PER_WEIGHT }) };
}

/** Takes the id, address, limits and error codes of the exchange's own package, so that both draw on one budget. */
function sharedHost(spec: ExchangeSpec, origin: string, paths: readonly string[], own: VenueApi): Host {
  const ownRoutes = new Map(own.endpoints.map((endpoint) => [routeId(endpoint), endpoint]));
  const endpoints = endpointsOf(spec, own.id, paths).map((endpoint) => ({
    ...endpoint,
    weight: endpoint.weight ?? ownRoutes.get(routeId(endpoint))?.weight,
    perSecond: ownRoutes.get(routeId(endpoint))?.perSecond,
  }));
  const weightPerCost = WEIGHT_PER_COST[origin];
  return {
    origin,
    api: { ...own, endpoints, timeRefusal: undefined },
    priceOf: (cost, msPerCost, { perSecond = 1000 / (cost * msPerCost) }) =>
      weightPerCost ? { weight: cost * weightPerCost } : { perSecond },
  };
}

export function hostsOf(spec: ExchangeSpec, ownApis: readonly VenueApi[]): Host[] {
  // Windows are counted by API id, so an id that the exchange's own package uses with other windows is avoided.
  const apiId = ownApis.length > 0 ? `${spec.id}-ccxt` : spec.id;
  // An exchange with one host may have several names for it.
  const hasOneHost =
    Object.keys(spec.routes).length === 1 && new Set(ownApis.map(({ baseUrl }) => baseUrl.default)).size === 1;
  return Object.entries(spec.routes).map(([origin, paths]) => {
    const sameOrigin = ownApis.filter(({ baseUrl }) => hasOneHost || baseUrl.default === origin);
    const own = sameOrigin.find(({ endpoints }) => endpoints.some(({ signed }) => !signed)) ?? sameOrigin[0];
    return own ? sharedHost(spec, origin, paths, own) : separateHost(spec, origin, paths, apiId);
  });
}
