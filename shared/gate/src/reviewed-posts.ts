import { type Route, routeId } from '@marketglass/core/route';

/**
 * QuantConnect takes every request as a POST. Two of its reads must never be added: live/auth0/read returns a broker's
 * tokens, and object/get starts a job.
 */
const QUANTCONNECT_READS = [
  '/account/read',
  '/authenticate',
  '/backtests/chart/read',
  '/backtests/list',
  '/backtests/orders/read',
  '/backtests/read',
  '/backtests/read/insights',
  '/backtests/read/log',
  '/compile/read',
  '/files/read',
  '/lean/versions/read',
  '/live/chart/read',
  '/live/insights/read',
  '/live/list',
  '/live/logs/read',
  '/live/orders/read',
  '/live/portfolio/read',
  '/live/read',
  '/object/list',
  '/object/properties',
  '/optimizations/list',
  '/optimizations/read',
  '/projects/collaboration/read',
  '/projects/nodes/read',
  '/projects/read',
];

/** Kraken's spot API takes every private request as a POST, and names it by its path. */
const KRAKEN_READS = ['BalanceEx', 'GetApiKeyInfo', 'Ledgers', 'OpenOrders', 'OpenPositions', 'TradesHistory'];

/** Hyperliquid's public market data, by the `type` in the body of POST /info. Its writes all go to /exchange. */
const HYPERLIQUID_MARKET_DATA = [
  'candleSnapshot',
  'fundingHistory',
  'l2Book',
  'metaAndAssetCtxs',
  'perpDexs',
  'recentTrades',
  'spotMeta',
  'spotMetaAndAssetCtxs',
];

/** What Hyperliquid tells anyone about an address, on the same path. */
const HYPERLIQUID_ACCOUNT_DATA = [
  'borrowLendUserState',
  'clearinghouseState',
  'delegatorSummary',
  'frontendOpenOrders',
  'spotClearinghouseState',
  'twapHistory',
  'userAbstraction',
  'userFillsByTime',
  'userFunding',
  'userNonFundingLedgerUpdates',
  'userRole',
  'userTwapSliceFillsByTime',
  'userVaultEquities',
];

/** The POST routes that are known to change nothing, by route id. Check the venue's own documents before adding one. */
const POST_READS = new Set([
  'binance-wallet POST /sapi/v1/asset/get-funding-asset',
  ...[...HYPERLIQUID_MARKET_DATA, ...HYPERLIQUID_ACCOUNT_DATA].map((type) => `hyperliquid POST /info type=${type}`),
  ...QUANTCONNECT_READS.map((path) => `quantconnect POST ${path}`),
  ...KRAKEN_READS.map((name) => `kraken POST /0/private/${name}`),
]);

/** Routes that hand out a credential. A person may use them from the command line, but no tool may. */
const SIGN_INS = new Set(['blinkx POST /session/token']);

/** Whether a tool may use the route: any GET, or a reviewed POST. */
export function isRead(route: Route): boolean {
  return route.method === 'GET' || POST_READS.has(routeId(route));
}

export function isSignIn(route: Route): boolean {
  return SIGN_INS.has(routeId(route));
}
