import type { Endpoint, VenueApi } from '@marketglass/gate/api';
import { account } from './endpoints/account.ts';
import { backtests } from './endpoints/backtests.ts';
import { live } from './endpoints/live.ts';
import { optimizations } from './endpoints/optimizations.ts';
import { projects } from './endpoints/projects.ts';
import { API_ID, PER_SECOND } from './endpoints/schemas.ts';
import { readFailure } from './failure.ts';

export const api: VenueApi = {
  id: API_ID,
  name: 'QuantConnect',
  baseUrl: { variable: 'QUANTCONNECT_API_BASE_URL', default: 'https://www.quantconnect.com/api/v2' },
  endpoints: [account, projects, backtests, optimizations, live].flatMap((group) => Object.values<Endpoint>(group)),
  rateWindows: [{ weight: PER_SECOND, seconds: 1 }],
  // QuantConnect's own server waits 30 s, and large results take much of that.
  timeoutFactor: 3,
  givesWay: true,
  readFailure,
};
