import { createPrivateKey, hash, verify } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { HOUR, SECOND } from '@marketglass/core/time';
import { accountRoutes } from './account.ts';
import { candlesReply, productsBody } from './markets.ts';

const KEY_NAME = 'demo-coinbase-key-7d31';
const SEED = hash('sha256', 'demo-coinbase-secret', 'buffer');
/** What comes before the seed in an Ed25519 key's PKCS #8 form. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const KEY = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, SEED]), format: 'der', type: 'pkcs8' });

const PRODUCTS = '/api/v3/brokerage/market/products';

function isSigned({ headers, method }: Request, { host, pathname }: URL): boolean {
  const [header, claims = '', signature = ''] = (headers.get('authorization') ?? '').replace('Bearer ', '').split('.');
  if (!verify(null, Buffer.from(`${header}.${claims}`), KEY, Buffer.from(signature, 'base64url'))) return false;
  const { sub, uris, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  return sub === KEY_NAME && uris[0] === `${method} ${host}${pathname}` && exp * SECOND > Date.now();
}

export function createSimulator(): Simulator {
  // The account's state is dated on the hour, so that a cursor from one run of the command line fits the next.
  const routes = accountRoutes(Math.floor(Date.now() / HOUR) * HOUR);
  return {
    environment: { COINBASE_API_KEY: KEY_NAME, COINBASE_API_SECRET: SEED.toString('base64') },
    venue(request) {
      const url = new URL(request.url);
      const { pathname, searchParams } = url;
      if (pathname === PRODUCTS) return Response.json(productsBody(searchParams));
      if (pathname.startsWith(PRODUCTS)) return candlesReply(pathname.split('/').at(-2) ?? '', searchParams);
      const route = routes[pathname];
      if (!route) return new Response(null, { status: 404 });
      return isSigned(request, url)
        ? Response.json(route(searchParams))
        : new Response('Unauthorized', { status: 401 });
    },
  };
}
