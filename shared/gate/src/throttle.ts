import { sleep } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { routeId } from '@marketglass/core/route';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import type { Endpoint, RateWindow, VenueApi } from './api.ts';
import { type Allowance, type Budgets, LocalBudgets } from './budgets.ts';
import { SharedBudgets } from './shared-budgets.ts';

/** The rest of each limit is left to the user's other programs. */
const SHARE_OF_LIMIT = 0.8;

const budgetsOf = perRuntime<Budgets>(({ sharedStore }) =>
  sharedStore ? new SharedBudgets(sharedStore) : new LocalBudgets(),
);

/** The API's windows, which count the route's weight, and the route's own limit, which counts requests. */
function allowancesOf(api: VenueApi, endpoint: Endpoint, { timing }: Runtime): Allowance[] {
  const allowance = (key: string, window: RateWindow, weight: number): Allowance => {
    const max = Math.max(1, Math.floor(window.weight * SHARE_OF_LIMIT));
    // A request that outweighs the whole allowance takes all of it, or it would wait for ever.
    return { key, max, windowMs: window.seconds * timing.throttleWindowMs, weight: Math.min(weight, max) };
  };
  const { weight = 1, perSecond } = endpoint;
  const ofApi = api.rateWindows.map((window) => allowance(`${api.id} ${window.seconds}s`, window, weight));
  return perSecond ? [...ofApi, allowance(routeId(endpoint), { weight: perSecond, seconds: 1 }, 1)] : ofApi;
}

/** Resolves when a request to `endpoint` may leave. */
export async function waitForTurn(api: VenueApi, endpoint: Endpoint, runtime: Runtime): Promise<void> {
  const budgets = budgetsOf(runtime);
  const allowances = allowancesOf(api, endpoint, runtime);
  for (;;) {
    const paused = await budgets.pausedFor(api.id);
    if (paused > runtime.timing.longestWaitMs) {
      const wait = `Nothing will be sent to it for ${Math.ceil(paused / 1000)} s; try again then.`;
      throw new CodedError('rate_limited', `${api.name} asked us to stop for a while. ${wait}`, {
        retryAfterMs: paused,
      });
    }
    const wait = paused || (await budgets.take(allowances));
    if (wait === 0) return;
    await sleep(wait);
  }
}

/** Stops all requests to the API, from every call and account: a ban would hit the user's trading programs too. */
export function pauseRequests(api: VenueApi, ms: number, runtime: Runtime): Promise<void> {
  return budgetsOf(runtime).pause(api.id, ms);
}
