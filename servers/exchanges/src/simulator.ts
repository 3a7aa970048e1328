import type { Simulator } from '@marketglass/core/runtime';
import { isCcxtRequest, loadCcxtSimulator } from '@marketglass/venue-ccxt';
import { ACCOUNT_VENUES } from './venues.ts';

/** Every venue's simulator as one, with an account on each. A request goes to the venue whose origin it names. */
export async function loadSimulator(): Promise<{ createSimulator(): Simulator }> {
  const ccxt = await loadCcxtSimulator();
  const loaded = await Promise.all(
    ACCOUNT_VENUES.map(async (venue) => ({ ...(await venue.loadSimulator()), apis: venue.apis })),
  );
  function createSimulator(): Simulator {
    const simulators = loaded.map(({ apis, createSimulator: create }) => ({ apis, ...create() }));
    const byOrigin = new Map(
      simulators.flatMap(({ apis, venue }) => apis.map(({ baseUrl }) => [new URL(baseUrl.default).origin, venue])),
    );
    const publicData = ccxt.createSimulator().venue;
    return {
      environment: Object.assign({}, ...simulators.map(({ environment }) => environment)),
      venue(request) {
        const own = isCcxtRequest(request) ? undefined : byOrigin.get(new URL(request.url).origin);
        return (own ?? publicData)(request);
      },
    };
  }
  return { createSimulator };
}
