import { createHash, createHmac } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { HOUR } from '@marketglass/core/time';
import { futuresAccountRoutes } from './futures-account.ts';
import { futuresCandles, futuresMarketRoutes, spotMarketRoutes } from './markets.ts';
import { spotAccountRoutes } from './spot-account.ts';

const base64 = (text: string) => Buffer.from(text).toString('base64');

const SPOT_KEY = 'demo-kraken-spot-key-51c7';
const SPOT_SECRET = base64('demo-kraken-spot-secret-90ab');
const FUTURES_KEY = 'demo-kraken-futures-key-e24d';
const FUTURES_SECRET = base64('demo-kraken-futures-secret-36f8');

function signature(secret: string, prefix: string, hashed: string): string {
  const digest = createHash('sha256').update(hashed).digest();
  return createHmac('sha512', Buffer.from(secret, 'base64')).update(prefix).update(digest).digest('base64');
}

const spotRefusal = (error: string) => Response.json({ error: [error] });

export function createSimulator(): Simulator {
  // The account's state is dated on the hour, so that a cursor from one run of the command line fits the next.
  const anchor = Math.floor(Date.now() / HOUR) * HOUR;
  const spotRoutes = spotAccountRoutes(anchor);
  const futuresRoutes = futuresAccountRoutes(anchor);
  let lastNonce = 0;

  async function answerSpot(request: Request, path: string): Promise<Response> {
    const body = await request.text();
    const form = new URLSearchParams(body);
    const nonce = form.get('nonce') ?? '';
    if (request.headers.get('api-key') !== SPOT_KEY) return spotRefusal('EAPI:Invalid key');
    const isSigned = request.headers.get('api-sign') === signature(SPOT_SECRET, path, nonce + body);
    if (!isSigned) return spotRefusal('EAPI:Invalid signature');
    if (!(Number(nonce) > lastNonce)) return spotRefusal('EAPI:Invalid nonce');
    lastNonce = Number(nonce);
    return spotRoutes[path]?.(form) ?? spotRefusal('EGeneral:Unknown method');
  }

  function isSignedForFutures({ headers }: Request, { search, pathname }: URL): boolean {
    const signed = search.slice(1) + (headers.get('nonce') ?? '') + pathname.replace(/^\/derivatives/, '');
    return headers.get('apikey') === FUTURES_KEY && headers.get('authent') === signature(FUTURES_SECRET, '', signed);
  }

  return {
    environment: {
      KRAKEN_API_KEY: SPOT_KEY,
      KRAKEN_API_SECRET: SPOT_SECRET,
      KRAKEN_FUTURES_API_KEY: FUTURES_KEY,
      KRAKEN_FUTURES_API_SECRET: FUTURES_SECRET,
    },
    venue(request) {
      const url = new URL(request.url);
      const { pathname, searchParams } = url;
      if (request.method === 'POST') return answerSpot(request, pathname);
      if (pathname.startsWith('/api/charts/')) return futuresCandles(pathname, searchParams);
      if (futuresRoutes[pathname] && !isSignedForFutures(request, url)) {
        return Response.json({ result: 'error', error: 'authenticationError' });
      }
      const route = futuresRoutes[pathname] ?? futuresMarketRoutes[pathname] ?? spotMarketRoutes[pathname];
      return route?.(searchParams) ?? new Response(null, { status: 404 });
    },
  };
}
