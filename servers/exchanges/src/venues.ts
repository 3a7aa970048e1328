import type { PortfolioVenue } from '@marketglass/markets/portfolio/members';
import type { Venue } from '@marketglass/markets/venue';
import { binance } from '@marketglass/venue-binance';
import { bitget } from '@marketglass/venue-bitget';
import { type BtseAccount, btse, btseCandleSource } from '@marketglass/venue-btse';
import { bybit } from '@marketglass/venue-bybit';
import { coinbase } from '@marketglass/venue-coinbase';
import { hyperliquid } from '@marketglass/venue-hyperliquid';
import { kraken } from '@marketglass/venue-kraken';
import { okx } from '@marketglass/venue-okx';

/** A backtest reads funding too, which BTSE's own candle tool has no route for. */
const btseWithFunding: Venue<BtseAccount> = { ...btse, routes: { ...btse.routes, ...btseCandleSource.routes } };

/** The exchanges whose accounts can be read. */
export const ACCOUNT_VENUES: readonly PortfolioVenue[] = [
  binance,
  bitget,
  btseWithFunding,
  bybit,
  coinbase,
  hyperliquid,
  kraken,
  okx,
];
