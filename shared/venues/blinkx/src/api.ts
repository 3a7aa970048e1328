import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import type { Route } from '@marketglass/core/route';
import { quote } from '@marketglass/core/secrets';
import type { VenueApi } from '@marketglass/gate/api';
import type { Reply } from '@marketglass/gate/reply';
import type { StreamApi } from '@marketglass/gate/stream-gate';
import { z } from 'zod';
import { endpoints } from './endpoints.ts';
import { openInstruments, signedInstruments } from './instrument-list.ts';
import { API_ID } from './reply-parts.ts';

export const LOGIN_ADVICE =
  'A token lasts a day: ask the user to run this server\'s login command, as in "marketglass blinkx login".';

const ERROR_TYPES = new Map<unknown, [ErrorCode, string]>([
  ['TokenException', ['auth', LOGIN_ADVICE]],
  ['PermissionException', ['permission', `Check the app's permissions and IP address. ${LOGIN_ADVICE}`]],
  ['InputException', ['invalid_input', 'Check the arguments.']],
  ...['NetworkException', 'DataException', 'GeneralException'].map((type): [string, [ErrorCode, string]] => [
    type,
    ['venue_unavailable', 'Try again shortly.'],
  ]),
]);

const failure = z
  .object({
    status: z.unknown(),
    success: z.unknown(),
    code: z.unknown(),
    error_type: z.unknown(),
    message: z.unknown(),
    error: z.unknown(),
  })
  .partial();

function readFailure({ json, status }: Reply): CodedError | undefined {
  const body = failure.safeParse(json).data ?? {};
  const isRefused = [status, body.code].some((code) => code === 401 || code === 403);
  const meaning = ERROR_TYPES.get(body.error_type) ?? (isRefused ? ERROR_TYPES.get('TokenException') : undefined);
  const isFailure = body.status === 'error' || body.success === false;
  if (!meaning && (status >= 300 || !isFailure)) return undefined;
  const [code, advice] = meaning ?? ['bad_reply', 'Try again.'];
  return new CodedError(
    code,
    `BlinkX refused the request: ${quote(body.message ?? body.error ?? 'no reason given')}. ${advice}`,
  );
}

/** Orders are placed on the same paths as they are read from, so the method matters as much as the path. */
export const api: VenueApi = {
  id: API_ID,
  name: 'BlinkX',
  baseUrl: { variable: 'BLINKX_API_BASE_URL', default: 'https://api.blinkx.in/SmartApi' },
  endpoints: [...Object.values(endpoints), signedInstruments],
  rateWindows: [{ weight: 10, seconds: 1 }],
  readFailure,
};

/** The instrument list's second address, which needs no login. */
export const openApi: VenueApi = {
  ...api,
  id: openInstruments.api,
  baseUrl: { ...api.baseUrl, without: /\/SmartApi\/*$/i },
  endpoints: [openInstruments],
};

export const INSTRUMENT_ROUTES = [openInstruments, signedInstruments];

export const streamApi: StreamApi = {
  name: api.name,
  url: { variable: 'BLINKX_STREAM_URL', default: 'wss://livefeed.blinkx.in/ws' },
  outgoing: /^\{"a":"s","p":\[("-?\d{1,12}_[A-Z]{3}",?)+\]\}$/,
};

/** The route under which a server's catalogue lists the stream. */
export const streamRoute: Route = { api: `${API_ID}-stream`, method: 'GET', path: '/ws' };
