import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import type { Reply } from '@marketglass/gate/reply';
import { isUneven } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import * as replies from './replies.ts';

function publicRoute<Data>(name: string, reply: z.ZodType<Data>, keepMs?: number): Endpoint<Data> {
  return { api: 'kraken-public', method: 'GET', path: `/0/public/${name}`, reply, keepMs };
}

/** A private read is a POST, whose form may hold only a nonce and `fields`. */
function privateRoute<Data>(name: string, reply: z.ZodType<Data>, fields: string[] = []): Endpoint<Data> {
  return {
    api: 'kraken',
    method: 'POST',
    path: `/0/private/${name}`,
    body: { format: 'form', fields: ['nonce', ...fields] },
    signed: true,
    secretFields: ['API-Key', 'API-Sign'],
    reply,
  };
}

export const assets = publicRoute('Assets', replies.assetsReply, KEEP.markets);
export const pairs: Endpoint<z.output<typeof replies.pairsReply>> = {
  ...publicRoute('AssetPairs', replies.pairsReply, KEEP.markets),
  isPlausible: ({ rows }) => !isUneven(rows, 'status', 'tick_size', 'lot_decimals'),
};
export const tickers = publicRoute('Ticker', replies.tickersReply, KEEP.live);
export const candles = publicRoute('OHLC', replies.candlesReply);

const PAGE_FIELDS = ['start', 'end', 'ofs'];

export const keyInfo = privateRoute('GetApiKeyInfo', replies.keyReply);
export const balances = privateRoute('BalanceEx', replies.balancesReply);
export const positions = privateRoute('OpenPositions', replies.positionsReply, ['docalcs']);
export const orders = privateRoute('OpenOrders', replies.ordersReply);
export const trades = { ...privateRoute('TradesHistory', replies.tradesReply, PAGE_FIELDS), weight: 2 };
export const ledger = { ...privateRoute('Ledgers', replies.ledgerReply, PAGE_FIELDS), weight: 2 };

const MEANINGS: [pattern: RegExp, code: ErrorCode, advice: string][] = [
  [/Invalid nonce/, 'auth', 'Another program may be using this key. Give this server a key of its own.'],
  [/Invalid key|Invalid signature/, 'auth', 'Check the spot key and its secret. A Futures key does not work here.'],
  [/Permission denied/, 'permission', 'The key must be allowed to query funds, orders, trades and ledger entries.'],
  [/Rate limit|Too many requests|Throttled|Temporary lockout/, 'rate_limited', 'Wait before trying again.'],
  [/^EService:|Internal error/, 'venue_unavailable', 'Try again shortly.'],
  [/Unknown asset/, 'not_found', 'Check the symbol.'],
  [/Invalid arguments/, 'invalid_input', 'Check the arguments.'],
];

const refusal = z.object({ error: z.array(z.string()) });

/** Errors come with HTTP 200. An entry that starts with W is only a warning. */
function readFailure({ json, status }: Reply): CodedError | undefined {
  const reason = refusal.safeParse(json).data?.error.find((entry) => !entry.startsWith('W'));
  if (reason === undefined) return undefined;
  const meaning = MEANINGS.find(([pattern]) => pattern.test(reason));
  if (!meaning && status !== 200) return undefined;
  const [, code = 'bad_reply', advice = 'Try again.'] = meaning ?? [];
  return new CodedError(code, `Kraken refused the request: ${quote(reason)}. ${advice}`);
}

const common = {
  name: 'Kraken',
  baseUrl: { variable: 'KRAKEN_API_BASE_URL', default: 'https://api.kraken.com' },
  readFailure,
  loadExchange: async () => (await import('../ccxt.ts')).kraken,
  locate({ path }: Endpoint) {
    const [, , section = '', name = ''] = path.split('/');
    return { path: name, section: [section] };
  },
};

/** Kraken allows an address about one public request a second. With the throttle's margin, this stays just under it. */
export const publicApi: CcxtApi = {
  ...common,
  id: 'kraken-public',
  endpoints: [assets, pairs, tickers, candles],
  rateWindows: [{ weight: 10, seconds: 8 }],
};

/** Private requests are limited by a counter on each key, which `SpotKey` follows, and not by a window. */
export const privateApi: CcxtApi = {
  ...common,
  id: 'kraken',
  endpoints: [keyInfo, balances, positions, orders, trades, ledger],
  rateWindows: [],
};
