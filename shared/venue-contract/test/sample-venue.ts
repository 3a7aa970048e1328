import { CodedError } from '@marketglass/core/errors';
import { perRuntime } from '@marketglass/core/runtime';
import { VenueClient } from '@marketglass/gate/client';
import { rowsOf } from '@marketglass/gate/rows';
import { mapListing } from '@marketglass/markets/listing';
import { blankOrder } from '@marketglass/markets/model/order';
import { readByCursor } from '@marketglass/markets/paging/by-cursor';
import { listingOf } from '@marketglass/markets/row-listing';
import { z } from 'zod';
import { rowsAt } from '../src/index.ts';

const PAGE_SIZE = 4;
const CONTRACT_SIZE = 0.01;
const SIGNATURE = 'signature-of-this-request';

const RAW = {
  '/markets': ['BTC', 'ETH'].map((coin) => ({ coin })),
  '/orders': Array.from({ length: 10 }, (_, index) => ({ id: `${index}`, coin: index < 3 ? 'BTC' : 'ETH', size: 5 })),
  '/positions': ['BTC', 'ETH'].map((coin) => ({ coin, size: 5, mark: 200 })),
};

function simulate(request) {
  const { pathname, searchParams } = new URL(request.url);
  const rows = RAW[pathname].filter(({ coin }) => coin === (searchParams.get('coin') ?? coin));
  const from = Number(searchParams.get('from'));
  const next = from + PAGE_SIZE < rows.length ? from + PAGE_SIZE : undefined;
  return Response.json({ rows: rows.slice(from, from + PAGE_SIZE), next });
}

const row = z.object({
  coin: z.string(),
  id: z.string().optional(),
  size: z.number().optional(),
  mark: z.number().optional(),
});

/** The parts of a venue that keeps the contract. A test replaces one of them with a broken one. */
export const SOUND = {
  reply: z.object({ rows: rowsOf(row), next: z.number().optional() }),
  secretFields: ['sign'],
  moreEndpoints: [],
  readFailure: ({ json }) =>
    json?.error === 'bad_key' ? new CodedError('auth', 'Sample refused the key.') : undefined,
  toListing: (rows, asOf) => listingOf({ data: rows, asOf }, 'Sample', 'rows'),
  readPages: (readPage) =>
    readByCursor([readPage], {
      venue: 'Sample',
      name: 'Rows',
      pageSize: PAGE_SIZE,
      maxPages: 9,
      keyOf: JSON.stringify,
    }),
  beforePositions: (_client, _endpoints, _runtime) => {},
  toBase: (size) => size * CONTRACT_SIZE,
  positionValue: ({ size, mark }) => size * CONTRACT_SIZE * mark,
  orderId: (id) => id,
  terms: { settle: 'USDT', contractSize: CONTRACT_SIZE },
};

export function sampleVenue(broken = {}) {
  const parts = { ...SOUND, ...broken };
  const endpoint = (path) => ({
    api: 'sample',
    method: 'GET',
    path,
    reply: parts.reply,
    secretFields: parts.secretFields,
  });
  const endpoints = {
    markets: endpoint('/markets'),
    openOrders: endpoint('/orders'),
    positions: endpoint('/positions'),
  };
  const api = {
    id: 'sample',
    name: 'Sample',
    baseUrl: { variable: 'SAMPLE_BASE_URL', default: 'https://venue.invalid' },
    endpoints: [...Object.values(endpoints), ...parts.moreEndpoints],
    rateWindows: [],
    readFailure: parts.readFailure,
  };

  function openAccount(runtime) {
    const client = new VenueClient(api, runtime, {
      identity: '',
      buildRequest: ({ method, path }, params, baseUrl) => ({
        url: `${baseUrl}${path}?${new URLSearchParams(params)}`,
        method,
        headers: { sign: SIGNATURE },
      }),
    });
    async function list(route, coin, toItem) {
      const listing = await parts.readPages(async (from) => {
        const { data, asOf } = await client.read(route, { coin, from });
        return { ...parts.toListing(data.rows, asOf), next: data.next, hasMore: data.next !== undefined };
      });
      return mapListing(listing, (raw) => ({ symbol: raw.coin, market: 'perpetual', ...toItem(raw) }));
    }
    return {
      markets: () =>
        list(endpoints.markets, undefined, ({ coin }) => ({
          base: coin,
          quote: 'USDT',
          listedAt: null,
          ...parts.terms,
        })),
      openOrders: ({ symbol }) =>
        list(endpoints.openOrders, symbol, ({ id, size }) => ({
          ...blankOrder,
          id: parts.orderId(id),
          createdAt: null,
          quantity: parts.toBase(size),
        })),
      async positions() {
        await parts.beforePositions(client, endpoints, runtime);
        return list(endpoints.positions, undefined, (raw) => ({
          side: 'long',
          quantity: parts.toBase(raw.size),
          markPrice: raw.mark,
          liquidationPrice: null,
          value: parts.positionValue(raw),
        }));
      },
    };
  }

  return {
    id: api.id,
    name: api.name,
    variables: [],
    apis: [api],
    routes: Object.fromEntries(Object.entries(endpoints).map(([name, route]) => [name, [route]])),
    accounts: perRuntime((runtime) => {
      const account = openAccount(runtime);
      return { get: () => account, all: () => [account] };
    }),
    checks: [],
    loadSimulator: async () => ({ createSimulator: () => ({ environment: {}, venue: simulate }) }),
  };
}

const rows = rowsAt('rows');

export const SAMPLE_SPEC = {
  reads: {
    markets: { path: /markets/, rows, expected: ({ coin }) => ({ symbol: coin, contract_size: 0.01 }) },
    openOrders: {
      args: { symbol: 'BTC' },
      path: /orders/,
      rows,
      expected: ({ id, size }) => ({ id, quantity: size / 100 }),
      paging: { args: {}, total: 10 },
    },
    positions: { path: /positions/, rows, expected: ({ coin, size }) => ({ symbol: coin, quantity: size / 100 }) },
  },
  refusals: [{ status: 200, body: { error: 'bad_key' }, code: 'auth' }],
};
