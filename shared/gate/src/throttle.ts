import { currentScope, sleep, type Usage } from '@marketglass/core/call-scope';
import { BudgetSpent, CodedError } from '@marketglass/core/errors';
import { routeId } from '@marketglass/core/route';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { Turns } from '@marketglass/core/turns';
import type { Endpoint, RateWindow, VenueApi } from './api.ts';
import { type Allowance, type Budgets, LocalBudgets } from './budgets.ts';
import { SharedBudgets } from './shared-budgets.ts';

/** We use this share of each limit, and leave the rest to the user's other programs. */
const SHARE_OF_LIMIT = 0.8;

/** The first requests of a call may use a whole allowance. Its later ones leave `SPARE_SHARE` of it to other calls. */
const SMALL_CALL_REQUESTS = 4;
const SPARE_SHARE = 1 / 8;

const PACED_SHARES = 8;
const LONGEST_PACED_MS = 6000;

const budgetsOf = perRuntime<Budgets>(({ sharedStore }) =>
  sharedStore ? new SharedBudgets(sharedStore) : new LocalBudgets(),
);

const queuesOf = perRuntime(() => new Map<string, Turns>());
const requestsOfCall = new WeakMap<Usage, number>();

/** The API's windows, which count the route's weight, and the route's own limit, which counts requests. */
function allowancesOf(api: VenueApi, endpoint: Endpoint, { timing }: Runtime): Allowance[] {
  const allowance = (key: string, window: RateWindow, weight: number): Allowance => {
    const max = Math.max(1, Math.floor(window.weight * SHARE_OF_LIMIT));
    const windowMs = Math.ceil(window.seconds * timing.throttleWindowMs);
    // A request that outweighs the whole allowance takes all of it, or it would wait for ever.
    return { key, max, windowMs, weight: Math.min(Math.ceil(weight), max), spare: 0 };
  };
  const { weight = 1, perSecond } = endpoint;
  const ofApi = api.rateWindows.map((window) => allowance(`${api.id} ${window.seconds}s`, window, weight));
  return perSecond ? [...ofApi, allowance(routeId(endpoint), { weight: perSecond, seconds: 1 }, 1)] : ofApi;
}

/**
 * Adds a share of each short window as an allowance of its own. A whole window's requests sent at once may arrive
 * late, as on new connections, and the venue would then count them together with the next window's.
 */
function paced(allowances: Allowance[]): Allowance[] {
  const shares = allowances
    .filter(({ windowMs }) => windowMs <= LONGEST_PACED_MS)
    .map(({ key, max, windowMs, weight }) => ({
      key: `${key} paced`,
      max: Math.max(weight, Math.ceil(max / PACED_SHARES)),
      windowMs: Math.ceil(windowMs / PACED_SHARES),
      weight,
      spare: 0,
    }));
  return [...allowances, ...shares];
}

function waitTooLong(reason: string, waitMs: number): CodedError {
  const advice = `Nothing will be sent to it for ${Math.ceil(waitMs / 1000)} s; try again then.`;
  return new CodedError('rate_limited', `${reason} ${advice}`, { retryAfterMs: waitMs });
}

/** A call that has sent many requests leaves part of each allowance free, so that a small call finds room at once. */
const leavingRoom = (allowances: Allowance[]) =>
  allowances.map((allowance) => {
    const { max, weight } = allowance;
    return { ...allowance, spare: Math.min(Math.floor(max * SPARE_SHARE), max - weight) };
  });

/** Callers and calls wait in turn: in a route's own queue if it has a limit of its own, or else in the API's. */
function queueOf(api: VenueApi, endpoint: Endpoint, runtime: Runtime): Turns {
  const queues = queuesOf(runtime);
  const name = endpoint.perSecond ? routeId(endpoint) : api.id;
  const queue = queues.get(name) ?? new Turns(1);
  queues.set(name, queue);
  return queue;
}

/** Counts the request and returns 0 if it may leave now. Otherwise returns the wait, or throws if that is too long. */
async function tryToLeave(api: VenueApi, allowances: Allowance[], runtime: Runtime): Promise<number> {
  const budgets = budgetsOf(runtime);
  const { longestWaitMs } = runtime.timing;
  const pausedMs = await budgets.pausedFor(api.id);
  if (pausedMs > longestWaitMs) throw waitTooLong(`${api.name} asked us to stop for a while.`, pausedMs);
  const waitMs = pausedMs || (await budgets.take(allowances));
  if (waitMs <= longestWaitMs) return waitMs;
  throw new BudgetSpent(waitTooLong(`Our share of ${api.name}'s rate limit is used up.`, waitMs).message, waitMs);
}

/** Resolves when a request to `endpoint` may leave. A long wait is an error, so that the call does not just time out. */
export async function waitForTurn(api: VenueApi, endpoint: Endpoint, runtime: Runtime): Promise<void> {
  const { usage, isPaced, signal } = currentScope();
  const requests = (requestsOfCall.get(usage) ?? 0) + 1;
  requestsOfCall.set(usage, requests);
  const isSmall = requests <= SMALL_CALL_REQUESTS;
  const limits = allowancesOf(api, endpoint, runtime);
  const own = isSmall ? limits : leavingRoom(limits);
  const allowances = isPaced ? paced(own) : own;
  if (isSmall && (await tryToLeave(api, allowances, runtime)) === 0) return;

  const endTurn = await queueOf(api, endpoint, runtime).take(signal);
  try {
    for (;;) {
      const waitMs = await tryToLeave(api, allowances, runtime);
      if (waitMs === 0) return;
      await sleep(waitMs);
    }
  } finally {
    endTurn();
  }
}

/** Stops all requests to the API, from every call and account: a ban would hit the user's trading programs too. */
export function pauseRequests(api: VenueApi, ms: number, runtime: Runtime): Promise<void> {
  return budgetsOf(runtime).pause(api.id, ms);
}
