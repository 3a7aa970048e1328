import type { PortfolioVenue } from '@marketglass/markets/portfolio/members';
import { binance } from '@marketglass/venue-binance';
import { bitget } from '@marketglass/venue-bitget';
import { btse } from '@marketglass/venue-btse';
import { bybit } from '@marketglass/venue-bybit';
import { coinbase } from '@marketglass/venue-coinbase';
import { hyperliquid } from '@marketglass/venue-hyperliquid';
import { kraken } from '@marketglass/venue-kraken';
import { okx } from '@marketglass/venue-okx';

/** The exchanges whose accounts can be read. */
export const ACCOUNT_VENUES: readonly PortfolioVenue[] = [
  binance,
  bitget,
  btse,
  bybit,
  coinbase,
  hyperliquid,
  kraken,
  okx,
];
