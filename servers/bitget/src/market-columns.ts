import { isoOrNull } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import type { BitgetMarket } from '@marketglass/venue-bitget';

/** What a search shows of each market, after its symbol, type and assets. */
export const marketColumns = (market: BitgetMarket): Row => ({
  status: market.status,
  price_step: market.priceStep,
  quantity_step: market.quantityStep,
  min_quantity: market.minQuantity,
  quote_quantity_step: market.quoteQuantityStep,
  min_quote_quantity: market.minQuoteQuantity,
  min_value_usdt: market.minValueUsdt,
  maker_fee: market.makerFee,
  taker_fee: market.takerFee,
  max_leverage: market.maxLeverage,
  funding_hours: market.fundingHours,
  listed_at: isoOrNull(market.listedAt),
  expires_at: isoOrNull(market.expiresAt),
});
