import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { futuresApi, SHARED_SETTINGS, spotApi } from './candle-api.ts';
import { inverse, linear, options, portfolio, portfolioInverse, portfolioLinear, spot, wallet } from './endpoints.ts';
import { RefusedTime } from './failures.ts';

type Routes = Record<string, Endpoint> & { time?: Endpoint<number> };

function apiOf(host: Pick<CcxtApi, 'id' | 'baseUrl' | 'rateWindows'>, ...groups: Routes[]): CcxtApi {
  return {
    ...SHARED_SETTINGS,
    ...host,
    endpoints: groups.flatMap((group) => Object.values(group)),
    timeRefusal: { matches: (error) => error instanceof RefusedTime, timeRoute: groups[0]?.time },
  };
}

const perMinute = (weight: number) => [{ weight, seconds: 60 }];

/** Five hosts. The first has two APIs, since /api and /sapi are limited apart. */
export const APIS = [
  apiOf(spotApi, spot),
  apiOf({ id: wallet.products.api, baseUrl: spotApi.baseUrl, rateWindows: perMinute(12_000) }, wallet),
  apiOf(futuresApi, linear),
  apiOf(
    {
      id: inverse.wallet.api,
      baseUrl: { variable: 'BINANCE_COIN_FUTURES_BASE_URL', default: 'https://dapi.binance.com' },
      rateWindows: perMinute(2400),
    },
    inverse,
  ),
  apiOf(
    {
      id: options.wallet.api,
      baseUrl: { variable: 'BINANCE_OPTIONS_BASE_URL', default: 'https://eapi.binance.com' },
      rateWindows: perMinute(2400),
    },
    options,
  ),
  apiOf(
    {
      id: portfolio.wallet.api,
      baseUrl: { variable: 'BINANCE_PORTFOLIO_MARGIN_BASE_URL', default: 'https://papi.binance.com' },
      rateWindows: perMinute(6000),
    },
    portfolio,
    portfolioLinear,
    portfolioInverse,
  ),
];
