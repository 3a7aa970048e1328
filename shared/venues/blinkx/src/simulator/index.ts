import type { Simulator } from '@marketglass/core/runtime';
import { accountRoutes } from './account.ts';
import { candles, InputException, instrumentList, quotes } from './market.ts';

const KEY = 'demo-blinkx-key';
const TOKEN = 'demo-blinkx-token-91f3';

const refuse = (status: number, error_type: string, message: string) =>
  Response.json({ status: 'error', error_type, message }, { status });

function dataOf(path: string, query: URLSearchParams): unknown {
  const [, token, interval] = /^\/instruments\/historical\/(\w+)\/(\w+)$/.exec(path) ?? [];
  if (token && interval) return candles(token, interval, query);
  if (path === '/quote' || path === '/quote/ltp') return quotes(query);
  const route = accountRoutes[path];
  if (!route) throw new InputException('Route not found');
  return route();
}

function venue({ url, headers }: Request): Response {
  const { pathname, searchParams } = new URL(url);
  const path = pathname.replace(/^\/SmartApi/, '');
  const isOpen = path === pathname && path.startsWith('/instruments/');
  const isSignedIn = headers.get('authorization') === `token ${KEY}:${TOKEN}` && headers.get('x-version') === '3';
  if (!isOpen && !isSignedIn) return refuse(403, 'TokenException', 'Incorrect api_key or access_token.');
  const exchange = /^\/instruments\/([NB]SE)$/.exec(path)?.[1];
  if (exchange) return new Response(instrumentList(exchange), { headers: { 'content-type': 'text/csv' } });
  try {
    return Response.json({ status: 'success', data: dataOf(path, searchParams) });
  } catch (error) {
    if (error instanceof InputException) return refuse(400, 'InputException', error.message);
    throw error;
  }
}

export const createSimulator = (): Simulator => ({
  environment: { BLINKX_API_KEY: KEY, BLINKX_ACCESS_TOKEN: TOKEN },
  venue,
});
