import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { Venue } from '@marketglass/markets/venue';
import { type BlinkxAccount, createAccount } from './account.ts';
import { api, INSTRUMENT_ROUTES, openApi, streamApi, streamRoute } from './api.ts';
import { CANDLE_ROUTES } from './candles.ts';
import { checks } from './checks.ts';
import { TOKEN_FILE_VARIABLE } from './client.ts';
import { endpoints } from './endpoints.ts';
import { PRICE_FIELD_VARIABLE } from './price-stream.ts';

export const blinkx: Venue<BlinkxAccount> = {
  id: api.id,
  name: api.name,
  variables: [
    { name: 'BLINKX_API_KEY', description: "The app's key. Not needed for supplied prices", secret: true },
    { name: 'BLINKX_ACCESS_TOKEN', description: "Today's token, for those who do not use login", secret: true },
    { name: TOKEN_FILE_VARIABLE, description: "Where login keeps today's token", required: true },
    { name: 'BLINKX_API_SECRET', description: "The app's secret, which only login reads" },
    { name: api.baseUrl.variable, description: `Replaces ${api.baseUrl.default}` },
    { name: streamApi.url.variable, description: `Replaces ${streamApi.url.default}` },
    { name: PRICE_FIELD_VARIABLE, description: "The field of the stream's ticks that holds the price; ltp by default" },
  ],
  apis: [api, openApi],
  routes: {
    openOrders: [...INSTRUMENT_ROUTES, endpoints.orders],
    orderHistory: [...INSTRUMENT_ROUTES, endpoints.orders],
    fills: [...INSTRUMENT_ROUTES, endpoints.trades],
    positions: [...INSTRUMENT_ROUTES, endpoints.positions],
    balances: [endpoints.margins],
    markets: INSTRUMENT_ROUTES,
    tickers: [...INSTRUMENT_ROUTES, endpoints.quotes],
    candles: CANDLE_ROUTES,
  },
  // The access token is no part of the key here, since its file does not exist before the first login.
  accounts: accountsFromVariables({
    prefix: 'BLINKX',
    secrets: ['API_KEY'],
    open: (_, runtime) => createAccount(runtime),
  }),
  checks,
  loadSimulator: () => import('./simulator/index.ts'),
};

/** The routes of the methods that only BlinkX has. */
export const blinkxRoutes = {
  holdings: [...INSTRUMENT_ROUTES, endpoints.holdings],
  livePrices: [...INSTRUMENT_ROUTES, endpoints.lastPrices, endpoints.quotes, streamRoute],
};
